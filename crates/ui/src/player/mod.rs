//! The loop that plays a session in real time.

mod actions;
mod debugging;

use std::time::{Duration, Instant};

use pacboard_debugger::Debugger;
use pacboard_machine::{Buttons, CPU_HZ, FRAME_TSTATES, Time};
use pacboard_session::{Host, Notice, Session, Transcript};
use pacboard_view::View;

use crate::audio::Speaker;
use crate::controls::Controls;
use crate::keys::{ACTIONS, Action};
use crate::window::Window;
use crate::{Options, Shell};
use debugging::Desk;

const FRAME: Duration = Duration::from_nanos(FRAME_TSTATES * 1_000_000_000 / CPU_HZ);
/// Time lost beyond this, as when the computer sleeps, is not made up.
const GREATEST_LAG: Duration = Duration::from_millis(100);
const FAST_FORWARD_FRAMES: usize = 8;
const MESSAGE_TIME: Duration = Duration::from_secs(3);

/// Passes a session's notices on to everything that shows them.
struct Relay<'a> {
    shell: &'a mut dyn Shell,
    view: View,
    frames: u64,
    transcript: Transcript,
    /// Text for the debugger's console, while that is open.
    console: Option<String>,
}

impl Host for Relay<'_> {
    fn notice(&mut self, notice: &Notice, session: &Session) {
        self.shell.notice(notice, session);
        match (notice, &mut self.console) {
            (Notice::Frame, _) => {
                self.frames += 1;
                self.view.follow(session);
            }
            (Notice::Console(byte), Some(console)) => *console += &self.transcript.text(*byte),
            (Notice::Lint(finding), Some(console)) => {
                *console += &(finding.describe(session.symbols()) + "\n")
            }
            (Notice::Watchdog(reset), Some(console)) => {
                *console += &format!("Watchdog reset at frame {}\n", reset.frame)
            }
            _ => {}
        }
    }

    fn interrupted(&self) -> bool {
        self.shell.interrupted()
    }
}

pub(crate) struct Player<'a> {
    debugger: &'a mut Debugger,
    options: Options,
    relay: Relay<'a>,
    window: Window,
    speaker: Option<Speaker>,
    desk: Desk,
    controls: Controls,
    /// What the keys last held. An inputs file plays on undisturbed until that changes.
    live: Option<Buttons>,
    paused: bool,
    advancing: bool,
    fast: bool,
    rewinding: bool,
    showing_keys: bool,
    quitting: bool,
    slot: u8,
    message: Option<(String, Instant)>,
    meter: Meter,
}

impl<'a> Player<'a> {
    pub(crate) fn open(
        debugger: &'a mut Debugger,
        options: Options,
        shell: &'a mut dyn Shell,
    ) -> anyhow::Result<Self> {
        let window =
            Window::open(options.size.unwrap_or(options.overlays.size_at(options.settings.scale)))?;
        let speaker = Speaker::open(options.settings.volume);
        let speaker = speaker
            .inspect_err(|error| shell.note(&format!("{error}; playing without sound")))
            .ok();
        let view = View::new(options.overlays, debugger.session());
        let mut player = Self {
            debugger,
            relay: Relay {
                shell,
                view,
                frames: 0,
                transcript: Transcript::default(),
                console: None,
            },
            window,
            speaker,
            desk: Desk::default(),
            controls: Controls::new(options.settings.stick),
            live: Some(Buttons::NONE),
            paused: false,
            advancing: false,
            fast: false,
            rewinding: false,
            showing_keys: false,
            quitting: false,
            slot: 1,
            message: None,
            meter: Meter::default(),
            options,
        };
        if player.options.debug {
            player.open_debugger()?;
        } else {
            let key = |action| {
                player.options.settings.key_names(action).into_iter().next().unwrap_or_default()
            };
            let (coin, start) = (
                Action::Press(pacboard_machine::Button::Coin1),
                Action::Press(pacboard_machine::Button::Start1),
            );
            player.say(&format!(
                "{} coin   {} start   {} all keys",
                key(coin),
                key(start),
                key(Action::Help)
            ));
        }
        Ok(player)
    }

    pub(crate) fn play(mut self) -> anyhow::Result<()> {
        let started = Instant::now();
        let outcome = self.keep_time();
        self.close_debugger();
        if self.relay.view.overlays.fps {
            let rate = Meter::line(self.meter.drawn, self.relay.frames, started.elapsed());
            let feeder = self.speaker.as_ref().map(|speaker| &speaker.feeder);
            let sound = feeder.map(|feeder| {
                format!(
                    "; sound queued for {:.0} ms, {} underruns",
                    1e3 * feeder.latency_seconds(),
                    feeder.underruns()
                )
            });
            self.relay.shell.note(&(rate + &sound.unwrap_or_default()));
            self.relay
                .view
                .speed_summary()
                .iter()
                .for_each(|summary| self.relay.shell.note(summary));
        }
        outcome
    }

