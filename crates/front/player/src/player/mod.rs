//! The player: one tick after another.

mod actions;
mod choices;
mod debugging;
mod drawing;
mod input;
mod notices;
mod program;
mod remote;
mod trainer;

use std::collections::BTreeMap;
use std::time::Duration;

use pacboard_debugger::Debugger;
use pacboard_launch::Launch;
use pacboard_machine::{Buttons, Time};
use pacboard_session::Host;
use pacboard_view::Overlays;

use crate::controls::Controls;
use crate::high_scores::HighScores;
use crate::menu::Menu;
use crate::pace::{Count, FULL_SPEED, Meter};
use crate::storage::Records;
use crate::{Event, Finished, Frontend, PadButton, Preferences, Start, Storage};
use debugging::DebuggerPane;
use input::Held;
use notices::NoticeFanOut;
use trainer::Trainer;

const FAST_FORWARD_FRAMES: usize = 8;
const REWIND_FRAMES: u64 = 2;
/// A new high score and the debugger's notebook are written no more often than this.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// Plays a session in real time. The debugger runs it, and is paused when the game is.
pub struct Player<F> {
    debugger: Debugger,
    /// The frontend, and all else that hears the session's notices.
    host: NoticeFanOut<F>,
    records: Records,
    preferences: Preferences,
    launch: Option<Launch>,
    program_key: String,
    high_scores: Option<HighScores>,
    pane: DebuggerPane,
    menu: Option<Menu>,
    trainer: Option<Trainer>,

    held: Vec<Held>,
    /// The directions that each pad's stick presses.
    sticks: BTreeMap<usize, Vec<PadButton>>,
    controls: Controls,
    /// What the controls last held. An inputs file plays on undisturbed until that changes.
    last_buttons: Option<Buttons>,

    /// The time of the first tick, and the time since then.
    started: Option<Duration>,
    now: Duration,
    saved_at: Duration,
    last_frame: Option<u64>,
    paused_by_focus: bool,
    is_quitting: bool,
    slot: usize,
    /// The sound of each beat of the latest tick.
    sound: Vec<Option<Vec<i16>>>,

    /// The window's size.
    size: (usize, usize),
    message: Option<drawing::Message>,
    shows_keys: bool,
    is_recording_clip: bool,
    /// Something besides the machine has changed since the last drawing.
    needs_drawing: bool,
    frames_drawn: u64,
    meter: Meter,
}

impl<F: Frontend> Player<F> {
    /// A player that starts to run at its first tick.
    pub fn new(debugger: Debugger, start: Start, frontend: F, storage: Box<dyn Storage>) -> Self {
        let size = start.window_size(debugger.session());
        let Start { preferences, overlays, .. } = start;
        let mut player = Self {
            debugger,
            host: NoticeFanOut::new(frontend, overlays),
            records: Records::new(storage),
            launch: start.launch,
            program_key: start.program_key,
            high_scores: None,
            pane: DebuggerPane::new(start.commands, start.accepts_layout),
            menu: None,
            trainer: None,
            held: Vec::new(),
            sticks: BTreeMap::new(),
            controls: Controls::new(preferences.stick),
            last_buttons: Some(Buttons::NONE),
            started: None,
            now: Duration::ZERO,
            saved_at: Duration::ZERO,
            last_frame: start.last_frame,
            paused_by_focus: false,
            is_quitting: false,
            slot: 1,
            sound: Vec::new(),
            size,
            message: None,
            shows_keys: false,
            is_recording_clip: false,
            needs_drawing: true,
            frames_drawn: 0,
            meter: Meter::new(),
            preferences,
        };
        player.debugger.set_attached(false);
        player.debugger.resume();
        player.begin_program();
        if start.debug {
            player.open_debugger();
        }
        player
    }

    /// Takes what the user did, and runs whatever is due by `now`. Any steady clock will do.
    pub fn tick(&mut self, events: &[Event], now: Duration) {
        self.now = now.saturating_sub(*self.started.get_or_insert(now));
        self.sound.clear();
        self.expire_message();
        for event in events {
            self.handle(event);
        }
        self.repeat_in_menu();
        self.reload_if_rebuilt();
        while !self.is_over() && self.host.pace.take_beat(self.now) {
            self.beat();
        }
        self.serve_debugger();
        if self.now >= self.saved_at + SAVE_INTERVAL {
            self.save_records();
        }
        for note in std::mem::take(&mut self.records.notes) {
            self.warn(&note);
        }
    }

    /// The sound of the latest tick: an entry for each [`FRAME`](crate::FRAME) of real time that
    /// it covered, at the machine's sample rate. `None` is silence.
    pub fn sound(&self) -> &[Option<Vec<i16>>] {
        &self.sound
    }

    /// When the next tick is wanted, by the host's clock.
    pub fn next_tick(&self) -> Duration {
        // A search in the debugger does a slice in each tick, and should not wait between them.
        let wanted = if self.is_searching() { self.now } else { self.host.pace.next_beat() };
        self.started.unwrap_or_default() + wanted
    }

