//! `--record`: numbered PNGs, an animated GIF, or a video.

mod animation;
mod video;

use std::path::{Path, PathBuf};

use anyhow::bail;
use pacboard_files::{self as files, shown};
use pacboard_machine::Picture;
use pacboard_session::Session;
use pacboard_view::View;

use crate::args::RunArgs;
use crate::terminal::{self, Progress};
use animation::Animation;
use video::Video;

const VIDEOS: [&str; 5] = ["mp4", "mkv", "webm", "mov", "avi"];

enum Sink {
    /// The path of each file, up to its number.
    Pictures(PathBuf),
    Animation(Animation),
    Video(Box<Video>),
}

pub struct Recorder {
    path: String,
    sink: Sink,
    view: View,
    size: (usize, usize),
    skipped: u64,
    frames: u64,
    progress: Option<Progress>,
}

impl Recorder {
    pub fn create(path: &Path, args: &RunArgs, session: &Session) -> anyhow::Result<Self> {
        let extension = path.extension().filter(|_| !path.is_dir() && !shown(path).ends_with('/'));
        let extension = extension.unwrap_or_default().to_string_lossy().to_lowercase();
        let (is_video, overlays) = (VIDEOS.contains(&extension.as_str()), args.view.overlays());
        // Overlays need room to be read, and video codecs smear single pixels.
        let usual = if is_video || overlays.any() { 3 } else { 1 };
        let size = args.view.size.or(args.view.scale.map(|scale| overlays.size_at(scale.into())));
        let size = size.unwrap_or((Picture::WIDTH * usual, Picture::HEIGHT * usual));
        let sink = match extension.as_str() {
            "" => files::create_folder(path).map(|()| Sink::Pictures(path.join("frame")))?,
            "png" => {
                files::AtomicFile::create(path).map(|_| Sink::Pictures(path.with_extension("")))?
            }
            "gif" => Sink::Animation(Animation::create(path, size)?),
            _ if is_video => Sink::Video(Box::new(Video::create(path, &extension, size)?)),
            _ => bail!(
                "cannot record to {}: name a folder, or a file that ends in .png, .gif or .{}",
                shown(path),
                VIDEOS.join(", .")
            ),
        };
        let skipped = args.view.record_from.max(session.machine().frame());
        let progress = args
            .frames
            .filter(|_| args.headless)
            .map(|last| Progress::new("frames recorded", last.saturating_sub(skipped)));
        Ok(Self {
            path: shown(path),
            sink,
            view: View::new(overlays, session),
            size,
            skipped,
            frames: 0,
            progress,
        })
    }

    pub fn add_frame(&mut self, session: &Session) -> anyhow::Result<()> {
        let machine = session.machine();
        self.view.follow(session);
        if self.frames == 0 && machine.frame() <= self.skipped {
            return Ok(());
        }
        self.frames += 1;
        self.progress.iter_mut().for_each(|progress| progress.show(self.frames));
        if matches!(&self.sink, Sink::Animation(_)) && !Animation::takes(self.frames) {
            return Ok(());
        }
        let canvas = self.view.draw(
            session,
            machine.picture(),
            self.size,
            &format!("60.6 fps, frame {}", machine.frame()),
        );
        match &mut self.sink {
            Sink::Pictures(start) => {
                let mut path = start.clone().into_os_string();
                path.push(format!("-{:06}.png", self.skipped + self.frames));
                Ok(files::write_png(path.as_ref(), canvas.width(), &canvas.to_rgb())?)
            }
            Sink::Animation(animation) => animation.add_frame(canvas.pixels()),
            Sink::Video(video) => video.add_frame(&canvas.to_rgb(), machine),
        }
    }

    pub fn finish(mut self) -> anyhow::Result<()> {
        self.progress = None;
        if self.frames == 0 {
            terminal::note(&format!("no frame was recorded, so {} was not written", self.path));
            return Ok(());
        }
        match self.sink {
            Sink::Pictures(_) => {}
            Sink::Animation(animation) => animation.finish()?,
            Sink::Video(video) => video.finish()?,
        }
        let noun = if self.frames == 1 { "frame" } else { "frames" };
        terminal::note(&format!("recorded {} {noun} to {}", self.frames, self.path));
        Ok(())
    }
}
