//! The trainer: leads the user along a pattern, and rewinds when they leave it.

use std::time::Duration;

use pacboard_machine::{Buttons, Time};
use pacboard_session::Session;
use pacboard_solver::Route;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::pace::FULL_SPEED;

/// How long a mistake stays on the screen, and how many frames play then goes back.
const MISTAKE_TIME: Duration = Duration::from_secs(1);
const REWIND_FRAMES: u64 = 60;
/// Each turn is named for at least this long. If need be, the game waits this many frames before it.
const REACTION_TIME: Duration = Duration::from_millis(600);
const LAST_CALL_FRAMES: u64 = 3;
/// In percent: the speed at first, and what a turn in good time, a late one and a mistake do to it.
const FIRST_SPEED: u32 = 40;
const GAIN: u32 = 3;
const LATE_LOSS: u32 = 6;
const MISTAKE_LOSS: u32 = 15;

pub(crate) struct Trainer {
    pub(crate) route: Route,
    pub(super) pupil: Pupil,
}

/// How the user is getting on.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Pupil {
    state: State,
    mistakes: u32,
    speed: u32,
    /// The frame of the turn that is being named, and since when.
    call: Option<(u64, Duration)>,
    /// The game has had to wait for that turn.
    is_late: bool,
}

#[derive(Clone, Serialize, Deserialize)]
enum State {
    /// The game stands still until the user holds the stick the right way.
    Waiting,
    Following,
    /// The game stands still where the user left the route.
    Strayed {
        words: String,
        until: Duration,
    },
}

impl Pupil {
    fn slow_down(&mut self, loss: u32) {
        self.speed = self.speed.saturating_sub(loss).max(FIRST_SPEED);
    }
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
    /// Plays the opening of the pattern in `text`, and then waits for the user. They keep
    /// the speed that they had reached with an `earlier` trainer.
    pub(super) fn begin(
        session: &mut Session,
        text: &str,
        earlier: Option<Self>,
    ) -> Result<Self, Error> {
        let route = Route::trace(session, text)?;
        session.run_until(Time::of_frame(route.frames().start), &mut ());
        let speed = earlier.map_or(FIRST_SPEED, |earlier| earlier.pupil.speed);
        let pupil = Pupil { state: State::Waiting, mistakes: 0, speed, call: None, is_late: false };
        Ok(Self { route, pupil })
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
        Some(match &self.pupil.state {
            State::Waiting => format!("Hold {way} to go on"),
            State::Following => format!("Hold {way}"),
            State::Strayed { words, .. } => format!("You left the pattern. {words}"),
        })
    }

    /// What it writes under the maze.
    pub(crate) fn remark(&self, chosen_speed: u32) -> String {
        match self.pupil.state {
            State::Waiting => "White leads to the next turn.\nGreen goes on from there.".into(),
            _ => format!("speed {}%", self.speed(chosen_speed)),
        }
    }

    /// Its own speed, unless the user has chosen one.
    pub(crate) fn speed(&self, chosen: u32) -> u32 {
        if chosen == FULL_SPEED { self.pupil.speed } else { chosen }
    }

    /// Call this before each frame, with what the user holds.
    pub(crate) fn before_frame(
        &mut self,
        session: &mut Session,
        buttons: Buttons,
        now: Duration,
    ) -> Ruling {
        let frame = session.machine().frame();
        let stick = |way| self.route.stick(session.machine(), way);
        let is_ready = self.route.advice(frame).map(stick) == Some(buttons);
        match (self.is_on_route(session), &self.pupil.state) {
            (Some(false), State::Strayed { until, .. }) if now < *until => Ruling::Wait,
            (Some(false), State::Strayed { .. }) => {
                let earlier = frame.saturating_sub(REWIND_FRAMES).max(self.route.frames().start);
                session.go_back_to(Time::of_frame(earlier));
                self.pupil.state = State::Waiting;
                self.pupil.call = None;
                Ruling::Rewound
            }
            (Some(true), State::Following) => self.call_turn(frame, is_ready, now),
            (Some(true), State::Waiting | State::Strayed { .. }) => {
                self.pupil.state = if is_ready { State::Following } else { State::Waiting };
                if is_ready { Ruling::Play } else { Ruling::Wait }
            }
            (None, _) if frame < self.route.frames().start => Ruling::StartAgain,
            (Some(false) | None, _) => Ruling::Lost,
        }
    }

    /// Gives the user time for a turn that has only just been named, and sets the speed by how they do.
    fn call_turn(&mut self, frame: u64, is_ready: bool, now: Duration) -> Ruling {
        let pupil = &mut self.pupil;
        if pupil.call.take_if(|(turn, _)| *turn <= frame).is_some() {
            if std::mem::take(&mut pupil.is_late) {
                pupil.slow_down(LATE_LOSS);
            } else {
                pupil.speed = (pupil.speed + GAIN).min(FULL_SPEED);
            }
        }
        let next = self.route.turns().find(|turn| turn.frame > frame);
        let Some(turn) = next.filter(|turn| self.route.advice(frame) == Some(turn.way)) else {
            return Ruling::Play;
        };
        let (_, since) = *pupil.call.get_or_insert((turn.frame, now));
        if !is_ready && turn.frame <= frame + LAST_CALL_FRAMES && now < since + REACTION_TIME {
            pupil.is_late = true;
            return Ruling::Wait;
        }
        Ruling::Play
    }

    /// Call this after each frame. At the pattern's end, it returns its last words.
    pub(crate) fn after_frame(&mut self, session: &Session, now: Duration) -> Option<String> {
        if self.is_on_route(session) == Some(false) {
            self.pupil.mistakes += 1;
            self.pupil.slow_down(MISTAKE_LOSS);
            let words = self.mistake(session);
            self.pupil.state = State::Strayed { words, until: now + MISTAKE_TIME };
            return None;
        }
        (session.machine().frame() + 1 >= self.route.frames().end).then(|| {
            match self.pupil.mistakes {
                0 => "Pattern complete, with no mistake".into(),
                1 => "Pattern complete, with 1 mistake".into(),
                many => format!("Pattern complete, with {many} mistakes"),
            }
        })
    }
}
