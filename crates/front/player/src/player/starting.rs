//! Starting a program, and starting it again.

use std::path::PathBuf;

use pacboard_launch::{Options, Practice, Reload};
use pacboard_view::{Overlays, View};

use super::Player;
use crate::error::Error;
use crate::output::{Frontend, Resets};

impl<F: Frontend> Player<F> {
    /// Changes to another program. If it cannot be loaded, play goes on as it was.
    pub fn load(&mut self, options: Options) -> Result<(), Error> {
        self.save_records();
        self.restart(options)?;
        for note in self.run.launch.notes() {
            self.output.frontend.note(note);
        }
        self.program.change_to(&self.run.launch);
        self.begin_program();
        self.attach_debugger();
        self.run.debugger.resume();
        Ok(())
    }

    pub(super) fn change_game(&mut self, path: PathBuf) -> Result<(), Error> {
        let mut options = for_another_game(self.launch().options());
        options.roms = Some(path);
        self.load(options)
    }

    /// Starts the pattern that was loaded again, or else Tidepool's own.
    pub fn follow_pattern(&mut self) -> Result<(), Error> {
        let mut options = self.launch().options().clone();
        if self.launch().pattern().is_none() {
            options = for_another_game(&options);
            options.inputs = Some(Options::BUILTIN_PATTERN.into());
            options.follow = true;
        }
        self.load(options)
    }

    /// Starts the same game from power-on. Each of `switches` is `NAME=VALUE`.
    pub(super) fn start_again(
        &mut self,
        switches: Vec<String>,
        practice: Practice,
    ) -> Result<(), Error> {
        let mut options = self.launch().options().clone();
        options.inputs = None;
        options.load_state = None;
        options.board.model = Some(self.run.session().setup().settings.model);
        options.board.practice = practice;
        options.board.tile_collision = false;
        options.board.dip.extend(switches);
        self.save_records();
        self.restart(options)?;
        self.begin_run();
        self.run.debugger.resume();
        Ok(())
    }

    fn restart(&mut self, options: Options) -> Result<(), Error> {
        self.run.launch.restart(options, &mut self.run.debugger)?;
        self.output.frontend.restarted(self.run.session());
        Ok(())
    }

    pub(super) fn reload_if_rebuilt(&mut self) {
        let now = self.now();
        let Some(reload) = self.run.launch.poll(now, &mut self.run.debugger) else { return };
        let report = self.launch().report(&reload);
        match reload {
            Reload::Failed(_) => return self.warn(&report.concat()),
            Reload::Names => {
                self.renew_view();
                self.say("Symbols reloaded");
            }
            Reload::Program => {
                self.output.frontend.restarted(self.run.session());
                self.save_records();
                self.begin_run();
                self.say("Reloaded");
            }
        }
        for line in report {
            self.output.frontend.note(&line);
        }
    }

    /// A program has been loaded for the first time.
    pub(super) fn begin_program(&mut self) {
        self.attempt(Self::apply_kept_switches);
        self.begin_run();
        match self.run.launch.notes() {
            [] => {}
            [only] => self.output.screen.warn(only),
            [first, rest @ ..] => {
                self.output.screen.warn(&format!("{first}\nThe menu has {} more", rest.len()));
            }
        }
    }

    /// Options win over the switches that were kept, and so do a state and a replay.
    fn apply_kept_switches(&mut self) -> Result<(), Error> {
        let mut options = self.launch().options().clone();
        if options.inputs.is_some() || options.load_state.is_some() {
            return Ok(());
        }
        let kept = self.program.kept_switches(&self.run.launch)?;
        if kept.is_empty() {
            return Ok(());
        }
        options.board.dip.splice(0..0, kept);
        self.restart(options)
    }

    fn begin_run(&mut self) {
        self.output.resets = Resets::default();
        self.renew_view();
        self.output.report(self.program.read_high_score(&self.run.launch));
        self.output.report(self.run.begin());
        if self.run.trainer.as_ref().is_some_and(|trainer| !trainer.route.is_cleared()) {
            self.warn("these moves do not clear the level");
        }
    }

    fn renew_view(&mut self) {
        if self.overlays().prepare(self.run.debugger.session_mut()).is_err() {
            self.person.overlays = Overlays::default();
            self.output.frontend.overlays_changed(Overlays::default());
        }
        self.output.screen.view = View::new(self.overlays(), self.run.session());
        self.output.screen.has_news = true;
    }
}

/// `old`, with none of the options that were meant for its own game.
fn for_another_game(old: &Options) -> Options {
    let mut options = Options::default();
    options.chips.files = old.chips.files.clone();
    options.chips.rom_path = old.chips.rom_path.clone();
    options.chips.manifests = old.chips.manifests.clone();
    options.board.model = old.board.model;
    options
}
