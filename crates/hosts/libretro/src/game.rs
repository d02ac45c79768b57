//! Starting a program, and running a frame.

use std::path::PathBuf;

use libretro::{Runtime, SystemAvInfo, system_av_info};
use pacboard_ghosts::Practice;
use pacboard_launch::{Launch, Options};
use pacboard_machine::{CPU_HZ, FRAME_TSTATES, Resampler};
use pacboard_session::Session;

use crate::board::Board;
use crate::high_score::{HighScore, Progress};
use crate::memory::Memory;
use crate::monitor::Monitor;
use crate::options::{Choices, CoreOptions};
use crate::pads::Pads;
use crate::tell;

pub(crate) const SAMPLE_HZ: f64 = 48_000.0;

pub(crate) struct Game {
    // What a state holds.
    pub(crate) board: Board,
    pub(crate) pads: Pads,
    pub(crate) resampler: Resampler,
    pub(crate) progress: Progress,

    // What the front end has the address of.
    pub(crate) memory: Memory,
    pub(crate) high_score: Option<HighScore>,

    /// What was switched on last, and how.
    pub(crate) content: Session,
    launch_options: Options,
    core_options: CoreOptions,
    /// The core options as they were last read. That can be done only during a frame.
    choices: Choices,
    /// No frame has run, and no state been loaded, since the restart.
    is_fresh: bool,
    monitor: Monitor,
    /// What the user is to be told in the next frame.
    pub(crate) messages: Vec<String>,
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
        for note in launch.notes() {
            tell(runtime, note);
        }
        let (machine, environment) = (session.machine(), &mut runtime.environment());
        let core_options = CoreOptions::declare(&launch, &session, environment);
        Pads::declare(machine, environment);

        let mut game = Self {
            board: Board::new(session.clone()),
            pads: Pads::default(),
            resampler: Resampler::new(SAMPLE_HZ),
            progress: Progress::default(),
            memory: Memory::declare(machine, environment),
            high_score: launch.set_name().and_then(HighScore::of_set),
            launch_options: options,
            choices: core_options.read(environment),
            core_options,
            is_fresh: true,
            monitor: Monitor::new(machine.picture(), environment),
            messages: Vec::new(),
            content: session,
        };
        game.restart()?;
        Ok(game)
    }

    /// Switches the board off and on, with the core options.
    pub(crate) fn restart(&mut self) -> Result<(), String> {
        let board = &mut self.launch_options.board;
        Choices { switches: board.dip, practice: board.practice } = self.choices.clone();
        let started = Launch::start(self.launch_options.clone());
        (_, self.content) = started.map_err(|error| error.to_string())?;
        self.board = Board::new(self.content.clone());
        self.resampler = Resampler::new(SAMPLE_HZ);
        self.progress = Progress::default();
        self.memory.show(&self.board.machine);
        self.is_fresh = true;
        Ok(())
    }

    pub(crate) fn state_was_loaded(&mut self) {
        self.memory.show(&self.board.machine);
        self.is_fresh = false;
    }

    pub(crate) fn run_frame(&mut self, runtime: &mut Runtime) {
        self.follow_options(runtime);
        self.is_fresh = false;
        runtime.poll_input();
        self.pads.read(runtime);
        let machine = &mut self.board.machine;
        machine.hold(self.pads.contacts(machine.inputs()));
        if self.memory.write_to(machine) {
            self.note_help("a cheat");
        }
        if self.board.practice() != Practice::default() {
            self.note_help("a practice option");
        }

        if self.board.run_frame() {
            // The game will test and clear its RAM.
            self.progress.settled_frames = 0;
        }
        let machine = &mut self.board.machine;
        if let Some(high_score) = &mut self.high_score {
            high_score.follow(machine, &mut self.progress);
        }
        self.memory.show(machine);

        self.monitor.show(machine.picture(), runtime);
        let mut samples = Vec::new();
        self.resampler.convert(machine.sound(), &mut samples);
        runtime.audio_sample_batch(&Vec::from_iter(samples.into_iter().map(|sample| [sample; 2])));
        for message in self.messages.drain(..) {
            tell(runtime, &message);
        }
    }

    fn note_help(&mut self, help: &str) {
        if !std::mem::replace(&mut self.progress.is_helped, true) && self.high_score.is_some() {
            self.messages.push(format!("No high score until a Restart without {help}"));
        }
    }

    fn follow_options(&mut self, runtime: &mut Runtime) {
        let mut environment = runtime.environment();
        if !environment.variables_updated() {
            return;
        }
        self.monitor = Monitor::new(self.board.machine.picture(), &mut environment);
        environment.set_geometry(self.monitor.geometry());
        let choices = self.core_options.read(&mut environment);
        if std::mem::replace(&mut self.choices, choices) == self.choices {
            return;
        }
        // No frame runs while a menu is open, so a change just before a Restart is seen only now.
        if !self.is_fresh {
            self.messages.push("The change counts from the next Restart".into());
        } else if let Err(error) = self.restart() {
            self.messages.push(error);
        }
    }
}