    fn keep_time(&mut self) -> anyhow::Result<()> {
        let mut due = Instant::now();
        while self.window.is_open() && !self.is_over() {
            for (key, down) in self.window.poll() {
                if let Some(&(_, action)) =
                    self.options.settings.keys.iter().find(|binding| binding.0 == key)
                {
                    self.act(action, down);
                }
            }
            if self.relay.shell.reload(self.debugger) {
                self.relay.view = View::new(self.relay.view.overlays, self.debugger.session());
                self.say("Reloaded");
            }
            let frames = self.relay.frames;
            self.run();
            self.feed_speaker(self.relay.frames == frames + 1);
            self.update_debugger()?;

            due += FRAME;
            // When behind, catching up matters more than showing each frame.
            if Instant::now() < due || self.meter.drawn_at.elapsed() > GREATEST_LAG {
                self.draw()?;
            }
            due = due.max(Instant::now() - GREATEST_LAG);
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
        }
        Ok(())
    }

    fn frame(&self) -> u64 {
        self.debugger.session().machine().frame()
    }

    fn is_over(&self) -> bool {
        let is_last = self.options.last_frame.is_some_and(|last| self.frame() >= last);
        self.quitting || is_last || self.relay.interrupted() || self.debugger.is_finished()
    }

    fn is_stopped(&self) -> bool {
        if self.desk.is_open() { !self.debugger.is_running() } else { self.paused }
    }

    /// Does one tick's worth of running.
    fn run(&mut self) {
        if self.rewinding {
            let earlier = Time::of_frame(self.frame().saturating_sub(2));
            self.debugger.session_mut().go_back_to(earlier);
            return;
        }
        for _ in 0..if self.fast { FAST_FORWARD_FRAMES } else { 1 } {
            if self.is_over() || self.is_stopped() && !std::mem::take(&mut self.advancing) {
                return;
            }
            let buttons =
                self.controls.next_frame(self.debugger.session().machine().inputs().cocktail);
            if self.live.replace(buttons) != Some(buttons) {
                self.debugger.session_mut().hold(buttons);
            }
            let next_frame = Time::of_frame(self.frame() + 1);
            if !self.desk.is_open() {
                self.debugger.session_mut().run_until(next_frame, &mut self.relay);
            } else if let Err(error) = self.debugger.run(next_frame, &mut self.relay) {
                self.debugger.pause();
                self.complain(&error.into());
            }
        }
    }

    fn feed_speaker(&mut self, has_sound: bool) {
        if let Some(speaker) = self.speaker.take_if(|speaker| speaker.feeder.is_stalled()) {
            speaker.abandon();
            self.relay.shell.note("the audio device has gone; playing on without sound");
        }
        let is_heard = has_sound && !self.options.settings.mute;
        if let Some(speaker) = &mut self.speaker {
            speaker.feeder.feed(is_heard.then(|| self.debugger.session().machine().sound()));
        }
    }

    fn draw(&mut self) -> anyhow::Result<()> {
        self.message.take_if(|(_, since)| since.elapsed() > MESSAGE_TIME);
        let status = match &self.message {
            Some((message, _)) => Some(message.as_str()),
            None if self.rewinding => Some("<< Rewinding"),
            None if self.fast => Some(">> Fast-forward"),
            None => (self.paused && !self.desk.is_open()).then_some("Paused"),
        };
        let session = self.debugger.session();
        let rate = self.meter.count(self.relay.frames);
        let canvas =
            self.relay.view.draw(session, session.machine().picture(), self.window.size(), rate);
        if self.showing_keys {
            canvas.show_table(&ACTIONS.map(|(_, action, _, help)| {
                (self.options.settings.key_names(action).join(" "), help)
            }));
        } else if let Some(status) = status {
            canvas.show_message(status);
        }
        self.window.show(canvas)
    }

    fn say(&mut self, text: &str) {
        self.message = Some((text.into(), Instant::now()));
    }

    fn complain(&mut self, error: &anyhow::Error) {
        self.relay.shell.note(&format!("{error:#}"));
        self.say("That failed: see the terminal");
    }
}

/// Counts frames that are drawn and emulated, a second at a time.
struct Meter {
    drawn: u64,
    drawn_at: Instant,
    /// When this second began, and both counts then.
    since: (Instant, u64, u64),
    text: String,
}

impl Default for Meter {
    fn default() -> Self {
        Self {
            drawn: 0,
            drawn_at: Instant::now(),
            since: (Instant::now(), 0, 0),
            text: "measuring".into(),
        }
    }
}

impl Meter {
    fn count(&mut self, emulated: u64) -> &str {
        (self.drawn, self.drawn_at) = (self.drawn + 1, Instant::now());
        let elapsed = self.drawn_at - self.since.0;
        if elapsed.as_secs() > 0 {
            self.text = Self::line(self.drawn - self.since.1, emulated - self.since.2, elapsed);
            self.since = (self.drawn_at, self.drawn, emulated);
        }
        &self.text
    }

    fn line(drawn: u64, emulated: u64, time: Duration) -> String {
        let seconds = time.as_secs_f64();
        format!(
            "{:.1} fps, speed {:.1}%",
            drawn as f64 / seconds,
            100.0 * emulated as f64 * FRAME.as_secs_f64() / seconds
        )
    }
}
