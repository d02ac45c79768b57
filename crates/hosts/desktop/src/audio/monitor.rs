//! Noticing that a device runs dry.
//!
//! A sound server whose own period is longer than our whole buffer plays silence for the rest, and
//! reports nothing. The only sign is that it takes fewer samples than its rate says.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// The device is judged over stretches of this length.
const STRETCH: Duration = Duration::from_millis(300);
/// Bad stretches are forgotten after this many good ones.
const MEMORY: u32 = 10;
/// One bad stretch may be a start or a suspend, so it takes two to change the period. That change
/// makes a gap of its own, so it takes one more for each of these in the period.
const PATIENCE: Duration = Duration::from_millis(8);
/// No real clock is this far off.
const CLOCK_ERROR: f64 = 0.01;
const LONGEST_PERIOD: Duration = Duration::from_millis(100);

/// What the device's thread has found, for the emulator's.
#[derive(Default)]
pub(super) struct Health {
    /// Those that the device has reported.
    pub(super) reported_underruns: AtomicU64,
    /// Stretches in which it ran dry without a word.
    pub(super) silent_underruns: AtomicU64,
    pub(super) has_failed: AtomicBool,
    /// The period that it needs, in microseconds, or 0 if it is content.
    needed_period: AtomicU64,
}

impl Health {
    pub(super) fn needed_period(&self) -> Option<Duration> {
        Some(Duration::from_micros(self.needed_period.load(Relaxed))).filter(|it| !it.is_zero())
    }
}

/// The recent stretches in which the device ran dry.
#[derive(Default)]
struct Trouble {
    bad_stretches: u32,
    good_stretches_since: u32,
    /// The part of the best of them for which the device had sound.
    share_played: f64,
}

pub(super) struct Monitor {
    health: Arc<Health>,
    period: Duration,
    stretch_began: Option<Duration>,
    taken: Duration,
    longest_take: Duration,
    reported_underruns: u64,
    trouble: Trouble,
}

impl Monitor {
    pub(super) fn new(health: Arc<Health>, period: Duration) -> Self {
        Self {
            health,
            period,
            stretch_began: None,
            taken: Duration::ZERO,
            longest_take: period,
            reported_underruns: 0,
            trouble: Trouble::default(),
        }
    }

    /// The device takes this `length` of sound at the time `now`.
    pub(super) fn count(&mut self, length: Duration, now: Duration) {
        let elapsed = now - *self.stretch_began.get_or_insert(now);
        if elapsed >= STRETCH {
            self.judge(elapsed);
            self.stretch_began = Some(now);
            self.taken = Duration::ZERO;
        }
        self.taken += length;
        self.longest_take = self.longest_take.max(length);
    }

    fn judge(&mut self, elapsed: Duration) {
        let reported = self.health.reported_underruns.load(Relaxed);
        let has_reported = std::mem::replace(&mut self.reported_underruns, reported) != reported;
        // The buffer may have been full when the stretch began.
        let buffer = 2 * self.longest_take;
        let is_short = self.taken + buffer < elapsed.mul_f64(1.0 - CLOCK_ERROR);
        let trouble = &mut self.trouble;
        if !is_short && !has_reported {
            trouble.good_stretches_since += 1;
            if trouble.good_stretches_since >= MEMORY {
                *trouble = Trouble::default();
            }
            return;
        }
        self.health.silent_underruns.fetch_add((!has_reported).into(), Relaxed);
        trouble.bad_stretches += 1;
        trouble.good_stretches_since = 0;
        let share_played = self.taken.div_duration_f64(elapsed).clamp(0.01, 1.0);
        trouble.share_played = trouble.share_played.max(share_played);

        // It empties the buffer once in each of its own periods, so this is one of those.
        let needed = buffer.div_f64(trouble.share_played).min(LONGEST_PERIOD);
        let enough = 2 + self.period.div_duration_f64(PATIENCE) as u32;
        if trouble.bad_stretches >= enough && needed > self.period {
            self.health.needed_period.store(needed.as_micros() as u64, Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is asked for after `seconds` with a server that takes what it can once in each `quantum`.
    fn needed(
        period: Duration,
        quantum: Duration,
        seconds: u64,
        stall_at: u32,
    ) -> Option<Duration> {
        let health = Arc::<Health>::default();
        let mut monitor = Monitor::new(health.clone(), period);
        let (mut now, mut room) = (Duration::ZERO, Duration::ZERO);
        for cycle in 0.. {
            now += if cycle == stall_at { Duration::from_millis(500) } else { quantum };
            room = (room + quantum).min(2 * period);
            while room >= period {
                monitor.count(period, now);
                room -= period;
            }
            if now.as_secs() >= seconds {
                break;
            }
        }
        health.needed_period()
    }

    #[test]
    fn a_buffer_shorter_than_the_servers_period_is_found_within_a_second() {
        for frames in [512, 1024, 2048] {
            let quantum = Duration::from_secs(frames) / 48_000;
            let period = needed(Duration::from_millis(5), quantum, 1, u32::MAX).unwrap();
            assert!(period.abs_diff(quantum) < quantum / 50, "{period:?} for {frames}");
            assert_eq!(needed(period, quantum, 60, u32::MAX), None, "{frames}");
        }
    }

    #[test]
    fn one_stall_changes_nothing() {
        assert_eq!(needed(Duration::from_millis(5), Duration::from_millis(3), 60, 1000), None);
    }
}
