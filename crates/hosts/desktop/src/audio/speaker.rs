//! Keeping a device open: with a longer period if it cannot keep up, and again if it has gone.

use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::device::Device;

/// A missing device is looked for this often.
const RETRY: Duration = Duration::from_secs(2);
/// Of the latency, this part is one of the device's two periods. The queue has the rest.
const PERIODS_IN_LATENCY: u32 = 6;

enum State {
    Unopened,
    Playing(Box<Device>),
    /// Opening or closing a device can block, so another thread does it.
    Opening(JoinHandle<anyhow::Result<Device>>),
    Missing {
        since: Instant,
    },
}

pub(crate) struct Speaker {
    state: State,
    period: Duration,
    reserve: Duration,
    /// The user has been told that there is no sound.
    is_known_silent: bool,
    /// The underruns of devices that have been closed.
    earlier_underruns: u64,
}

impl Speaker {
    /// The device is opened by the first [`maintain`](Self::maintain), when sound is about to come.
    pub(crate) fn new(latency: Duration) -> Self {
        let period = latency / PERIODS_IN_LATENCY;
        Self {
            state: State::Unopened,
            period,
            reserve: latency - 2 * period,
            is_known_silent: false,
            earlier_underruns: 0,
        }
    }

    /// Call this in every tick. Returns anything that the user should hear of.
    pub(crate) fn maintain(&mut self) -> Option<String> {
        let (period, reserve) = (self.period, self.reserve);
        match std::mem::replace(&mut self.state, State::Unopened) {
            State::Unopened => {
                let error = self.take_device(Device::open(period, reserve))?;
                self.is_known_silent = true;
                Some(format!("{error}; playing without sound"))
            }
            State::Playing(device) if device.has_failed() || device.needed_period().is_some() => {
                let is_stalled = device.feeder.is_stalled();
                self.period = device.needed_period().unwrap_or(period);
                self.earlier_underruns += device.underruns();
                self.reopen(Some(device));
                if is_stalled { self.report_silence() } else { None }
            }
            State::Playing(device) => {
                let is_back = self.is_known_silent && device.feeder.has_been_heard();
                self.is_known_silent &= !is_back;
                self.state = State::Playing(device);
                is_back.then(|| "there is an audio device now; playing with sound".into())
            }
            State::Opening(thread) if thread.is_finished() => {
                self.take_device(thread.join().ok()?)?;
                self.report_silence()
            }
            State::Missing { since } if since.elapsed() >= RETRY => {
                self.reopen(None);
                None
            }
            waiting => {
                self.state = waiting;
                None
            }
        }
    }

    /// Returns why there is no device, if there is none.
    fn take_device(&mut self, opened: anyhow::Result<Device>) -> Option<anyhow::Error> {
        match opened {
            Ok(device) => {
                self.state = State::Playing(Box::new(device));
                None
            }
            Err(error) => {
                self.state = State::Missing { since: Instant::now() };
                Some(error)
            }
        }
    }

    fn report_silence(&mut self) -> Option<String> {
        let is_news = !std::mem::replace(&mut self.is_known_silent, true);
        is_news.then(|| "the audio device has gone; playing on without sound".into())
    }

    fn reopen(&mut self, old: Option<Box<Device>>) {
        let (period, reserve) = (self.period, self.reserve);
        self.state = State::Opening(thread::spawn(move || {
            match old {
                // One that has failed may never close.
                Some(old) if old.has_failed() => drop(thread::spawn(move || drop(old))),
                // A card with no mixer can be opened only once.
                old => drop(old),
            }
            Device::open(period, reserve)
        }));
    }

    /// Queues one frame of sound, or of silence.
    pub(crate) fn feed(&mut self, sound: Option<&[i16]>) {
        if let State::Playing(device) = &mut self.state {
            device.feeder.feed(sound);
        }
    }

    /// The latency and the underruns, if there is a device.
    pub(crate) fn summary(&self) -> Option<String> {
        let State::Playing(device) = &self.state else { return None };
        Some(format!(
            "sound queued for {:.0} ms, device period {:.0} ms, {} underruns",
            1e3 * device.feeder.latency_seconds(),
            1e3 * self.period.as_secs_f64(),
            self.earlier_underruns + device.underruns()
        ))
    }
}
