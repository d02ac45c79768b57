//! The picture at any size, with overlays drawn at that size. It needs no window, so recordings
//! look just as the window does. Drawing never changes the machine.

mod canvas;
mod speeds;
mod stage;
mod targets;
mod tiles;
mod waves;

use pacboard_ghosts::{SceneReader, Unfit};
use pacboard_machine::Picture;
use pacboard_session::{Lookahead, Session};

pub use canvas::Canvas;
use speeds::Speeds;
use stage::{ACTOR_COLOURS, Stage};

/// Screen pixels round the picture, for targets that lie outside it.
const MARGIN: usize = 32;

/// Which overlays are on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overlays {
    /// Targets, choices, moods and the timeline of the waves.
    pub targets: bool,
    /// With the targets: where each ghost will go if the stick stays as it is.
    pub path: bool,
    /// The grid, the zones and each actor's tile.
    pub tiles: bool,
    /// The frame rate and each actor's speed.
    pub fps: bool,
}

impl Overlays {
    /// Whether any is on.
    pub fn any(self) -> bool {
        self.targets || self.tiles || self.fps
    }

    /// The size at which the picture is `scale` times its own, with the margin if one is needed.
    pub fn size_at(self, scale: usize) -> (usize, usize) {
        let margin = if self.targets { 2 * MARGIN } else { 0 };
        ((Picture::WIDTH + margin) * scale, (Picture::HEIGHT + margin) * scale)
    }

    /// Makes `session` watch what these overlays show, or says why its program does not fit.
    pub fn prepare(self, session: &mut Session) -> Result<(), Unfit> {
        if self.targets {
            session.watch_ghosts()?;
            SceneReader::new(session.symbols())?;
        }
        Ok(())
    }
}

/// Draws a session.
#[derive(Default)]
pub struct View {
    /// Which overlays are on.
    pub overlays: Overlays,
    canvas: Canvas,
    reader: Option<SceneReader>,
    lookahead: Lookahead,
    speeds: Speeds,
}

impl View {
    /// A view of `session`'s program.
    pub fn new(overlays: Overlays, session: &Session) -> Self {
        Self { overlays, reader: SceneReader::new(session.symbols()).ok(), ..Self::default() }
    }

    /// Measures the actors' speeds. Call this after every frame.
    pub fn follow(&mut self, session: &Session) {
        self.speeds.follow(self.reader.as_ref().and_then(|reader| reader.read(session.machine())));
    }

    /// Each actor's mean speed while moving, if any has moved.
    pub fn speed_summary(&self) -> Option<String> {
        self.speeds.summary()
    }

    /// Draws `picture` and the overlays. `rate` is the first line of the frame rate overlay.
    pub fn draw(
        &mut self,
        session: &Session,
        picture: &Picture,
        size: (usize, usize),
        rate: &str,
    ) -> &mut Canvas {
        let scene = self
            .reader
            .as_ref()
            .filter(|_| self.overlays.any())
            .and_then(|reader| reader.read(session.machine()));
        let (room, canvas) = (self.overlays.size_at(1), &mut self.canvas);
        let scale = (size.0 / room.0).min(size.1 / room.1).max(1);
        let origin = canvas.show_picture(picture, size, scale);
        let flipped = scene.as_ref().is_some_and(|scene| scene.flipped);
        let mut stage = Stage { canvas, origin, scale: scale as f32, flipped };

        if self.overlays.tiles {
            tiles::draw(&mut stage, session.machine(), scene.as_ref());
        }
        if self.overlays.targets {
            stage.frame_picture();
        }
        if let (true, Some(scene), Some(reader)) = (self.overlays.targets, &scene, &self.reader) {
            if self.overlays.path {
                targets::draw_paths(&mut stage, scene, &self.lookahead.scenes(session, reader));
            }
            targets::draw(&mut stage, scene, session, self.overlays.path);
            waves::draw(&mut stage, scene);
        }

        let mut notes = Vec::new();
        let practice = session.setup().settings.practice.names();
        if !practice.is_empty() {
            notes.push((format!("practice: {}", practice.join(" ")), 0xFFE060));
        }
        // The bottom hides least of the game, but the waves and their key need it more.
        if !self.overlays.targets {
            corner_notes(&mut self.canvas, &std::mem::take(&mut notes), true);
        }
        if self.overlays.fps {
            notes.push((rate.into(), 0xFFFFFF));
            let speeds = self.speeds.lines().into_iter().zip(ACTOR_COLOURS);
            notes.extend(speeds.filter(|_| scene.is_some()));
        }
        corner_notes(&mut self.canvas, &notes, false);
        &mut self.canvas
    }
}

/// Lines of small text, wrapped to the canvas: in the top left corner, or centred at the bottom.
fn corner_notes(canvas: &mut Canvas, lines: &[(String, u32)], at_bottom: bool) {
    let size = canvas.small_text_size();
    let columns = (canvas.width() / (8 * size)).max(2) - 1;
    let rows: Vec<_> = lines
        .iter()
        .flat_map(|(text, colour)| text.as_bytes().chunks(columns).map(move |row| (row, *colour)))
        .collect();
    for (index, &(row, colour)) in rows.iter().enumerate() {
        let (left, top) = match at_bottom {
            true => (
                canvas.width().saturating_sub(8 * size * row.len()) / 2,
                canvas.height().saturating_sub(11 * size * (rows.len() - index)),
            ),
            false => (4, 3 + 11 * size * index),
        };
        canvas.label((left as f32, top as f32), &String::from_utf8_lossy(row), size, colour);
    }
}
