//! `--record`: numbered PNGs, an animated GIF, or a video. And the window's clips.

mod animation;
mod clip;
mod video;

use std::path::{Path, PathBuf};

use anyhow::bail;
use pacboard_files::{self as files, Booking, Gate, Kind, shown};
use pacboard_session::Session;
use pacboard_view::{Look, Overlays, Rotation, View};

use crate::args::RunArgs;
use crate::terminal::{self, Progress};
use animation::Animation;
pub use clip::Clip;
use video::Video;

const VIDEOS: [&str; 5] = ["mp4", "mkv", "webm", "mov", "avi"];

enum Sink {
    Pictures(Series),
    Animation(Animation),
    Video(Box<Video>),
}

/// Numbered PNGs.
struct Series {
    /// The path of each file, up to its number.
    start: PathBuf,
    gate: Gate,
}

impl Series {
    fn path(&self, frame: u64) -> PathBuf {
        let mut path = self.start.clone().into_os_string();
        path.push(format!("-{frame:06}.png"));
        path.into()
    }
}

/// A recording whose path has passed the gate, and that has not yet made anything.
pub struct RecordPlan {
    path: PathBuf,
    format: Format,
    overlays: Overlays,
    look: Look,
    rotation: Rotation,
    size: (usize, usize),
    skipped: u64,
    /// Known only without a window.
    last_frame: Option<u64>,
}

enum Format {
    PicturesInFolder(Series),
    Pictures(Series),
    Animation(Booking),
    Video { booking: Booking, ending: String },
}

pub struct Recorder {
    path: String,
    sink: Sink,
    view: View,
    rotation: Rotation,
    /// The latest picture, after that rotation.
    pixels: Vec<u32>,
    size: (usize, usize),
    skipped: u64,
    frames: u64,
    progress: Option<Progress>,
}

impl RecordPlan {
    pub fn start(self, session: &Session) -> anyhow::Result<Recorder> {
        let sink = match self.format {
            Format::PicturesInFolder(series) => {
                files::create_folder(&self.path)?;
                Sink::Pictures(series)
            }
            Format::Pictures(series) => {
                // This finds a missing folder before the run.
                series.gate.create(&series.path(self.skipped + 1), Kind::Picture)?;
                Sink::Pictures(series)
            }
            Format::Animation(booking) => {
                Sink::Animation(Animation::start(booking.start()?, self.size)?)
            }
            Format::Video { booking, ending } => Sink::Video(Box::new(Video::start(
                booking.start()?,
                booking.path(),
                &ending,
                self.size,
            )?)),
        };
        let frames = self.last_frame.map(|last| last.saturating_sub(self.skipped));
        let mut view = View::new(self.overlays, session);
        view.look = self.look;
        Ok(Recorder {
            path: shown(&self.path),
            sink,
            view,
            rotation: self.rotation,
            pixels: Vec::new(),
            size: self.size,
            skipped: self.skipped,
            frames: 0,
            progress: frames.map(|total| Progress::new("frames recorded", total)),
        })
    }
}

