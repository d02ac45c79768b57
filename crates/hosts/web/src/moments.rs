//! Jumping to a moment: a frame of the lesson's game, a ghost's next choice, or wherever the other
//! module had got to.

use std::path::Path;

use pacboard_debugger::{Debugger, Goal};
use pacboard_launch::Options;
use pacboard_machine::{CPU_HZ, Time};
use pacboard_session::Replay;
use wasm_bindgen::prelude::*;

use crate::emulator::Emulator;

/// How far ahead a choice is looked for. Tidepool's first demo starts well within it.
const SEARCH_SECONDS: u64 = 60;
/// How much of the past goes to the other module, which has to run it again.
const HANDED_OVER_SECONDS: u64 = 60;

#[wasm_bindgen]
impl Emulator {
    /// Plays Tidepool with the inputs file `replay`, and stops at `frame`.
    #[wasm_bindgen(js_name = showMoment)]
    pub fn show_moment(&mut self, replay: &str, frame: u32, bugfix: bool) -> Result<(), JsError> {
        let mut options = with_replay(Options::default(), "lesson".as_ref(), replay.as_bytes());
        options.board.practice.bugfix = bugfix;
        self.player.load(options)?;
        self.player.clear_message();
        self.go_to(Time::of_frame(frame.into()))
    }

    /// Stops where a ghost next has two or more exits. `ghost` is a name, or `ghosts` for any.
    #[wasm_bindgen(js_name = goToChoice)]
    pub fn go_to_choice(&mut self, ghost: &str) -> Result<(), JsError> {
        // A copy goes ahead, so that the user's breakpoints stay as they are.
        let mut scout = Debugger::new(self.session().fork(), None);
        let limit = Time(self.session().now().0 + SEARCH_SECONDS * CPU_HZ);
        let command = format!("break pick_exit for {ghost} at junctions");
        scout.execute(&command, &mut ())?;
        scout.resume();
        scout.run(limit, &mut ())?;
        if scout.is_running() {
            return Err(JsError::new(&format!(
                "There is no such choice in the next {SEARCH_SECONDS} seconds. Start a game first"
            )));
        }
        self.go_to(scout.session().now())
    }

    /// Plays on from here with the controls, in place of any replay.
    #[wasm_bindgen(js_name = takeTheStick)]
    pub fn take_the_stick(&mut self) {
        self.player.take_the_stick();
    }

    /// Goes on after a stop.
    pub fn resume(&mut self) {
        let (debugger, _) = self.player.debugger_and_host();
        debugger.resume();
    }

    /// What another module needs to go on from here.
    #[wasm_bindgen(js_name = handOver)]
    pub fn hand_over(&mut self) -> Handover {
        self.player.save_records();
        let session = self.session();
        let start = Time(session.now().0.saturating_sub(HANDED_OVER_SECONDS * CPU_HZ));
        let mut past = session.clone();
        past.go_back_to(Time::of_frame(start.frame()));
        Handover {
            program: self.options().roms.map(|path| path.display().to_string()),
            state: past.state(),
            replay: session.replay_with_future().to_string(),
            now: session.now().0,
            is_from_replay: self.options().inputs.is_some(),
        }
    }

    /// Goes on from the parts of a [`Handover`], stopped.
    #[wasm_bindgen(js_name = takeOver)]
    pub fn take_over(
        &mut self,
        program: Option<String>,
        state: &[u8],
        replay: &str,
        now: u64,
        is_from_replay: bool,
    ) -> Result<(), JsError> {
        const NAME: &str = "the running game";
        let mut options = Options::default();
        options.roms = program.map(Into::into);
        if is_from_replay {
            // The player then knows that the score is not the user's.
            options = with_replay(options, NAME.as_ref(), replay.as_bytes());
        }
        self.player.load(options)?;
        self.player.open_state(NAME, state)?;
        self.player.play_inputs(&Replay::parse(NAME, replay)?);
        self.player.clear_message();
        self.go_to(Time(now))
    }
}

impl Emulator {
    /// Runs to `time` at once, and stops there in the debugger.
    fn go_to(&mut self, time: Time) -> Result<(), JsError> {
        if !self.player.is_debugging() {
            self.player.open_debugger();
        }
        let (debugger, host) = self.player.debugger_and_host();
        // No breakpoint is to stop it on the way.
        debugger.set_attached(false);
        let reached = debugger.pursue(Goal::Time(time)).and_then(|()| debugger.run(time, host));
        debugger.set_attached(true);
        debugger.pause();
        Ok(reached?)
    }
}

/// `options`, with a replay to play. It brings its own switches and practice options.
pub(crate) fn with_replay(mut options: Options, path: &Path, text: &[u8]) -> Options {
    options.chips.files = options.chips.files.with_file(path.into(), text.into());
    options.inputs = Some(path.into());
    options.board = Default::default();
    options.follow = false;
    options
}

/// A run, on its way from one module to the other.
#[wasm_bindgen(getter_with_clone)]
pub struct Handover {
    /// Which built-in program it is, unless it is the usual one.
    pub program: Option<String>,
    /// A state file from a little while ago.
    pub state: Vec<u8>,
    /// The whole run as an inputs file, with any of it that is still to come.
    pub replay: String,
    /// The time that it has reached.
    pub now: u64,
    /// Whether an inputs file started it.
    #[wasm_bindgen(js_name = isFromReplay)]
    pub is_from_replay: bool,
}
