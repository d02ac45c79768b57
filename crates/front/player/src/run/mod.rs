//! One run: the machine, and how it is being played. The debugger runs it, and is paused when the
//! game is.

mod referee;
mod scoreboard;
mod trainer;

use pacboard_debugger::Debugger;
use pacboard_launch::Launch;
use pacboard_machine::{Buttons, Controls, Time};
use pacboard_session::{Edit, Session};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use referee::Referee;
pub(crate) use referee::{Help, Play, Verdict, is_game_on};
pub(crate) use trainer::Ruling;
use trainer::Trainer;

const REWIND_FRAMES: u64 = 2;

pub(crate) struct Run {
    /// What it was started from.
    pub(crate) launch: Launch,
    pub(crate) debugger: Debugger,
    /// The debugger is open, and its points stop the game.
    pub(crate) is_debugging: bool,
    /// The person's own run waits for it.
    pub(crate) is_visit: bool,
    pub(crate) referee: Referee,
    pub(crate) trainer: Option<Trainer>,
    /// What the controls last held. An inputs file plays on undisturbed until that changes.
    last_buttons: Option<Buttons>,
    /// An inputs file has the controls, and the user has not taken them yet.
    pub(crate) is_replay: bool,
    /// The user has put in a coin, pressed start or loaded a state.
    pub(crate) has_been_played: bool,
    /// It is paused only until the window has the keyboard again.
    pub(crate) is_paused_by_focus: bool,
    /// It has been stopped at a moment that is to be looked at, and has not gone on since.
    pub(crate) is_on_show: bool,
}

/// How far a run has come, besides its session.
#[derive(Serialize, Deserialize)]
pub(crate) struct Progress {
    referee: Referee,
    trainer: Option<trainer::Pupil>,
    is_replay: bool,
    /// The controls were at rest, so whatever the journal has in store is still to be played.
    was_at_rest: bool,
    is_paused: bool,
    is_paused_by_focus: bool,
    is_on_show: bool,
}

impl Run {
    pub(crate) fn new(launch: Launch, mut debugger: Debugger) -> Self {
        debugger.set_attached(false);
        debugger.resume();
        Self {
            launch,
            debugger,
            is_debugging: false,
            is_visit: false,
            referee: Referee::default(),
            trainer: None,
            last_buttons: None,
            is_replay: false,
            has_been_played: false,
            is_paused_by_focus: false,
            is_on_show: false,
        }
    }

    /// The board has been switched on, or a state has been loaded at the start.
    pub(crate) fn begin(&mut self) -> Result<(), Error> {
        self.last_buttons = Some(Buttons::NONE);
        self.referee = Referee::default();
        self.is_replay = self.launch.options().inputs.is_some();
        if self.session().now() > Time(0) {
            self.referee.after_jump(Help::State);
        }
        self.has_been_played = self.launch.options().load_state.is_some();
        let earlier = self.trainer.take();
        if let Some(text) = self.launch.pattern() {
            self.trainer = Some(Trainer::begin(self.debugger.session_mut(), text, earlier)?);
            self.take_over();
            // Nobody expects a high score of the trainer.
            self.referee.after_jump(Help::Inputs);
            self.referee.has_told = true;
        }
        Ok(())
    }

    /// Completes any trace.
    pub(crate) fn end(self) -> Result<(), Error> {
        Ok(self.debugger.into_session().map(drop)?)
    }

    pub(crate) fn progress(&self) -> Progress {
        Progress {
            referee: self.referee.clone(),
            trainer: self.trainer.as_ref().map(|it| it.pupil.clone()),
            is_replay: self.is_replay,
            was_at_rest: self.last_buttons == Some(Buttons::NONE),
            is_paused: self.is_paused(),
            is_paused_by_focus: self.is_paused_by_focus,
            is_on_show: self.is_on_show,
        }
    }

    /// Takes the progress of a run with the same options, whose time it has been stopped at.
    pub(crate) fn set_progress(&mut self, progress: Progress) {
        self.referee = progress.referee;
        let trainer = self.trainer.take().zip(progress.trainer);
        self.trainer = trainer.map(|(it, pupil)| Trainer { pupil, ..it });
        self.is_replay = progress.is_replay;
        self.last_buttons = progress.was_at_rest.then_some(Buttons::NONE);
        self.is_paused_by_focus = progress.is_paused_by_focus;
        self.is_on_show = progress.is_on_show;
        if !progress.is_paused {
            self.debugger.resume();
        }
    }

    pub(crate) fn session(&self) -> &Session {
        self.debugger.session()
    }

    pub(crate) fn frame(&self) -> u64 {
        self.session().machine().frame()
    }

    pub(crate) fn cabinet(&self) -> Controls {
        self.session().machine().inputs().controls
    }

    pub(crate) fn is_paused(&self) -> bool {
        !self.debugger.is_running()
    }

    /// Whether it is paused for a look inside, and not for a rest.
    pub(crate) fn is_stopped(&self) -> bool {
        self.is_paused() && (self.is_debugging || self.is_on_show)
    }

    /// Whether it is the trainer's, with the person's own game to go back to.
    pub(crate) fn can_leave_trainer(&self) -> bool {
        self.is_visit && self.trainer.is_some()
    }

    /// Whether the debugger is going through history.
    pub(crate) fn is_searching(&self) -> bool {
        self.debugger.progress().is_some()
    }

    pub(crate) fn toggle_pause(&mut self) {
        self.is_paused_by_focus = false;
        if self.is_paused() { self.debugger.resume() } else { self.debugger.pause() }
    }

    pub(crate) fn hold(&mut self, buttons: Buttons) {
        if self.last_buttons.replace(buttons) != Some(buttons) {
            self.debugger.session_mut().hold(buttons);
            self.is_replay = false;
        }
    }

    pub(crate) fn reset(&mut self) {
        self.debugger.session_mut().edit(Edit::Reset);
        self.is_replay &= self.session().has_inputs_ahead();
    }

    pub(crate) fn rewind(&mut self) {
        let earlier = Time::of_frame(self.frame().saturating_sub(REWIND_FRAMES));
        self.debugger.session_mut().go_back_to(earlier);
        self.referee.after_jump(Help::Rewind);
    }

    /// Plays on from here with the controls, whatever happened next before.
    pub(crate) fn take_over(&mut self) {
        self.debugger.session_mut().forget_future();
        self.last_buttons = None;
        self.is_replay = false;
    }

    /// Plays on from a state. `name` is for an error.
    pub(crate) fn load_state(&mut self, name: &str, state: &[u8]) -> Result<(), Error> {
        self.debugger.session_mut().restore_state(name, state)?;
        self.referee.after_load();
        self.has_been_played = true;
        self.take_over();
        Ok(())
    }
}
