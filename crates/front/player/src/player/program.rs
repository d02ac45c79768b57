//! Starting a program, starting it again, and its switches from one run to the next.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pacboard_launch::{Launch, Options, Practice, Reload};
use pacboard_machine::Buttons;
use pacboard_view::{Overlays, View};
use serde::{Deserialize, Serialize};

use super::Player;
use super::notices::Resets;
use crate::high_scores::HighScores;
use crate::{Frontend, Kept};

/// The stored form of the switches that were set in the menu: values by name.
#[derive(Default, Serialize, Deserialize)]
struct KeptSwitches {
    switches: BTreeMap<String, String>,
}

impl<F: Frontend> Player<F> {
    /// What loaded the program, if the host gave it.
    pub fn launch(&self) -> Option<&Launch> {
        self.launch.as_ref()
    }

    /// Changes to another program. If it cannot be loaded, play goes on as it was.
    pub fn load(&mut self, options: Options) -> anyhow::Result<()> {
        self.save_records();
        self.restart(options)?;
        for note in self.launch.iter().flat_map(Launch::notes) {
            self.host.frontend.note(note);
        }
        self.begin_program();
        self.change_notebook();
        self.debugger.resume();
        Ok(())
    }

    /// Plays the game at `path`, with none of the options that were meant for the last one.
    pub(super) fn change_game(&mut self, path: PathBuf) -> anyhow::Result<()> {
        let Some(old) = self.launch.as_ref().map(Launch::options) else { return Ok(()) };
        let mut options = Self::options_for_another_game(old);
        options.roms = Some(path);
        self.load(options)
    }

    pub(super) fn options_for_another_game(old: &Options) -> Options {
        let mut options = Options::default();
        options.chips.files = old.chips.files.clone();
        options.chips.rom_path = old.chips.rom_path.clone();
        options.chips.manifests = old.chips.manifests.clone();
        options.board.model = old.board.model;
        options
    }

    /// Starts the same game from power-on. Each of `switches` is `NAME=VALUE`.
    pub(super) fn start_again(
        &mut self,
        switches: Vec<String>,
        practice: Practice,
    ) -> anyhow::Result<()> {
        let Some(launch) = &self.launch else { return Ok(()) };
        let mut options = launch.options().clone();
        options.inputs = None;
        options.load_state = None;
        options.board.model = Some(self.debugger.session().setup().settings.model);
        options.board.practice = practice;
        options.board.tile_collision = false;
        options.board.dip.extend(switches);
        self.save_records();
        self.restart(options)?;
        self.begin_run();
        self.debugger.resume();
        Ok(())
    }

    fn restart(&mut self, options: Options) -> anyhow::Result<()> {
        let Some(launch) = &mut self.launch else {
            anyhow::bail!("the program cannot be changed here")
        };
        launch.restart(options, &mut self.debugger)?;
        self.host.frontend.restarted(self.debugger.session());
        Ok(())
    }

    pub(super) fn reload_if_rebuilt(&mut self) {
        let reload = match &mut self.launch {
            Some(launch) => launch.poll(self.now, &mut self.debugger),
            None => self.host.frontend.reload(&mut self.debugger).then_some(Reload::Program),
        };
        let Some(reload) = reload else { return };
        let report = self.launch.as_ref().map(|launch| launch.report(&reload)).unwrap_or_default();
        match reload {
            Reload::Failed(_) => return self.warn(&report.concat()),
            Reload::Names => {
                self.renew_view();
                self.say("Symbols reloaded");
            }
            Reload::Program => {
                self.host.frontend.restarted(self.debugger.session());
                self.save_records();
                self.begin_run();
                self.say("Reloaded");
            }
        }
        for line in report {
            self.host.frontend.note(&line);
        }
    }

    /// A program has been loaded for the first time.
    pub(super) fn begin_program(&mut self) {
        if let Some(launch) = &self.launch {
            self.program_key = launch.key();
        }
        self.attempt(Self::apply_kept_switches);
        self.begin_run();
        match self.launch.as_ref().map_or(&[][..], Launch::notes) {
            [] => {}
            [only] => self.show_warning(&only.clone()),
            [first, rest @ ..] => {
                self.show_warning(&format!("{first}\nThe menu has {} more", rest.len()));
            }
        }
    }

    /// The board has been switched on, or a state has been loaded at the start.
    fn begin_run(&mut self) {
        self.host.resets = Resets::default();
        self.last_buttons = Some(Buttons::NONE);
        self.renew_view();
        self.high_scores = None;
        self.attempt(Self::open_high_scores);
        self.attempt(Self::begin_training);
    }

    fn renew_view(&mut self) {
        let mut overlays = self.overlays();
        if overlays.prepare(self.debugger.session_mut()).is_err() {
            overlays = Overlays::default();
            self.host.frontend.overlays_changed(overlays);
        }
        self.host.screen.view = View::new(overlays, self.debugger.session());
        self.needs_drawing = true;
    }

    fn open_high_scores(&mut self) -> anyhow::Result<()> {
        // An inputs file must play as it does anywhere else, and its score is not the user's.
        let launch = self.launch.as_ref().filter(|launch| launch.options().inputs.is_none());
        if let Some(set) = launch.and_then(Launch::set_name) {
            self.high_scores = HighScores::open(set, &self.program_key, &mut self.records)?;
        }
        Ok(())
    }

    fn kept_switches(&mut self) -> anyhow::Result<KeptSwitches> {
        Ok(self.records.read(Kept::Switches(&self.program_key), |_| true)?.unwrap_or_default())
    }

    /// Sets the switches that were kept. Options win over them, and so do a state and a replay.
    fn apply_kept_switches(&mut self) -> anyhow::Result<()> {
        let Some(launch) = &self.launch else { return Ok(()) };
        let mut options = launch.options().clone();
        if options.inputs.is_some() || options.load_state.is_some() {
            return Ok(());
        }
        let switches = launch.switches();
        let kept = self.kept_switches()?.switches;
        let changes = Vec::from_iter(switches.iter().filter_map(|switch| {
            let value =
                kept.get(switch.name).filter(|value| switch.values.contains(&value.as_str()))?;
            Some(format!("{}={value}", switch.name))
        }));
        if changes.is_empty() {
            return Ok(());
        }
        options.board.dip.splice(0..0, changes);
        self.restart(options)
    }

    pub(super) fn keep_switch(&mut self, name: String, value: String) -> anyhow::Result<()> {
        let _lock = self.records.storage.lock();
        let mut kept = self.kept_switches()?;
        kept.switches.insert(name, value);
        self.records.write(Kept::Switches(&self.program_key), &kept)
    }
}
