//! Starting a program, and running a frame.

use std::path::PathBuf;

use libretro::{Runtime, SystemAvInfo, system_av_info};
use pacboard_launch::{Launch, Options};
use pacboard_machine::{CPU_HZ, FRAME_TSTATES, Machine, Resampler, Time};

use crate::monitor::Monitor;
use crate::options::CoreOptions;
use crate::pads::Pads;
use crate::tell;

const SAMPLE_HZ: f64 = 48_000.0;

pub(crate) struct Game {
    pub(crate) machine: Machine,
    pub(crate) pads: Pads,
    pub(crate) roms_sha256: [u8; 32],
    launch_options: Options,
    core_options: CoreOptions,
    monitor: Monitor,
    resampler: Resampler,
}

pub(crate) fn av_info(game: Option<&Game>) -> SystemAvInfo {
    let geometry = game.map_or(Monitor::usual_geometry(), |game| game.monitor.geometry());
    system_av_info(geometry, CPU_HZ as f64 / FRAME_TSTATES as f64, SAMPLE_HZ)
}

impl Game {
    /// Starts what is at `path`, or else Tidepool.
    pub(crate) fn start(path: Option<PathBuf>, runtime: &mut Runtime) -> Result<Self, String> {
        let mut options = Options::default();
        options.roms = path;
        options.without_source = true;
        // Only a set that has been loaded knows its switches.
        let (launch, session) =
            Launch::start(options.clone()).map_err(|error| error.to_string())?;
        let machine = session.machine().clone();
        for note in launch.notes() {
            tell(runtime, note);
        }
        let core_options = CoreOptions::declare(&launch, &machine, &mut runtime.environment());
        Pads::declare(&machine, &mut runtime.environment());

        let mut game = Self {
            monitor: Monitor::new(machine.picture(), &mut runtime.environment()),
            machine,
            pads: Pads::default(),
            roms_sha256: session.setup().program.sha256(),
            launch_options: options,
            core_options,
            resampler: Resampler::new(SAMPLE_HZ),
        };
        game.restart(runtime)?;
        Ok(game)
    }

    /// Switches the board off and on, with the switches as the core options now have them.
    pub(crate) fn restart(&mut self, runtime: &mut Runtime) -> Result<(), String> {
        self.launch_options.board.dip = self.core_options.switches(&mut runtime.environment());
        let started = Launch::start(self.launch_options.clone());
        let (_, session) = started.map_err(|error| error.to_string())?;
        self.machine = session.machine().clone();
        self.roms_sha256 = session.setup().program.sha256();
        self.resampler = Resampler::new(SAMPLE_HZ);
        Ok(())
    }

    pub(crate) fn run_frame(&mut self, runtime: &mut Runtime) {
        self.follow_options(runtime);
        runtime.poll_input();
        self.pads.read(runtime);
        self.machine.hold(self.pads.contacts(self.machine.inputs()));

        // A watchdog reset ends a run early.
        let end = Time::of_frame(self.machine.frame() + 1);
        while self.machine.now() < end {
            self.machine.run_until(end);
        }

        self.monitor.show(self.machine.picture(), runtime);
        let mut samples = Vec::new();
        self.resampler.convert(self.machine.sound(), &mut samples);
        runtime.audio_sample_batch(&Vec::from_iter(samples.into_iter().map(|sample| [sample; 2])));
    }

    fn follow_options(&mut self, runtime: &mut Runtime) {
        let mut environment = runtime.environment();
        if !environment.variables_updated() {
            return;
        }
        self.monitor = Monitor::new(self.machine.picture(), &mut environment);
        environment.set_geometry(self.monitor.geometry());
        if self.core_options.switches(&mut environment) != self.launch_options.board.dip {
            tell(runtime, "The new switches count from the next Restart");
        }
    }
}
