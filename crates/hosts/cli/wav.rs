//! A WAV file that grows a frame at a time.

use std::fs::File;
use std::io::{self, BufWriter};

use hound::{SampleFormat, WavSpec, WavWriter};
use pacboard_files::{self as files, AtomicFile};
use pacboard_machine::{FRAME_SAMPLES, Machine, Resampler};

use crate::terminal;

pub const WAV_HZ: u32 = 48_000;
/// A WAV file can hold 4 GiB, which is a little over 12 hours.
const SAMPLE_LIMIT: u32 = 12 * 3600 * WAV_HZ;

pub struct Wav {
    file: AtomicFile,
    writer: WavWriter<BufWriter<File>>,
    resampler: Resampler,
    samples: Vec<i16>,
}

impl Wav {
    pub fn start(file: AtomicFile) -> anyhow::Result<Self> {
        let spec = WavSpec {
            channels: 1,
            sample_rate: WAV_HZ,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let writer = WavWriter::new(BufWriter::new(file.handle()?), spec);
        let writer = writer.map_err(|error| failure(&file, error))?;
        Ok(Self { file, writer, resampler: Resampler::new(WAV_HZ.into()), samples: Vec::new() })
    }

    pub fn add_frame(&mut self, machine: &Machine) -> anyhow::Result<()> {
        self.add_sound(Some(machine.sound()))
    }

    /// Adds a frame of sound, or of silence.
    pub fn add_sound(&mut self, sound: Option<&[i16]>) -> anyhow::Result<()> {
        let room = SAMPLE_LIMIT - self.writer.len();
        if room == 0 {
            return Ok(());
        }
        self.samples.clear();
        match sound {
            Some(sound) => self.resampler.convert(sound, &mut self.samples),
            None => self.resampler.hold(FRAME_SAMPLES, &mut self.samples),
        }
        self.samples.truncate(room as usize);
        let mut writer = self.writer.get_i16_writer(self.samples.len() as u32);
        for &sample in &self.samples {
            writer.write_sample(sample);
        }
        writer.flush().map_err(|error| failure(&self.file, error))?;
        if self.writer.len() == SAMPLE_LIMIT {
            terminal::note("a WAV file holds only 12 hours, so the sound ends here");
        }
        Ok(())
    }

    pub fn finish(self) -> anyhow::Result<()> {
        self.writer.finalize().map_err(|error| failure(&self.file, error))?;
        Ok(self.file.commit()?)
    }
}

fn failure(file: &AtomicFile, error: hound::Error) -> files::Error {
    match error {
        hound::Error::IoError(error) => file.error(&error),
        error => file.error(&io::Error::other(error)),
    }
}
