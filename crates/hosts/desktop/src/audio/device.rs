//! The default output device, through cpal.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig};

use super::monitor::{Health, Monitor};
use super::queue::{self, Feeder};

pub(super) struct Device {
    _stream: cpal::Stream,
    rate: u32,
    period: Duration,
    health: Arc<Health>,
    pub(super) feeder: Feeder,
}

impl Device {
    /// The device holds two of `period`, and the queue before it keeps `reserve`.
    pub(super) fn open(period: Duration, reserve: Duration) -> anyhow::Result<Self> {
        // Without this, ALSA prints many lines of its own when there is no sound card.
        #[cfg(target_os = "linux")]
        let _quiet = alsa::Output::local_error_handler();
        let device =
            cpal::default_host().default_output_device().context("there is no audio device")?;
        let supported = device.default_output_config().ok().context("there is no audio device")?;
        let build = match supported.sample_format() {
            SampleFormat::I8 => Self::build::<i8>,
            SampleFormat::I16 => Self::build::<i16>,
            SampleFormat::I24 => Self::build::<cpal::I24>,
            SampleFormat::I32 => Self::build::<i32>,
            SampleFormat::I64 => Self::build::<i64>,
            SampleFormat::U8 => Self::build::<u8>,
            SampleFormat::U16 => Self::build::<u16>,
            SampleFormat::U24 => Self::build::<cpal::U24>,
            SampleFormat::U32 => Self::build::<u32>,
            SampleFormat::U64 => Self::build::<u64>,
            SampleFormat::F32 => Self::build::<f32>,
            SampleFormat::F64 => Self::build::<f64>,
            format => bail!("the audio device takes only {format}"),
        };
        let usual: StreamConfig = supported.into();
        let frames = (period * usual.sample_rate).as_secs_f64().round() as u32;
        let prompt = StreamConfig { buffer_size: BufferSize::Fixed(frames), ..usual };
        build(&device, prompt, period, reserve).or_else(|_| build(&device, usual, period, reserve))
    }

    fn build<T: SizedSample + FromSample<f32>>(
        device: &cpal::Device,
        config: StreamConfig,
        period: Duration,
        reserve: Duration,
    ) -> anyhow::Result<Self> {
        let (feeder, mut drain) = queue::new(config.sample_rate, reserve);
        let health = Arc::<Health>::default();
        let mut monitor = Monitor::new(health.clone(), period);
        let channels = usize::from(config.channels).max(1);
        let opened = Instant::now();
        let fill = move |buffer: &mut [T], _: &_| {
            let frames = buffer.len() / channels;
            monitor
                .count(Duration::from_secs(frames as u64) / config.sample_rate, opened.elapsed());
            drain.begin_burst(frames);
            for frame in buffer.chunks_mut(channels) {
                frame.fill(T::from_sample(drain.sample()));
            }
        };
        let reports = health.clone();
        let on_error = move |error: cpal::Error| match error.kind() {
            ErrorKind::Xrun => _ = reports.reported_underruns.fetch_add(1, Relaxed),
            // The first is how Windows says that there is a new default device.
            ErrorKind::StreamInvalidated | ErrorKind::DeviceNotAvailable => {
                reports.has_failed.store(true, Relaxed);
            }
            // Many pass: PulseAudio often gives one as a stream starts. A device that has really
            // gone shows as a stalled queue. Until then cpal tries again at once, so slow it down.
            _ => std::thread::sleep(Duration::from_millis(2)),
        };
        let stream = device
            .build_output_stream(config, fill, on_error, None)
            .context("the audio device cannot be opened")?;
        stream.play().context("the audio device cannot be started")?;
        Ok(Self { _stream: stream, rate: config.sample_rate, period, health, feeder })
    }

    pub(super) fn has_failed(&self) -> bool {
        self.health.has_failed.load(Relaxed) || self.feeder.is_stalled()
    }

    /// A longer period, if it cannot keep up with this one.
    pub(super) fn needed_period(&self) -> Option<Duration> {
        // A server's period is a power of two frames, and any other still leaves gaps. The measure
        // is often a little long.
        let frames = 0.8 * self.health.needed_period()?.as_secs_f64() * f64::from(self.rate);
        let needed = Duration::from_secs((frames as u64).next_power_of_two()) / self.rate;
        (needed > self.period).then_some(needed)
    }

    /// How often it, or the queue before it, has run dry.
    pub(super) fn underruns(&self) -> u64 {
        let Health { reported_underruns, silent_underruns, .. } = &*self.health;
        reported_underruns.load(Relaxed) + silent_underruns.load(Relaxed) + self.feeder.underruns()
    }
}
