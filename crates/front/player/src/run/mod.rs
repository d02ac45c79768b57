//! One run: the machine, and how it is being played. The debugger runs it, and is paused when the
//! game is.

mod referee;
mod trainer;

use pacboard_debugger::Debugger;
use pacboard_launch::Launch;
use pacboard_machine::{Buttons, Controls, Time};
use pacboard_session::{Edit, Replay, Session};

use crate::error::Error;
use referee::Referee;
pub(crate) use trainer::Ruling;
use trainer::Trainer;

const REWIND_FRAMES: u64 = 2;

pub(crate) struct Run {
    /// What it was started from.
    pub(crate) launch: Launch,
    pub(crate) debugger: Debugger,
    /// The debugger is open, and its points stop the game.
    pub(crate) is_debugging: bool,
    pub(crate) referee: Referee,
    pub(crate) trainer: Option<Trainer>,
    /// What the controls last held. An inputs file plays on undisturbed until that changes.
    last_buttons: Option<Buttons>,
    /// It is paused only until the window has the keyboard again.
    pub(crate) is_paused_by_focus: bool,
}

impl Run {
    pub(crate) fn new(launch: Launch, mut debugger: Debugger) -> Self {
        debugger.set_attached(false);
        debugger.resume();
        Self {
            launch,
            debugger,
            is_debugging: false,
            referee: Referee::default(),
            trainer: None,
            last_buttons: None,
            is_paused_by_focus: false,
        }
    }

    /// The board has been switched on, or a state has been loaded at the start.
    pub(crate) fn begin(&mut self) -> Result<(), Error> {
        self.last_buttons = Some(Buttons::NONE);
        self.referee = Referee::default();
        self.trainer = None;
        if let Some(text) = self.launch.pattern() {
            self.trainer = Some(Trainer::begin(self.debugger.session_mut(), text)?);
            self.take_over();
        }
        Ok(())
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
        }
    }

    pub(crate) fn reset(&mut self) {
        self.debugger.session_mut().edit(Edit::Reset);
        self.referee.after_reset();
    }

    pub(crate) fn rewind(&mut self) {
        let earlier = Time::of_frame(self.frame().saturating_sub(REWIND_FRAMES));
        self.debugger.session_mut().go_back_to(earlier);
    }

    /// Plays on from here with the controls, whatever happened next before.
    pub(crate) fn take_over(&mut self) {
        self.debugger.session_mut().forget_future();
        self.last_buttons = None;
    }

    /// Plays on from a state. `name` is for an error.
    pub(crate) fn load_state(&mut self, name: &str, state: &[u8]) -> Result<(), Error> {
        self.debugger.session_mut().restore_state(name, state)?;
        self.take_over();
        Ok(())
    }

    pub(crate) fn play_inputs(&mut self, replay: &Replay) {
        self.debugger.session_mut().play(replay.journal());
        self.last_buttons = Some(Buttons::NONE);
    }
}
