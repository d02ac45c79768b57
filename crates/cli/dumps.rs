//! What `--out` writes: pictures, RAM and registers by frame, and the sound of the whole run.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use hound::{SampleFormat, WavSpec, WavWriter};
use pacboard_files::{self as files, AtomicFile};
use pacboard_machine::{Machine, Picture, Registers, Resampler};

pub const WAV_HZ: u32 = 48_000;
/// A WAV file can hold 4 GiB, which is a little over 12 hours.
const WAV_SAMPLE_LIMIT: u32 = 12 * 3600 * WAV_HZ;

/// A WAV file that grows a frame at a time.
pub struct Wav {
    file: AtomicFile,
    writer: WavWriter<BufWriter<File>>,
    resampler: Resampler,
    samples: Vec<i16>,
}

fn wav_error(file: &AtomicFile, error: hound::Error) -> files::Error {
    file.error(&if let hound::Error::IoError(error) = error {
        error
    } else {
        io::Error::other(error)
    })
}

impl Wav {
    pub fn create(path: &Path) -> anyhow::Result<Self> {
        let file = AtomicFile::create(path)?;
        let spec = WavSpec {
            channels: 1,
            sample_rate: WAV_HZ,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let writer = WavWriter::new(BufWriter::new(file.handle()?), spec)
            .map_err(|error| wav_error(&file, error))?;
        Ok(Self { file, writer, resampler: Resampler::new(WAV_HZ.into()), samples: Vec::new() })
    }

    pub fn add_frame(&mut self, machine: &Machine) -> anyhow::Result<()> {
        if self.writer.len() == WAV_SAMPLE_LIMIT {
            return Ok(());
        }
        self.samples.clear();
        self.resampler.convert(machine.sound(), &mut self.samples);
        self.samples.truncate((WAV_SAMPLE_LIMIT - self.writer.len()) as usize);
        let mut writer = self.writer.get_i16_writer(self.samples.len() as u32);
        self.samples.iter().for_each(|&sample| writer.write_sample(sample));
        writer.flush().map_err(|error| wav_error(&self.file, error))?;
        if self.writer.len() == WAV_SAMPLE_LIMIT {
            crate::terminal::note("a WAV file holds only 12 hours, so the sound ends here");
        }
        Ok(())
    }

    pub fn finish(self) -> anyhow::Result<()> {
        self.writer.finalize().map_err(|error| wav_error(&self.file, error))?;
        Ok(self.file.commit()?)
    }
}

pub struct Dumps {
    folder: PathBuf,
    frames: Vec<u64>,
    wav: Wav,
}

impl Dumps {
    pub fn create(folder: &Path, frames: &[u64], machine: &Machine) -> anyhow::Result<Self> {
        files::create_folder(folder)?;
        let dumps = Self {
            folder: folder.into(),
            frames: frames.into(),
            wav: Wav::create(&folder.join("audio.wav"))?,
        };
        dumps.dump_if_listed(machine)?;
        Ok(dumps)
    }

    pub fn add_frame(&mut self, machine: &Machine) -> anyhow::Result<()> {
        self.wav.add_frame(machine)?;
        self.dump_if_listed(machine)
    }

    pub fn finish(self, machine: &Machine) -> anyhow::Result<()> {
        self.dump(machine)?;
        self.wav.finish()
    }

    fn dump_if_listed(&self, machine: &Machine) -> anyhow::Result<()> {
        if self.frames.contains(&machine.frame()) { self.dump(machine) } else { Ok(()) }
    }

    fn dump(&self, machine: &Machine) -> anyhow::Result<()> {
        let (frame, tstates) = (machine.frame(), machine.now().0);
        let path = |name: &str, extension: &str| {
            self.folder.join(format!("{name}-{frame:06}.{extension}"))
        };
        files::write_png(
            &path("frame", "png"),
            Picture::WIDTH,
            &machine.picture_so_far().to_rgb(),
        )?;
        files::write(
            &path("ram", "bin"),
            &Vec::from_iter((0x4000..0x5000).map(|address| machine.peek(address))),
        )?;

        let Registers {
            af,
            bc,
            de,
            hl,
            af2,
            bc2,
            de2,
            hl2,
            ix,
            iy,
            sp,
            pc,
            wz,
            i,
            r,
            im,
            iff1,
            iff2,
            halt,
            ..
        } = machine.registers();
        let [iff1, iff2, halt] = [iff1, iff2, halt].map(u8::from);
        let json = format!(
            "{{\"frame\": {frame}, \"tstates\": {tstates}, \"af\": {af}, \"bc\": {bc}, \"de\": {de}, \"hl\": {hl}, \
            \"af2\": {af2}, \"bc2\": {bc2}, \"de2\": {de2}, \"hl2\": {hl2}, \"ix\": {ix}, \"iy\": {iy}, \"sp\": {sp}, \
            \"pc\": {pc}, \"wz\": {wz}, \"i\": {i}, \"r\": {r}, \"im\": {im}, \"iff1\": {iff1}, \"iff2\": {iff2}, \"halt\": {halt}}}\n"
        );
        Ok(files::write(&path("regs", "json"), json.as_bytes())?)
    }
}
