//! A video with sound, through ffmpeg. Pictures are encoded as they come, and the sound is added
//! at the end.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{anyhow, bail};
use pacboard_files::{self as files, AtomicFile, printable, shown};
use tempfile::TempDir;

use super::to_rgb;
use crate::signals;
use crate::wav::Wav;

/// ffmpeg's exit status after Ctrl-C or SIGTERM.
const STOPPED_BY_SIGNAL: i32 = 255;

/// Most codecs need an even size. Untagged, ffmpeg converts by BT.601 and most players by BT.709.
const FILTERS: &str =
    "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p";
const COLOUR_TAGS: &str =
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

pub struct Video {
    encoder: Child,
    wav: Wav,
    file: AtomicFile,
    scratch: Scratch,
}

/// ffmpeg sees only names of our own making, so no path can be taken for an option or a protocol.
struct Scratch {
    folder: TempDir,
    silent: String,
    whole: String,
    target: String,
}

impl Scratch {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn ffmpeg(&self, arguments: &str) -> anyhow::Result<Child> {
        let mut command = Command::new("ffmpeg");
        command
            .args(["-loglevel", "error", "-y"])
            .args(arguments.split(' '))
            .current_dir(self.folder.path());
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(File::create(self.path("log"))?);
        // Ctrl-C is for us, so that we can finish the file.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.spawn().map_err(|_| {
            anyhow!(
                "cannot record {}: that needs ffmpeg. Install it, or record a .gif or PNGs",
                self.target
            )
        })
    }

    fn wait(&self, child: &mut Child) -> anyhow::Result<()> {
        drop(child.stdin.take());
        let status = child.wait()?;
        // A signal that is sent to every process reaches ffmpeg too, which then completes its file.
        let was_stopped = status.code() == Some(STOPPED_BY_SIGNAL);
        if !status.success() && !was_stopped {
            let log = fs::read_to_string(self.path("log")).unwrap_or_default();
            bail!(
                "cannot record {}: ffmpeg says \"{}\". Try another format",
                self.target,
                printable(log.lines().next().unwrap_or_default())
            );
        }
        Ok(())
    }
}

impl Video {
    pub fn start(
        file: AtomicFile,
        path: &Path,
        extension: &str,
        (width, height): (usize, usize),
    ) -> anyhow::Result<Self> {
        let folder = tempfile::tempdir()
            .map_err(|error| files::Error::writing(&std::env::temp_dir(), &error))?;
        let scratch = Scratch {
            folder,
            silent: format!("silent.{extension}"),
            whole: format!("whole.{extension}"),
            target: shown(path),
        };
        let input = format!(
            "-f rawvideo -pixel_format rgb24 -video_size {width}x{height} -framerate 2000/33 -i -"
        );
        let output = format!("-vf {FILTERS} {COLOUR_TAGS} -crf 16 -q:v 2");
        let encoder = scratch.ffmpeg(&format!("{input} {output} {}", scratch.silent))?;
        Ok(Self {
            encoder,
            wav: Wav::start(AtomicFile::create(&scratch.path("sound.wav"))?)?,
            file,
            scratch,
        })
    }

    /// Without `sound`, the frame is silent.
    pub fn add_frame(&mut self, pixels: &[u32], sound: Option<&[i16]>) -> anyhow::Result<()> {
        if let Some(Err(error)) =
            self.encoder.stdin.as_mut().map(|pipe| pipe.write_all(&to_rgb(pixels)))
        {
            self.scratch.wait(&mut self.encoder)?;
            if !signals::is_interrupted() {
                bail!(self.file.error(&error));
            }
        }
        self.wav.add_sound(sound)
    }

    pub fn finish(mut self) -> anyhow::Result<()> {
        let scratch = &self.scratch;
        scratch.wait(&mut self.encoder)?;
        self.wav.finish()?;
        scratch.wait(&mut scratch.ffmpeg(&format!(
            "-i {} -i sound.wav -c:v copy {}",
            scratch.silent, scratch.whole
        ))?)?;
        let mut target = self.file.handle()?;
        let copied = File::open(scratch.path(&scratch.whole))
            .and_then(|mut whole| io::copy(&mut whole, &mut target));
        copied.map_err(|error| self.file.error(&error))?;
        Ok(self.file.commit()?)
    }
}
