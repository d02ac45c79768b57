//! Visits: a lesson, a replay or the trainer. The person's own run waits, and is given back.

use pacboard_launch::{Launch, Options};
use pacboard_view::Overlays;

use super::Player;
use super::starting::for_another_game;
use crate::error::Error;
use crate::output::Frontend;
use crate::program::Program;
use crate::run::{Run, is_game_on};

/// What the person had when a visit began.
pub(super) struct Waiting {
    pub(super) program: Program,
    pub(super) run: Run,
    pub(super) overlays: Overlays,
    pub(super) speed: u32,
}

impl<F: Frontend> Player<F> {
    /// Runs what `options` name, while the person's own game waits. It takes the place of any other
    /// visit. If it cannot be loaded, play goes on as it was.
    pub fn visit(&mut self, options: Options) -> Result<(), Error> {
        let guest = self.open_run(options)?;
        self.end_visit();
        let (program, run) = self.change_run(guest);
        let (overlays, speed) = (self.overlays(), self.preferences().speed);
        self.waiting = Some(Waiting { program, run, overlays, speed });
        self.run.is_visit = true;
        self.begin_program(None);
        Ok(())
    }

    /// Starts the pattern that was loaded again, or else visits Tidepool's own.
    pub fn follow_pattern(&mut self) -> Result<(), Error> {
        if self.launch().pattern().is_some() {
            return self.start_with(self.launch().options().clone());
        }
        let mut options = for_another_game(self.launch().options());
        options.inputs = Some(Options::BUILTIN_PATTERN.into());
        options.follow = true;
        self.visit(options)
    }

    /// Whether the person's own game is waiting.
    pub fn is_visiting(&self) -> bool {
        self.waiting.is_some()
    }

    /// What loaded the person's own game, which may be waiting.
    pub fn own_launch(&self) -> &Launch {
        &self.own_run().launch
    }

    pub(super) fn own_run(&self) -> &Run {
        self.waiting.as_ref().map_or(&self.run, |waiting| &waiting.run)
    }

    pub(super) fn own_program(&mut self) -> &mut Program {
        self.waiting.as_mut().map_or(&mut self.program, |waiting| &mut waiting.program)
    }

    /// Ends any visit, and gives the person their game back. It is paused if they could lose a life.
    pub fn come_back(&mut self) {
        if self.end_visit() {
            self.output.frontend.restarted(self.run.session());
            if is_game_on(self.run.session()) != Some(false) {
                self.run.debugger.pause();
            }
        }
    }

    /// Returns whether there was one.
    pub(super) fn end_visit(&mut self) -> bool {
        let Some(Waiting { mut program, mut run, overlays, speed }) = self.waiting.take() else {
            return false;
        };
        self.save_records();
        if program.key == self.program.key && self.program.notebook.is_open() {
            // The debugger has been used on the same program, so the storage has the newer work.
            run.debugger.forget_kept();
            program.notebook.close();
        }
        let (_, guest) = self.change_run((program, run));
        self.output.report(guest.end());
        self.person.overlays = overlays;
        self.person.preferences.speed = speed;
        self.output.frontend.overlays_changed(overlays);
        self.output.screen.clear_message();
        self.renew_view();
        self.attach_debugger();
        true
    }
}
