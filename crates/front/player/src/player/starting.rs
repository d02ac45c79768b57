//! Starting a program, and starting it again.

use std::mem::replace;
use std::path::PathBuf;

use pacboard_launch::{Options, Practice, Reload};
use pacboard_view::{Overlays, View};

use super::Player;
use crate::error::Error;
use crate::output::{Frontend, Resets};
use crate::program::{Program, is_rebuild};
use crate::run::Run;

impl<F: Frontend> Player<F> {
    /// Changes to another program. If it cannot be loaded, play goes on as it was.
    pub fn load(&mut self, options: Options) -> Result<(), Error> {
        let new = self.open_run(options)?;
        self.end_visit();
        let (program, run) = self.change_run(new);
        let place = run.launch.identity().place;
        let is_parent = place.is_some()
            && place == self.launch().identity().place
            && is_rebuild(run.session(), self.run.session());
        self.output.report(run.end());
        self.begin_program(is_parent.then_some(program.key));
        Ok(())
    }

    pub(super) fn change_game(&mut self, path: PathBuf) -> Result<(), Error> {
        let mut options = for_another_game(self.launch().options());
        options.roms = Some(path);
        self.load(options)
    }

    /// Loads a program, and changes nothing yet.
    pub(super) fn open_run(&mut self, options: Options) -> Result<(Program, Run), Error> {
        let (launch, debugger) = self.launch().start_another(options)?;
        for note in launch.notes() {
            self.output.frontend.note(note);
        }
        Ok((self.program.another(&launch), Run::new(launch, debugger)))
    }

    /// Makes these the ones that are played, and returns those that were.
    pub(super) fn change_run(&mut self, (program, mut run): (Program, Run)) -> (Program, Run) {
        self.save_records();
        self.tell_notes();
        run.is_debugging = self.run.is_debugging;
        self.output.resets = Resets::default();
        self.output.screen.menu = None;
        (replace(&mut self.program, program), replace(&mut self.run, run))
    }

    /// A program has been loaded. `running` is the key of the build whose place it takes.
    pub(super) fn begin_program(&mut self, running: Option<String>) {
        self.output.report(self.program.settle(&self.run.launch, self.run.session(), running));
        self.attempt(Self::apply_kept_switches);
        self.attach_debugger();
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

    /// Starts the person's own game from power-on. Each of `switches` is `NAME=VALUE`.
    pub(super) fn start_again(
        &mut self,
        switches: Vec<String>,
        practice: Practice,
    ) -> Result<(), Error> {
        self.end_visit();
        let mut options = self.launch().options().clone();
        if options.inputs.take().or(options.load_state.take()).is_some() {
            options.board.dip.splice(0..0, self.program.kept_switches(&self.run.launch)?);
        }
        options.board.model = Some(self.run.session().setup().settings.model);
        options.board.practice = practice;
        options.board.tile_collision = false;
        options.board.dip.extend(switches);
        self.start_with(options)
    }

    /// Starts the same game from power-on.
    pub(super) fn start_with(&mut self, options: Options) -> Result<(), Error> {
        self.restart(options)?;
        self.begin_run();
        self.run.debugger.resume();
        Ok(())
    }

    fn restart(&mut self, options: Options) -> Result<(), Error> {
        self.save_records();
        self.run.launch.restart(options, &mut self.run.debugger)?;
        self.follow_build();
        Ok(())
    }

    pub(super) fn reload_if_rebuilt(&mut self) {
        if !self.launch().options().watch {
            return;
        }
        // After a reload, the debugger's work is no longer this build's.
        self.save_notebook();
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
                self.follow_build();
                self.begin_run();
                self.say("Reloaded");
            }
        }
        for line in report {
            self.output.frontend.note(&line);
        }
    }

    /// The program's files have been read again, and may now hold another program.
    fn follow_build(&mut self) {
        let new = self.program.another(&self.run.launch);
        if new.key == self.program.key {
            return;
        }
        self.output.report(self.program.save_high_score());
        self.tell_notes();
        let old = replace(&mut self.program, new);
        let parent = Some(old.key);
        self.output.report(self.program.settle(&self.run.launch, self.run.session(), parent));
        self.output.report(self.program.prefer_own_patches(&mut self.run.debugger));
        if old.notebook.is_open() {
            self.open_notebook();
        } else if self.is_in_editor {
            self.offer_patches();
        }
    }

    fn begin_run(&mut self) {
        self.output.frontend.restarted(self.run.session());
        self.output.resets = Resets::default();
        self.renew_view();
        self.output.report(self.program.read_high_score(&self.run.launch));
        self.output.report(self.run.begin());
        if self.run.trainer.as_ref().is_some_and(|trainer| !trainer.route.is_cleared()) {
            self.warn("these moves do not clear the level");
        }
    }

    pub(super) fn renew_view(&mut self) {
        if self.overlays().prepare(self.run.debugger.session_mut()).is_err() {
            self.person.overlays = Overlays::default();
            self.output.frontend.overlays_changed(Overlays::default());
        }
        self.output.screen.view = View::new(self.overlays(), self.run.session());
        self.output.screen.has_news = true;
    }
}

/// `old`, with none of the options that were meant for its own game.
pub(super) fn for_another_game(old: &Options) -> Options {
    let mut options = Options::default();
    options.chips.files = old.chips.files.clone();
    options.chips.rom_path = old.chips.rom_path.clone();
    options.chips.manifests = old.chips.manifests.clone();
    options.board.model = old.board.model;
    options
}
