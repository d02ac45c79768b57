//! The trainer: leads the user along a pattern, and rewinds when they leave it.

use pacboard_launch::Options;
use pacboard_machine::{Buttons, Time};
use pacboard_session::Session;
use pacboard_solver::Route;
use pacboard_view::Guide;

use super::Player;
use crate::Frontend;

/// How long a mistake stays on the screen, and how far back play then goes, in frames.
const MISTAKE_FRAMES: u32 = 60;
const REWIND_FRAMES: u64 = 60;

pub(super) struct Trainer {
    route: Route,
    state: State,
    mistakes: u32,
}

enum State {
    /// The game stands still until the user holds the stick the right way.
    Waiting,
    Following,
    /// The game stands still where the user left the route.
    Strayed {
        words: String,
        frames_left: u32,
    },
}

impl Trainer {
    /// Whether the player is where the route has him in this frame. `None` if it has no such frame.
    fn is_on_route(&self, session: &Session) -> Option<bool> {
        let machine = session.machine();
        Some(self.route.at(machine.frame())?.pixel == self.route.player_in(machine).pixel)
    }

    /// What the user did wrong, just now.
    fn mistake(&self, session: &Session) -> String {
        let machine = session.machine();
        let heading = self.route.player_in(machine).heading;
        let planned = |frame| self.route.at(frame).map(|moment| moment.heading);
        let earlier = planned(machine.frame().saturating_sub(3));
        match planned(machine.frame()) {
            Some(way) if Some(way) != earlier => format!("Hold {} sooner", way.name()),
            Some(way) if way != heading => format!("Do not turn {} there", heading.name()),
            _ => "The game has gone another way".into(),
        }
    }

    fn words(&self, frame: u64) -> Option<String> {
        let way = self.route.advice(frame)?.name().to_uppercase();
        Some(match &self.state {
            State::Waiting => format!("Hold {way} to go on"),
            State::Following => format!("Hold {way}"),
            State::Strayed { words, .. } => format!("You left the pattern. {words}"),
        })
    }
}

impl<F: Frontend> Player<F> {
    /// What the trainer says now, if a pattern is being followed.
    pub fn advice(&self) -> Option<String> {
        self.trainer.as_ref()?.words(self.frame())
    }

    pub(super) fn guide(&self) -> Option<Guide> {
        Some(Guide::new(&self.trainer.as_ref()?.route, self.frame(), self.advice()?))
    }

    /// If the run is of a pattern to follow, plays its opening and then waits for the user.
    pub(super) fn begin_training(&mut self) -> anyhow::Result<()> {
        self.trainer = None;
        let Some(text) = self.launch.as_ref().and_then(|launch| launch.pattern()) else {
            return Ok(());
        };
        let session = self.debugger.session_mut();
        let route = Route::trace(session, text)?;
        session.run_until(Time::of_frame(route.frames().start), &mut ());
        if !route.is_cleared() {
            self.warn("these moves do not clear the level");
        }
        self.take_over();
        self.trainer = Some(Trainer { route, state: State::Waiting, mistakes: 0 });
        Ok(())
    }

    /// Starts the pattern that was loaded again, or else Tidepool's own.
    pub fn follow_pattern(&mut self) -> anyhow::Result<()> {
        let Some(launch) = &self.launch else { return Ok(()) };
        let mut options = launch.options().clone();
        if launch.pattern().is_none() {
            options = Self::options_for_another_game(&options);
            options.inputs = Some(Options::BUILTIN_PATTERN.into());
            options.follow = true;
        }
        self.load(options)
    }

    /// Whether the next frame may be played, while the user holds `buttons`.
    pub(super) fn trainer_lets_play(&mut self, buttons: Buttons) -> bool {
        let frame = self.frame();
        let Some(trainer) = &mut self.trainer else { return true };
        let session = self.debugger.session_mut();
        match (trainer.is_on_route(session), &mut trainer.state) {
            (Some(false), State::Strayed { frames_left: 0, .. }) => {
                let earlier = frame.saturating_sub(REWIND_FRAMES).max(trainer.route.frames().start);
                session.go_back_to(Time::of_frame(earlier));
                trainer.state = State::Waiting;
                self.take_over();
                false
            }
            (Some(false), State::Strayed { frames_left, .. }) => {
                *frames_left -= 1;
                false
            }
            (Some(true), State::Following) => true,
            (Some(true), State::Waiting | State::Strayed { .. }) => {
                let stick = |way| trainer.route.stick(session.machine(), way);
                let is_ready = trainer.route.advice(frame).map(stick) == Some(buttons);
                trainer.state = if is_ready { State::Following } else { State::Waiting };
                is_ready
            }
            // The user has rewound into the opening, which only the file can play.
            (None, _) if frame < trainer.route.frames().start => {
                self.attempt(Self::follow_pattern);
                false
            }
            // A state has been loaded, or the debugger has changed the game.
            (Some(false) | None, _) => {
                self.trainer = None;
                self.say("This is another game, so the trainer has stopped");
                true
            }
        }
    }

    /// Call this after each frame.
    pub(super) fn check_training(&mut self) {
        let frame = self.frame();
        let Some(trainer) = &mut self.trainer else { return };
        let session = self.debugger.session();
        if trainer.is_on_route(session) == Some(false) {
            trainer.mistakes += 1;
            let words = trainer.mistake(session);
            trainer.state = State::Strayed { words, frames_left: MISTAKE_FRAMES };
        } else if frame + 1 >= trainer.route.frames().end {
            let words = match trainer.mistakes {
                0 => "Pattern complete, with no mistake".into(),
                1 => "Pattern complete, with 1 mistake".into(),
                many => format!("Pattern complete, with {many} mistakes"),
            };
            self.trainer = None;
            self.say(&words);
        }
    }
}
