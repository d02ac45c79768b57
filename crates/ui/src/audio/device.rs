//! The default output device, through cpal.

use std::time::Duration;

use anyhow::{Context, bail};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig};

use super::queue::{self, Feeder};

/// The device holds two periods, so this is half of its own latency.
const PERIODS_PER_SECOND: u32 = 200;

pub(super) struct Device {
    _stream: cpal::Stream,
}

impl Device {
    pub(super) fn open(volume: f32) -> anyhow::Result<(Self, Feeder)> {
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
        let prompt = StreamConfig {
            buffer_size: BufferSize::Fixed(usual.sample_rate / PERIODS_PER_SECOND),
            ..usual
        };
        build(&device, prompt, volume).or_else(|_| build(&device, usual, volume))
    }

    fn build<T: SizedSample + FromSample<f32>>(
        device: &cpal::Device,
        config: StreamConfig,
        volume: f32,
    ) -> anyhow::Result<(Self, Feeder)> {
        let (feeder, mut drain) = queue::new(config.sample_rate);
        let channels = usize::from(config.channels).max(1);
        let fill = move |buffer: &mut [T], _: &_| {
            buffer
                .chunks_mut(channels)
                .for_each(|frame| frame.fill(T::from_sample(drain.sample() * volume)));
        };
        // Many errors pass: PulseAudio often gives one as a stream starts. A device that has really
        // gone shows as a stalled queue. Until then cpal tries again at once, so slow it down.
        let on_error = |error: cpal::Error| {
            if error.kind() != ErrorKind::Xrun {
                std::thread::sleep(Duration::from_millis(2));
            }
        };
        let stream = device
            .build_output_stream(config, fill, on_error, None)
            .context("the audio device cannot be opened")?;
        stream.play().context("the audio device cannot be started")?;
        Ok((Self { _stream: stream }, feeder))
    }
}