impl Recorder {
    pub fn plan(
        path: &Path,
        args: &RunArgs,
        gate: &Gate,
        session: &Session,
    ) -> anyhow::Result<RecordPlan> {
        let is_folder = path.is_dir() || shown(path).ends_with(std::path::is_separator);
        let ending = path.extension().filter(|_| !is_folder).unwrap_or_default();
        let ending = ending.to_string_lossy().to_lowercase();
        let is_video = VIDEOS.contains(&ending.as_str());

        let overlays = args.view.overlays();
        // Overlays need room to be read, and video codecs smear single pixels.
        let usual_scale = if is_video || overlays.any() { 3 } else { 1 };
        let (width, height) = session.machine().picture().size();
        let rotation = args.view.rotate.unwrap_or_default();
        let look =
            Look { fit: args.view.fit.unwrap_or_default(), scan_lines: args.view.scan_lines };
        let upright_size = match args.view.scale {
            Some(scale) => overlays.size_for(session.machine().picture(), scale.into()),
            None => (width * usual_scale, height * usual_scale),
        };
        let size = args.view.size.unwrap_or(rotation.turn_size(upright_size));

        let skipped = args.view.record_from.max(session.machine().frame());
        let series = |start: PathBuf| {
            let series = Series { start, gate: gate.clone() };
            // Each picture is checked as it is written. These are the ones that `--out` may share.
            let known_frames = args.dump_frames.iter().chain(&args.frames).copied();
            for frame in known_frames.chain([skipped + 1]).filter(|&frame| frame > skipped) {
                gate.claim(&series.path(frame), Kind::Picture)?;
            }
            anyhow::Ok(series)
        };
        let format = match ending.as_str() {
            "" => Format::PicturesInFolder(series(path.join("frame"))?),
            "png" => Format::Pictures(series(path.with_extension(""))?),
            "gif" => Format::Animation(gate.book(path, Kind::Picture)?),
            _ if is_video => Format::Video { booking: gate.book(path, Kind::Video)?, ending },
            _ => bail!(
                "cannot record to {}: name a folder, or a file that ends in .png, .gif or .{}",
                shown(path),
                VIDEOS.join(", .")
            ),
        };
        let last_frame = args.frames.filter(|_| args.headless);
        Ok(RecordPlan {
            path: path.into(),
            format,
            overlays,
            look,
            rotation,
            size,
            skipped,
            last_frame,
        })
    }

    /// Follows the window, where keys switch the overlays.
    pub fn set_overlays(&mut self, overlays: Overlays) {
        self.view.overlays = overlays;
    }

    /// Another program may have been loaded.
    pub fn follow_program(&mut self, session: &Session) {
        let look = self.view.look;
        self.view = View::new(self.view.overlays, session);
        self.view.look = look;
    }

    pub fn add_frame(&mut self, session: &Session) -> anyhow::Result<()> {
        let machine = session.machine();
        self.view.follow(session);
        if self.frames == 0 && machine.frame() <= self.skipped {
            return Ok(());
        }
        self.frames += 1;
        if let Some(progress) = &mut self.progress {
            progress.show(self.frames);
        }
        if matches!(&self.sink, Sink::Animation(_)) && !Animation::takes(self.frames) {
            return Ok(());
        }
        let rate = format!("60.6 fps, frame {}", machine.frame());
        let canvas =
            self.view.draw(session, machine.picture(), self.rotation.turn_size(self.size), &rate);
        self.rotation.turn(canvas, &mut self.pixels);
        match &mut self.sink {
            Sink::Pictures(series) => {
                let path = series.path(self.skipped + self.frames);
                let (width, _) = self.size;
                Ok(series.gate.write_png(&path, Kind::Picture, width, &to_rgb(&self.pixels))?)
            }
            Sink::Animation(animation) => animation.add_frame(&self.pixels),
            Sink::Video(video) => video.add_frame(&self.pixels, Some(machine.sound())),
        }
    }

    pub fn finish(mut self) -> anyhow::Result<()> {
        self.progress = None;
        if self.frames == 0 {
            terminal::note(&format!("no frame was recorded, so {} was not written", self.path));
            return Ok(());
        }
        match self.sink {
            Sink::Pictures(series) => {
                self.path = shown(&series.path(self.skipped + 1));
                if self.frames > 1 {
                    let last = series.path(self.skipped + self.frames);
                    self.path += &format!(" ... {}", shown(&last));
                }
            }
            Sink::Animation(animation) => animation.finish()?,
            Sink::Video(video) => video.finish()?,
        }
        let noun = if self.frames == 1 { "frame" } else { "frames" };
        terminal::note(&format!("recorded {} {noun} to {}", self.frames, self.path));
        Ok(())
    }
}

/// Three bytes for each pixel, red first.
fn to_rgb(pixels: &[u32]) -> Vec<u8> {
    let mut rgb = vec![0; 3 * pixels.len()];
    for (bytes, pixel) in rgb.chunks_exact_mut(3).zip(pixels) {
        let [_, red, green, blue] = pixel.to_be_bytes();
        bytes.copy_from_slice(&[red, green, blue]);
    }
    rgb
}
