//! A clip of what the window shows. Another thread encodes it, so that play keeps its pace.

use std::path::PathBuf;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use anyhow::{anyhow, ensure};
use pacboard_desktop::NumberedFile;
use pacboard_files::{Gate, Kind};
use pacboard_player::ClipFormat;
use pacboard_view::Canvas;

use super::animation::Animation;
use super::video::Video;

/// With this many frames waiting to be encoded, the game waits too.
const BACKLOG: usize = 16;

struct Frame {
    pixels: Vec<u32>,
    sound: Option<Vec<i16>>,
}

enum Encoder {
    Animation(Animation),
    Video(Box<Video>),
}

impl Encoder {
    fn encode(mut self, frames: impl Iterator<Item = Frame>) -> anyhow::Result<()> {
        let mut count = 0;
        for Frame { pixels, sound } in frames {
            count += 1;
            match &mut self {
                Self::Animation(_) if !Animation::takes(count) => {}
                Self::Animation(animation) => animation.add_frame(&pixels)?,
                Self::Video(video) => video.add_frame(&pixels, sound.as_deref())?,
            }
        }
        ensure!(count > 0, "the clip was stopped before its first frame, so it was not saved");
        match self {
            Self::Animation(animation) => animation.finish(),
            Self::Video(video) => video.finish(),
        }
    }
}

pub struct Clip {
    file: NumberedFile,
    frames: SyncSender<Frame>,
    thread: JoinHandle<anyhow::Result<()>>,
}

impl Clip {
    pub fn start(gate: &Gate, format: ClipFormat, size: (usize, usize)) -> anyhow::Result<Self> {
        let kind = if format == ClipFormat::Gif { Kind::Picture } else { Kind::Video };
        let file = NumberedFile::create(gate, format.extension(), kind)?;
        let draft = gate.create(file.path(), kind)?;
        let encoder = if format == ClipFormat::Gif {
            Encoder::Animation(Animation::start(draft, size)?)
        } else {
            Encoder::Video(Box::new(Video::start(draft, file.path(), format.extension(), size)?))
        };
        let (frames, received) = sync_channel(BACKLOG);
        let thread = thread::spawn(move || encoder.encode(received.into_iter()));
        Ok(Self { file, frames, thread })
    }

    /// Returns false if encoding has failed. [`finish`](Self::finish) then says why.
    pub fn add_frame(&self, canvas: &Canvas, sound: Option<&[i16]>) -> bool {
        self.frames
            .send(Frame { pixels: canvas.pixels().into(), sound: sound.map(Vec::from) })
            .is_ok()
    }

    /// Completes the file, and returns its path.
    pub fn finish(self) -> anyhow::Result<PathBuf> {
        drop(self.frames);
        self.thread.join().map_err(|_| anyhow!("the clip could not be encoded"))??;
        Ok(self.file.path().into())
    }
}
