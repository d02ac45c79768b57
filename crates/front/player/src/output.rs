//! Where a run's frames, sound and words go: the screen, the debugger's console and the frontend.

use pacboard_debugger::Line;
use pacboard_session::{Host, Notice, Session, Transcript};
use pacboard_view::{Canvas, Overlays};

use crate::error::{Error, HostError};
use crate::pace::Pace;
use crate::person::{ClipFormat, Person};
use crate::run::Run;
use crate::screen::Screen;

/// A line that the program never ends is shown once it is this long.
const LONGEST_LINE: usize = 200;
const RECORDING: &str = "Recording a clip. The same key stops it";

/// What a player needs of the outside world. It hears the session's notices too.
pub trait Frontend: Host {
    /// Tells the user something outside the window, as on a terminal.
    fn note(&mut self, text: &str);

    /// Hears what a script's command has said. The debugger's console shows it too.
    fn script_said(&mut self, _line: &Line) {}

    /// Keeps a screenshot: rows of `width` pixels, three bytes each.
    fn save_screenshot(&mut self, width: usize, rgb: &[u8]) -> Result<(), HostError>;

    /// Starts a clip whose pictures have this size.
    fn start_clip(&mut self, _format: ClipFormat, _size: (usize, usize)) -> Result<(), HostError> {
        Err("clips cannot be recorded here".into())
    }

    /// Adds one [`FRAME`](crate::FRAME) of real time to the clip. Returns false if it cannot go on.
    fn add_to_clip(&mut self, _canvas: &Canvas, _sound: Option<&[i16]>) -> bool {
        false
    }

    /// Completes the clip.
    fn finish_clip(&mut self) -> Result<(), HostError> {
        Ok(())
    }

    /// The user has switched an overlay on or off.
    fn overlays_changed(&mut self, _overlays: Overlays) {}

    /// The run has started again from power-on, perhaps with another program.
    fn restarted(&mut self, _session: &Session) {}
}

/// The watchdog's resets in this run.
#[derive(Default)]
pub(crate) struct Resets {
    pub(crate) count: u64,
    latest_frame: u64,
}

impl Resets {
    /// Whether the board is caught in a loop of resets at `frame`.
    pub(crate) fn are_looping(&self, frame: u64) -> bool {
        const ENOUGH: u64 = 3;
        const RECENT_FRAMES: u64 = 600;
        let recent = self.latest_frame..self.latest_frame + RECENT_FRAMES;
        self.count >= ENOUGH && recent.contains(&frame)
    }
}

pub(crate) struct Output<F> {
    pub(crate) frontend: F,
    pub(crate) screen: Screen,
    pub(crate) pace: Pace,
    /// The sound of each beat of the latest tick.
    pub(crate) sound: Vec<Option<Vec<i16>>>,
    pub(crate) resets: Resets,
    /// Text for the debugger's console, while that is open.
    pub(crate) console: Option<String>,
    transcript: Transcript,
    pub(crate) is_recording_clip: bool,
    /// The failures that come again at each try, and have been shown.
    reported: Vec<String>,
}

impl<F: Frontend> Output<F> {
    pub(crate) fn new(frontend: F) -> Self {
        Self {
            frontend,
            screen: Screen::default(),
            pace: Pace::default(),
            sound: Vec::new(),
            resets: Resets::default(),
            console: None,
            transcript: Transcript::default(),
            is_recording_clip: false,
            reported: Vec::new(),
        }
    }

    /// Shows a problem in the window, and passes it to the frontend.
    pub(crate) fn warn(&mut self, text: &str) {
        self.frontend.note(text);
        self.screen.warn(text);
    }

    /// A failure is shown, and play goes on.
    pub(crate) fn report(&mut self, outcome: Result<(), Error>) {
        if let Err(error) = outcome {
            self.warn(&error.to_string());
        }
    }

    /// For what is tried again and again: each failure is shown the first time.
    pub(crate) fn report_once(&mut self, outcome: Result<(), Error>) {
        let failure = outcome.err().map(|error| error.to_string());
        if let Some(text) = failure.filter(|text| !self.reported.contains(text)) {
            self.warn(&text);
            self.reported.push(text);
        }
    }

    /// Adds a line to the debugger's console.
    pub(crate) fn print(&mut self, line: &str) {
        if let Some(console) = &mut self.console {
            console.push_str(line);
            console.push('\n');
        }
    }

    /// The console's new text. A line that has not ended waits, unless the program `is_paused`.
    pub(crate) fn take_console_text(&mut self, is_paused: bool) -> String {
        let Some(console) = &mut self.console else { return String::new() };
        let whole_lines = console.rfind('\n').map_or(0, |at| at + 1);
        let is_all_due = is_paused || console.len() - whole_lines > LONGEST_LINE;
        console.drain(..if is_all_due { console.len() } else { whole_lines }).collect()
    }

    /// The board's own pixels; or, with anything drawn over them, what the window shows.
    pub(crate) fn screenshot(&mut self, person: &Person, run: &Run) -> Result<(), Error> {
        if person.overlays.any() || self.screen.menu.is_some() || run.trainer.is_some() {
            let canvas = self.screen.compose(person, run, None);
            self.frontend.save_screenshot(canvas.width(), &canvas.to_rgb())?;
        } else {
            let picture = run.session().machine().picture();
            let (width, _) = picture.size();
            self.frontend.save_screenshot(width, &picture.to_rgb())?;
        }
        self.screen.say("Screenshot saved");
        Ok(())
    }

    pub(crate) fn start_clip(&mut self, person: &Person) -> Result<(), Error> {
        let size = self.screen.upright_size(person);
        self.frontend.start_clip(person.preferences.clip_format, size)?;
        self.is_recording_clip = true;
        self.screen.say(RECORDING);
        Ok(())
    }

    /// Adds the latest beat to the clip.
    pub(crate) fn add_to_clip(&mut self, person: &Person, run: &Run, status: Option<&str>) {
        self.screen.has_news = true;
        let canvas = self.screen.compose(person, run, status.filter(|&text| text != RECORDING));
        if !self.frontend.add_to_clip(canvas, self.sound.last().and_then(Option::as_deref)) {
            self.stop_clip();
        }
    }

    pub(crate) fn stop_clip(&mut self) {
        if std::mem::take(&mut self.is_recording_clip) {
            match self.frontend.finish_clip() {
                Ok(()) => self.screen.say("Clip saved"),
                Err(error) => self.warn(&error.to_string()),
            }
        }
    }
}

impl<F: Frontend> Host for Output<F> {
    fn notice(&mut self, notice: &Notice, session: &Session) {
        self.frontend.notice(notice, session);
        match notice {
            Notice::Frame => {
                self.screen.meter.count.emulated += 1;
                self.screen.view.follow(session);
                self.pace.add_sound(session.machine().sound());
            }
            Notice::Console(byte) => {
                if let Some(console) = &mut self.console {
                    console.push_str(&self.transcript.text(*byte));
                }
            }
            Notice::Watchdog(reset) => {
                self.resets = Resets { count: self.resets.count + 1, latest_frame: reset.frame };
            }
            _ => {}
        }
        if self.console.is_some()
            && let Some(line) = notice.describe(session.symbols())
        {
            self.print(&line);
        }
    }

    fn interrupted(&self) -> bool {
        self.frontend.interrupted()
    }
}
