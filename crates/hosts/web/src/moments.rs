//! Jumping to a moment: a frame of the lesson's game, a ghost's next choice, or wherever the other
//! module had got to.

use std::path::Path;

use pacboard_debugger::Debugger;
use pacboard_launch::Options;
use pacboard_machine::{CPU_HZ, Time};
use wasm_bindgen::prelude::*;

use crate::emulator::Emulator;

/// How far ahead a choice is looked for. Tidepool's first demo starts well within it.
const SEARCH_SECONDS: u64 = 60;
/// What the lesson's inputs file is called.
const LESSON: &str = "lesson";

#[wasm_bindgen]
impl Emulator {
    /// Visits Tidepool with the inputs file `replay`, and stops at `frame`.
    #[wasm_bindgen(js_name = showMoment)]
    pub fn show_moment(&mut self, replay: &str, frame: u32, bugfix: bool) -> Result<(), JsError> {
        let mut options = with_replay(Options::default(), LESSON.as_ref(), replay.as_bytes());
        options.board.practice.bugfix = bugfix;
        self.player.visit(options)?;
        self.player.clear_message();
        Ok(self.player.stop_at(Time::of_frame(frame.into()))?)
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
        Ok(self.player.stop_at(scout.session().now())?)
    }

    /// Plays on from here with the controls, in place of any replay.
    #[wasm_bindgen(js_name = takeTheStick)]
    pub fn take_the_stick(&mut self) {
        self.player.take_the_stick();
    }

    /// Ends the lesson, unless something else has taken its place.
    #[wasm_bindgen(js_name = leaveLesson)]
    pub fn leave_lesson(&mut self) {
        if self.player.launch().options().inputs == Some(LESSON.into()) {
            self.player.come_back();
        }
    }

    /// Ends any visit, and gives the user their own game back.
    #[wasm_bindgen(js_name = comeBack)]
    pub fn come_back(&mut self) {
        self.player.come_back();
    }

    /// What the other module needs to go on from here.
    #[wasm_bindgen(js_name = handOver)]
    pub fn hand_over(&mut self) -> Result<String, JsError> {
        Ok(self.player.hand_over()?)
    }

    /// Goes on from there.
    #[cfg(feature = "tools")]
    #[wasm_bindgen(js_name = takeOver)]
    pub fn take_over(&mut self, handover: &str) -> Result<(), JsError> {
        Ok(self.player.take_over(handover)?)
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
