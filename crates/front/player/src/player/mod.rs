//! The player: one tick after another.
//!
//! It only passes things between its parts. `actions` does so for the user's controls, `starting`
//! for a new run, `visiting` for a run that the person's own waits for, `keeping` for the storage,
//! `debugging` for the panels, and `remote` and `handover` for a host's own needs.

mod actions;
mod debugging;
mod handover;
mod keeping;
mod remote;
mod starting;
mod visiting;

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use pacboard_debugger::{Debugger, Script, ScriptResult};
use pacboard_launch::Launch;
use pacboard_machine::Time;
use pacboard_session::{Host, Session};
use pacboard_view::Overlays;

use crate::bindings::Action;
use crate::error::Error;
use crate::input::{Event, Input};
use crate::output::{Frontend, Output};
use crate::pace::{Count, FULL_SPEED};
use crate::person::{Person, Preferences};
use crate::program::{Notebook, Program};
use crate::run::{Help, Play, Ruling, Run};
use crate::screen::Screen;
use crate::storage::{Records, Storage};
use visiting::Waiting;

const FAST_FORWARD_FRAMES: usize = 8;
const WATCHDOG_LOOP: &str =
    "The watchdog keeps resetting the board. If this is a dump, one of its chips may be bad";

/// How to start playing.
#[derive(Default)]
pub struct Start {
    /// The keys and preferences.
    pub preferences: Preferences,
    /// The window's size, if it is not to follow from the scale.
    pub size: Option<(usize, usize)>,
    /// The user has not asked for that size, so the host may open a smaller window on a small screen.
    pub may_shrink: bool,
    /// The overlays that are on at first.
    pub overlays: Overlays,
    /// The frame at which to stop.
    pub last_frame: Option<u64>,
    /// With one, even an empty one, it starts stopped in the debugger, which carries it out.
    pub script: Option<Script>,
    /// An editor drives the debugger, between ticks. The panels then stay shut.
    pub is_in_editor: bool,
    /// Whether the debugger's panels can use a layout that was kept, if the host has panels.
    pub accepts_layout: Option<fn(&str) -> bool>,
    /// Where the menu starts to look for games, if the host has folders.
    pub home: Option<PathBuf>,
    /// The host is a page. It has no window of ours to fill or close, and shows the messages itself.
    pub is_embedded: bool,
}

impl Start {
    /// The size that the window has at first.
    pub fn window_size(&self, session: &Session) -> (usize, usize) {
        let Preferences { scale, rotation, .. } = self.preferences;
        let upright = self.overlays.size_for(session.machine().picture(), scale);
        self.size.unwrap_or(rotation.turn_size(upright))
    }
}

/// What is left when play has ended.
pub struct Finished<F> {
    /// The debugger, which has the session of the person's own run.
    pub debugger: Debugger,
    /// The frontend.
    pub frontend: F,
    /// What became of [`Start::script`].
    pub script: ScriptResult,
}

/// Plays a session in real time.
pub struct Player<F> {
    person: Person,
    program: Program,
    run: Run,
    /// The person's own program and run, during a visit.
    waiting: Option<Waiting>,
    input: Input,
    output: Output<F>,

    /// The commands to start with. Each waits for the one before to stop.
    script: Script,
    last_frame: Option<u64>,
    home: Option<PathBuf>,
    is_in_editor: bool,
    is_quitting: bool,
    saved_at: Duration,
}

impl<F: Frontend> Player<F> {
    /// A player of what `launch` has loaded into `debugger`. It starts to run at its first tick.
    pub fn new(
        launch: Launch,
        debugger: Debugger,
        start: Start,
        frontend: F,
        storage: Rc<dyn Storage>,
    ) -> Self {
        let is_in_editor = start.is_in_editor;
        let mut output = Output::new(frontend);
        output.screen.window_size = start.window_size(debugger.session());
        output.screen.is_embedded = start.is_embedded;
        let Start { preferences, overlays, last_frame, script, accepts_layout, home, .. } = start;
        let rom_folders = [&launch.options().chips.rom_path[..], &preferences.rom_path].concat();
        let is_debugging = script.is_some();
        let records = || Records::new(storage.clone());
        let mut player = Self {
            person: Person { preferences, overlays, slot: 1, rom_folders, records: records() },
            program: Program::new(&launch, Notebook::new(accepts_layout), records()),
            run: Run::new(launch, debugger),
            waiting: None,
            input: Input::default(),
            output,
            script: script.unwrap_or_else(|| Script::of_commands(Vec::new())),
            last_frame,
            home,
            is_in_editor,
            is_quitting: false,
            saved_at: Duration::ZERO,
        };
        player.run.is_debugging = is_in_editor;
        player.begin_program(None);
        if is_debugging {
            player.open_debugger();
        }
        player
    }

