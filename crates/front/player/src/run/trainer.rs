//! The trainer: leads the user along a pattern, and rewinds when they leave it.

use pacboard_machine::{Buttons, Time};
use pacboard_session::Session;
use pacboard_solver::Route;
use pacboard_view::Guide;
use serde::{Deserialize, Serialize};

use crate::error::Error;

/// How long a mistake stays on the screen, and how far back play then goes, in frames.
const MISTAKE_FRAMES: u32 = 60;
const REWIND_FRAMES: u64 = 60;

pub(crate) struct Trainer {
    pub(crate) route: Route,
    pub(super) state: State,
    pub(super) mistakes: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum State {
    /// The game stands still until the user holds the stick the right way.
    Waiting,
    Following,
    /// The game stands still where the user left the route.
    Strayed {
        words: String,
        frames_left: u32,
    },
}

/// What is to become of the next frame.
pub(crate) enum Ruling {
    Play,
    Wait,
    /// It has taken the run back to before a mistake.
    Rewound,
    /// The user has rewound into the opening, which only the file can play.
    StartAgain,
    /// A state has been loaded, or the debugger has changed the game.
    Lost,
}

impl Trainer {
    /// Plays the opening of the pattern in `text`, and then waits for the user.
    pub(super) fn begin(session: &mut Session, text: &str) -> Result<Self, Error> {
        let route = Route::trace(session, text)?;
        session.run_until(Time::of_frame(route.frames().start), &mut ());
        Ok(Self { route, state: State::Waiting, mistakes: 0 })
    }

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

    /// What it says at the start of `frame`.
    pub(crate) fn advice(&self, frame: u64) -> Option<String> {
        let way = self.route.advice(frame)?.name().to_uppercase();
        Some(match &self.state {
            State::Waiting => format!("Hold {way} to go on"),
            State::Following => format!("Hold {way}"),
            State::Strayed { words, .. } => format!("You left the pattern. {words}"),
        })
    }

    pub(crate) fn guide(&self, frame: u64) -> Option<Guide> {
        Some(Guide::new(&self.route, frame, self.advice(frame)?))
    }

    /// Call this before each frame, with what the user holds.
    pub(crate) fn before_frame(&mut self, session: &mut Session, buttons: Buttons) -> Ruling {
        let frame = session.machine().frame();
        match (self.is_on_route(session), &mut self.state) {
            (Some(false), State::Strayed { frames_left: 0, .. }) => {
                let earlier = frame.saturating_sub(REWIND_FRAMES).max(self.route.frames().start);
                session.go_back_to(Time::of_frame(earlier));
                self.state = State::Waiting;
                Ruling::Rewound
            }
            (Some(false), State::Strayed { frames_left, .. }) => {
                *frames_left -= 1;
                Ruling::Wait
            }
            (Some(true), State::Following) => Ruling::Play,
            (Some(true), State::Waiting | State::Strayed { .. }) => {
                let stick = |way| self.route.stick(session.machine(), way);
                let is_ready = self.route.advice(frame).map(stick) == Some(buttons);
                self.state = if is_ready { State::Following } else { State::Waiting };
                if is_ready { Ruling::Play } else { Ruling::Wait }
            }
            (None, _) if frame < self.route.frames().start => Ruling::StartAgain,
            (Some(false) | None, _) => Ruling::Lost,
        }
    }

    /// Call this after each frame. At the pattern's end, it returns its last words.
    pub(crate) fn after_frame(&mut self, session: &Session) -> Option<String> {
        if self.is_on_route(session) == Some(false) {
            self.mistakes += 1;
            let words = self.mistake(session);
            self.state = State::Strayed { words, frames_left: MISTAKE_FRAMES };
            return None;
        }
        (session.machine().frame() + 1 >= self.route.frames().end).then(|| match self.mistakes {
            0 => "Pattern complete, with no mistake".into(),
            1 => "Pattern complete, with 1 mistake".into(),
            many => format!("Pattern complete, with {many} mistakes"),
        })
    }
}
