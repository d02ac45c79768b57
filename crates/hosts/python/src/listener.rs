//! Hearing what happens during a run, and saying when Python should have a turn.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use pacboard_ghosts::Decision;
use pacboard_machine::{Machine, Resampler, Time};
use pacboard_session::{Host, Notice, Session, Transcript};

/// The rate of the command's WAV files.
pub(crate) const SOUND_HZ: u32 = 48_000;
/// Python has a turn this often at least, in which it notices Ctrl-C.
const SLICE: Duration = Duration::from_millis(20);
const CONSOLE_BYTES_KEPT: usize = 64 << 10;
/// A program that never kicks the watchdog is reset four times a second.
const RESETS_REPORTED: u64 = 3;

/// What lasts from one turn to the next.
#[derive(Default)]
pub(crate) struct Listener {
    pub(crate) wants_frames: bool,
    pub(crate) wants_decisions: bool,
    pub(crate) printed: Printed,
    pub(crate) recorder: Recorder,
    resets: u64,
}

/// What the program has said through its console, each with its time.
#[derive(Clone, Default)]
pub(crate) struct Printed {
    bytes: VecDeque<(Time, u8)>,
    verdict: Option<(Time, bool)>,
}

impl Printed {
    /// As if all of it had been said at `time`.
    pub(crate) fn at(time: Time, console: &[u8], verdict: Option<bool>) -> Self {
        let bytes = console.iter().map(|&byte| (time, byte)).collect();
        Self { bytes, verdict: verdict.map(|passed| (time, passed)) }
    }

    pub(crate) fn bytes(&self) -> impl Iterator<Item = u8> {
        self.bytes.iter().map(|&(_, byte)| byte)
    }

    pub(crate) fn text(&self) -> String {
        let mut transcript = Transcript::default();
        self.bytes().map(|byte| transcript.text(byte)).collect()
    }

    pub(crate) fn verdict(&self) -> Option<bool> {
        self.verdict.map(|(_, passed)| passed)
    }

    /// Forgets what going back to `now` has undone.
    pub(crate) fn forget_after(&mut self, now: Time) {
        while self.bytes.pop_back_if(|(time, _)| *time > now).is_some() {}
        self.verdict.take_if(|(time, _)| *time > now);
    }
}

#[derive(Default)]
pub(crate) struct Recorder {
    /// The sound so far, while it is being recorded.
    pub(crate) samples: Option<Vec<i16>>,
    /// With the frame that it had last. Recordings that follow each other join without a click.
    resampler: Option<(Resampler, u64)>,
}

impl Recorder {
    fn add_frame(&mut self, machine: &Machine) {
        let Some(samples) = &mut self.samples else { return };
        let mut resampler = match self.resampler.take() {
            Some((resampler, frame)) if frame + 1 == machine.frame() => resampler,
            _ => Resampler::new(SOUND_HZ.into()),
        };
        resampler.convert(machine.sound(), samples);
        self.resampler = Some((resampler, machine.frame()));
    }
}

/// The host of one slice of a run.
pub(crate) struct Slice<'a> {
    listener: &'a mut Listener,
    began: Instant,
    is_over: bool,
    pub(crate) frame_ended: bool,
    pub(crate) decisions: Vec<Decision>,
    pub(crate) warnings: Vec<String>,
}

impl<'a> Slice<'a> {
    pub(crate) fn new(listener: &'a mut Listener) -> Self {
        Self {
            listener,
            began: Instant::now(),
            is_over: false,
            frame_ended: false,
            decisions: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub(crate) fn has_news(&self) -> bool {
        self.frame_ended || !self.decisions.is_empty() || !self.warnings.is_empty()
    }
}

impl Host for Slice<'_> {
    fn notice(&mut self, notice: &Notice, session: &Session) {
        let listener = &mut *self.listener;
        match notice {
            Notice::Frame => {
                listener.recorder.add_frame(session.machine());
                self.frame_ended = listener.wants_frames;
                self.is_over |= self.frame_ended || self.began.elapsed() >= SLICE;
            }
            Notice::Decision(decision) if listener.wants_decisions => {
                self.decisions.push(decision.clone());
                self.is_over = true;
            }
            Notice::Console(byte) => {
                let bytes = &mut listener.printed.bytes;
                if bytes.len() == CONSOLE_BYTES_KEPT {
                    bytes.pop_front();
                }
                bytes.push_back((session.now(), *byte));
            }
            Notice::Verdict(passed) => listener.printed.verdict = Some((session.now(), *passed)),
            Notice::Watchdog(_) if listener.resets == RESETS_REPORTED => {}
            _ => {
                listener.resets += u64::from(matches!(notice, Notice::Watchdog(_)));
                self.warnings.extend(notice.describe(session.symbols()));
            }
        }
    }

    fn wants_turn(&self) -> bool {
        self.is_over
    }
}