    /// Takes what the user did, and runs whatever is due by `now`. Any steady clock will do.
    pub fn tick(&mut self, events: &[Event], now: Duration) {
        self.output.pace.set_time(now);
        self.output.screen.set_time(self.now());
        self.output.sound.clear();
        self.handle(events);
        self.reload_if_rebuilt();
        while !self.is_over() && self.output.pace.take_beat() {
            self.beat();
        }
        self.serve_debugger();
        self.save_records_if_due();
        self.tell_notes();
    }

    /// Draws what the window should show. A host may skip this when it is short of time.
    pub fn draw(&mut self) -> &Screen {
        let status = self.status();
        self.output.screen.draw(&self.person, &self.run, status.as_deref());
        &self.output.screen
    }

    /// The sound of the latest tick: an entry for each [`FRAME`](crate::FRAME) of real time that
    /// it covered, at the machine's sample rate. `None` is silence.
    pub fn sound(&self) -> &[Option<Vec<i16>>] {
        &self.output.sound
    }

    /// The window's title.
    pub fn title(&self) -> String {
        let remark = if self.output.is_recording_clip { " (recording)" } else { "" };
        format!("pacboard - {}{remark}", self.run.launch.title())
    }

    /// The message that the window shows.
    pub fn status(&self) -> Option<String> {
        let text = match self.output.screen.message() {
            Some(message) => message,
            None if self.output.screen.is_covered() => return None,
            None if self.input.is_holding(Action::Rewind) => "<< Rewinding",
            None if self.input.is_holding(Action::FastForward) => ">> Fast-forward",
            None if self.is_paused() && !self.run.is_stopped() => "Paused",
            None if self.output.resets.are_looping(self.run.frame()) => WATCHDOG_LOOP,
            None => return None,
        };
        Some(text.into())
    }

    /// Shows a problem in the window, and passes it to the frontend.
    pub fn warn(&mut self, text: &str) {
        self.output.warn(text);
    }

    /// When the next tick is wanted, by the host's clock.
    pub fn next_tick(&self) -> Duration {
        let pace = &self.output.pace;
        // A search in the debugger does a slice in each tick, and should not wait between them.
        let wanted = if self.run.is_searching() { pace.now } else { pace.next_beat() };
        pace.started.unwrap_or_default() + wanted
    }

    /// Whether the user has quit, or the run has reached its end.
    pub fn is_over(&self) -> bool {
        let is_at_end = self.last_frame.is_some_and(|last| self.run.frame() >= last);
        self.is_quitting || is_at_end || self.output.interrupted() || self.debugger().is_finished()
    }

    /// Whether the machine is stopped, by the pause key or in the debugger.
    pub fn is_paused(&self) -> bool {
        self.run.is_paused()
    }

    /// Keeps what is to be kept, and completes any clip.
    pub fn finish(mut self) -> Finished<F> {
        self.output.stop_clip();
        self.come_back();
        self.save_records();
        self.tell_notes();
        let mut notes = Vec::from_iter(self.note_on_patches());
        let Output { mut frontend, screen, .. } = self.output;
        if self.person.overlays.fps {
            notes.push(screen.meter.count.rate_since(Count::default()));
            notes.extend(screen.view.speed_summary());
        }
        for note in notes {
            frontend.note(&note);
        }
        let debugger = self.run.debugger;
        Finished { script: self.script.result(&debugger), debugger, frontend }
    }