    /// Whether the user has quit, or the run has reached its end.
    pub fn is_over(&self) -> bool {
        let is_at_end = self.last_frame.is_some_and(|last| self.frame() >= last);
        self.is_quitting || is_at_end || self.host.interrupted() || self.debugger.is_finished()
    }

    /// Whether the machine is stopped, by the pause key or in the debugger.
    pub fn is_paused(&self) -> bool {
        !self.debugger.is_running()
    }

    /// Keeps what is to be kept, and completes any clip.
    pub fn finish(mut self) -> Finished<F> {
        self.stop_clip();
        self.save_records();
        let mut notes = std::mem::take(&mut self.records.notes);
        let view = &self.host.screen.view;
        if view.overlays.fps {
            notes.push(self.count().rate_since(Count::default()));
            notes.extend(view.speed_summary());
        }
        for note in notes {
            self.host.frontend.note(&note);
        }
        let script = self.script_result();
        Finished { debugger: self.debugger, frontend: self.host.frontend, script }
    }

    /// The debugger, which has the session.
    pub fn debugger(&self) -> &Debugger {
        &self.debugger
    }

    /// The frontend.
    pub fn frontend(&mut self) -> &mut F {
        &mut self.host.frontend
    }

    /// The preferences in force, with what the keys and the menu have changed.
    pub fn preferences(&self) -> &Preferences {
        &self.preferences
    }

    /// The overlays that are on.
    pub fn overlays(&self) -> Overlays {
        self.host.screen.view.overlays
    }

    /// The size of the window, as far as the player knows.
    pub fn size(&self) -> (usize, usize) {
        self.size
    }

    fn frame(&self) -> u64 {
        self.debugger.session().machine().frame()
    }

    fn cabinet(&self) -> pacboard_machine::Controls {
        self.debugger.session().machine().inputs().controls
    }

    fn count(&self) -> Count {
        Count { time: self.now, drawn: self.frames_drawn, emulated: self.host.frames }
    }

    /// Does one frame's worth of real time.
    fn beat(&mut self) {
        let speed = self.preferences.speed;
        let frames = self.host.pace.take_frames(speed);
        let is_fast = self.is_fast_forwarding();
        if self.is_rewinding() {
            self.rewind();
        } else if self.menu.is_none() && !self.is_searching() {
            for _ in 0..if is_fast { FAST_FORWARD_FRAMES.max(frames) } else { frames } {
                self.run_frame();
            }
        }
        let sound = self.host.pace.take_sound(speed).filter(|_| !is_fast && !self.preferences.mute);
        let sound = sound.map(|sound| self.at_volume(sound));
        self.add_to_clip(sound.as_deref());
        self.sound.push(sound);
    }

    fn at_volume(&self, mut sound: Vec<i16>) -> Vec<i16> {
        let volume = i32::from(self.preferences.volume);
        if volume < 100 {
            for sample in &mut sound {
                *sample = (i32::from(*sample) * volume / 100) as i16;
            }
        }
        sound
    }

    fn run_frame(&mut self) {
        if self.is_paused() || self.is_over() {
            return;
        }
        let buttons = self.controls.next_frame(&self.debugger.session().machine().inputs());
        if !self.trainer_lets_play(buttons) {
            return;
        }
        if self.last_buttons.replace(buttons) != Some(buttons) {
            self.debugger.session_mut().hold(buttons);
        }
        let resets = self.host.resets.count;
        self.run_debugger();
        self.check_training();
        if let Some(scores) = &mut self.high_scores {
            scores.was_slowed |= self.preferences.speed < FULL_SPEED;
            if self.host.resets.count != resets {
                scores.after_reset();
            }
            if scores.follow(self.debugger.session()) {
                scores.restore(self.debugger.session_mut());
            }
        }
    }

    /// Runs to the end of this frame, unless something stops it first.
    fn run_debugger(&mut self) {
        if let Err(error) = self.debugger.run(Time::of_frame(self.frame() + 1), &mut self.host) {
            self.debugger.pause();
            self.warn(&error.to_string());
        }
    }

    fn rewind(&mut self) {
        let earlier = Time::of_frame(self.frame().saturating_sub(REWIND_FRAMES));
        self.debugger.session_mut().go_back_to(earlier);
    }

    /// Plays on from here with the controls, whatever happened next before.
    fn take_over(&mut self) {
        self.debugger.session_mut().forget_future();
        self.last_buttons = None;
    }

    fn save_records(&mut self) {
        self.saved_at = self.now;
        self.attempt(|player| match &mut player.high_scores {
            Some(scores) => scores.save(&mut player.records),
            None => Ok(()),
        });
        self.attempt(Self::save_notebook);
    }

    /// Does something that may fail. A failure is shown, and play goes on.
    fn attempt(&mut self, job: impl FnOnce(&mut Self) -> anyhow::Result<()>) {
        if let Err(error) = job(self) {
            self.warn(&format!("{error:#}"));
        }
    }
}
