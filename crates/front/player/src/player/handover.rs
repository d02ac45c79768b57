//! Passing all that is going on to a player in another process or module, of the same version.
//!
//! Only built-in programs can go. What is in the storage does not need to.

use std::path::PathBuf;
use std::time::Duration;

use pacboard_ghosts::Ghost;
use pacboard_launch::{Files, Options};
use pacboard_machine::{CPU_HZ, Time};
use pacboard_session::Replay;
use pacboard_view::Overlays;
use serde::{Deserialize, Serialize};

use super::Player;
use crate::error::{Error, HostError};
use crate::menu::Page;
use crate::output::Frontend;
use crate::run::{Progress, Run};

/// How much of the past goes to the other player, which has to run it again.
const HISTORY_SECONDS: u64 = 60;
const NAME: &str = "the running game";

#[derive(Serialize, Deserialize)]
struct Handover {
    own: Game,
    visit: Option<Game>,
    slot: usize,
    mute: bool,
    test_switch: bool,
    /// The host's time at the first tick, and how long ago that is.
    clock: (Option<Duration>, Duration),
    message: Option<String>,
    has_menu: bool,
    shows_keys: bool,
}

/// A run, and how it is shown.
#[derive(Serialize, Deserialize)]
struct Game {
    roms: Option<PathBuf>,
    /// The inputs file's name and text.
    inputs: Option<(PathBuf, String)>,
    follow: bool,
    switches: Vec<String>,
    practice: Vec<String>,
    /// A state from a little while ago, in hex, and the journal from there on.
    state: String,
    replay: String,
    now: u64,
    progress: Progress,
    overlays: ([bool; 4], Option<String>),
    speed: u32,
}

impl Game {
    fn of(run: &Run, overlays: Overlays, speed: u32) -> Result<Self, Error> {
        let (options, session) = (run.launch.options(), run.session());
        let start = Time(session.now().0.saturating_sub(HISTORY_SECONDS * CPU_HZ));
        let mut past = session.clone();
        past.go_back_to(Time::of_frame(start.frame()));
        let Overlays { targets, path, tiles, fps, only } = overlays;
        Ok(Self {
            roms: options.roms.clone(),
            inputs: options.inputs.clone().zip(options.read_inputs()?.map(|(_, text)| text)),
            follow: options.follow,
            switches: options.board.dip.clone(),
            practice: options.board.practice.names(),
            state: hex::encode(past.state()),
            replay: session.replay_with_future().to_string(),
            now: session.now().0,
            progress: run.progress(),
            overlays: ([targets, path, tiles, fps], only.map(|ghost| ghost.name().into())),
            speed,
        })
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        options.roms.clone_from(&self.roms);
        let inputs = self.inputs.clone();
        options.chips.files = Files::in_memory(inputs.map(|(path, text)| (path, text.into())));
        options.inputs = self.inputs.as_ref().map(|(path, _)| path.clone());
        options.follow = self.follow;
        options.board.dip.clone_from(&self.switches);
        for name in &self.practice {
            options.board.practice.set(name);
        }
        options
    }
}

impl<F: Frontend> Player<F> {
    /// What another player of the same storage needs, to [go on](Self::take_over) from here.
    pub fn hand_over(&mut self) -> Result<String, Error> {
        self.save_records();
        let shown = Game::of(&self.run, self.overlays(), self.preferences().speed)?;
        let (own, visit) = match &self.waiting {
            Some(own) => (Game::of(&own.run, own.overlays, own.speed)?, Some(shown)),
            None => (shown, None),
        };
        let (screen, pace) = (&self.output.screen, &self.output.pace);
        let handover = Handover {
            own,
            visit,
            slot: self.slot(),
            mute: self.preferences().mute,
            test_switch: self.input.presses.test_switch,
            clock: (pace.started, pace.now),
            message: screen.message().map(String::from),
            has_menu: screen.menu.is_some(),
            shows_keys: screen.shows_keys,
        };
        Ok(serde_json::to_string(&handover).map_err(HostError::from)?)
    }

    /// Goes on from where another player [handed over](Self::hand_over).
    pub fn take_over(&mut self, handover: &str) -> Result<(), Error> {
        let handover: Handover = serde_json::from_str(handover).map_err(HostError::from)?;
        self.load(handover.own.options())?;
        self.catch_up(handover.own)?;
        if let Some(visit) = handover.visit {
            self.visit(visit.options())?;
            self.catch_up(visit)?;
        }
        self.person.slot = handover.slot;
        self.person.preferences.mute = handover.mute;
        (self.output.pace.started, self.output.pace.now) = handover.clock;
        self.output.screen.set_time(self.now());
        if handover.has_menu {
            self.open_menu(Page::Main);
        }
        self.input.presses.test_switch = handover.test_switch;
        self.output.screen.shows_keys = handover.shows_keys;
        self.clear_message();
        if let Some(message) = handover.message {
            self.say(&message);
        }
        Ok(())
    }

    fn catch_up(&mut self, game: Game) -> Result<(), Error> {
        self.run.load_state(NAME, &hex::decode(game.state).map_err(HostError::from)?)?;
        self.run.debugger.session_mut().play(Replay::parse(NAME, &game.replay)?.journal());
        let ([targets, path, tiles, fps], only) = game.overlays;
        let only = only.and_then(|name| Ghost::named(&name));
        self.set_overlays(Overlays { targets, path, tiles, fps, only })?;
        self.person.preferences.speed = game.speed;
        self.stop_at(Time(game.now))?;
        self.run.set_progress(game.progress);
        Ok(())
    }
}