    /// The frontend.
    pub fn frontend(&mut self) -> &mut F {
        &mut self.output.frontend
    }

    /// The preferences in force, with what the keys and the menu have changed.
    pub fn preferences(&self) -> &Preferences {
        &self.person.preferences
    }

    /// The speed in force, in percent. The trainer sets it, unless the user has.
    pub fn speed(&self) -> u32 {
        let chosen = self.person.preferences.speed;
        self.run.trainer.as_ref().map_or(chosen, |trainer| trainer.speed(chosen))
    }

    /// Whether the menu is open.
    pub fn is_in_menu(&self) -> bool {
        self.output.screen.menu.is_some()
    }

    /// The overlays that are on.
    pub fn overlays(&self) -> Overlays {
        self.person.overlays
    }

    fn now(&self) -> Duration {
        self.output.pace.now
    }

    /// Does something that may fail. A failure is shown, and play goes on.
    fn attempt(&mut self, job: impl FnOnce(&mut Self) -> Result<(), Error>) {
        let outcome = job(self);
        self.output.report(outcome);
    }

    /// Does one frame's worth of real time.
    fn beat(&mut self) {
        let speed = self.speed();
        let frames = self.output.pace.take_frames(speed);
        let is_fast = self.input.is_holding(Action::FastForward);
        if self.input.is_holding(Action::Rewind) {
            self.run.rewind();
        } else if !self.output.screen.is_covered() && !self.run.is_searching() {
            for _ in 0..if is_fast { FAST_FORWARD_FRAMES.max(frames) } else { frames } {
                self.play_frame();
            }
        }
        let sound = self.output.pace.take_sound(speed).filter(|_| !is_fast);
        self.output.sound.push(sound.and_then(|sound| self.person.at_volume(sound)));
        if self.output.is_recording_clip {
            let status = self.status();
            self.output.add_to_clip(&self.person, &self.run, status.as_deref());
        }
    }

    fn play_frame(&mut self) {
        if self.is_paused() || self.is_over() {
            return;
        }
        let (stick, speed, now) = (self.person.preferences.stick, self.speed(), self.now());
        let session = self.run.debugger.session_mut();
        let buttons = self.input.presses.next_frame(&session.machine().inputs(), stick);
        match self.run.trainer.as_mut().map(|trainer| trainer.before_frame(session, buttons, now)) {
            None | Some(Ruling::Play) => {}
            Some(Ruling::Wait) => return,
            Some(Ruling::Rewound) => return self.run.take_over(),
            Some(Ruling::StartAgain) => return self.attempt(Self::follow_pattern),
            Some(Ruling::Lost) => {
                self.run.trainer = None;
                self.output.screen.say("This is another game, so the trainer has stopped");
            }
        }
        self.run.hold(buttons);
        self.run.is_on_show = false;
        if let Some(score) = &self.program.high_score {
            self.run.referee.before_frame(&self.run.debugger, score);
        }
        let resets = self.output.resets.count;
        self.run_to_frame_end();

        let Run { debugger, trainer, referee, is_replay, .. } = &mut self.run;
        if let Some(words) = trainer.as_mut().and_then(|it| it.after_frame(debugger.session(), now))
        {
            *trainer = None;
            self.output.screen.say(&words);
        }
        let Some(score) = &mut self.program.high_score else { return };
        let play = Play {
            help: (speed < FULL_SPEED)
                .then_some(Help::SlowMotion)
                .or((!debugger.is_running()).then_some(Help::Stepping)),
            is_replay: *is_replay,
            was_reset: self.output.resets.count != resets,
        };
        if let Some(verdict) = referee.after_frame(debugger, score, play) {
            self.announce(verdict);
        }
    }

    /// Something may stop it first.
    fn run_to_frame_end(&mut self) {
        let end = Time::of_frame(self.run.frame() + 1);
        if let Err(error) = self.run.debugger.run(end, &mut self.output) {
            self.run.debugger.pause();
            let text = match self.script.is_under_way() {
                true => self.script.fail_under_way(error).to_string(),
                false => error.to_string(),
            };
            self.output.print(&text);
            self.warn(&text);
        }
    }
}
