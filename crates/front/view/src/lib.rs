//! The picture at any size, with overlays drawn at that size. It needs no window, so
//! recordings look just as the window does. Drawing never changes the machine.

mod canvas;
mod font;
mod geometry;
mod look;
mod rotation;
mod route;
mod speeds;
mod stage;
mod targets;
mod tiles;
mod turn;
mod waves;

use pacboard_ghosts::{Ghost, Scene, SceneReader, Unfit};
use pacboard_machine::{CPU_HZ, FRAME_TSTATES, Output, Picture};
use pacboard_session::{Lookahead, Session};

pub use canvas::Canvas;
pub use font::{GLYPH_HEIGHT, GLYPH_WIDTH, text_width, wrap};
pub use geometry::Area;
use geometry::{Place, Rect};
pub use look::{Fit, Look};
pub use rotation::Rotation;
pub use route::{Guide, route_map};
use speeds::Speeds;
use stage::{ACTOR_COLOURS, Stage};

/// Pixels of the picture that a new window or recording leaves round it, for targets out there.
const MARGIN: usize = 32;
const FRAMES_PER_SECOND: f64 = CPU_HZ as f64 / FRAME_TSTATES as f64;
const PRACTICE_COLOUR: u32 = 0xFFE060;
const EDGE_COLOUR: u32 = 0x404858;

/// Which overlays are on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overlays {
    /// Targets, choices, moods and the timeline of the waves.
    pub targets: bool,
    /// With the targets: where each ghost will go if the stick stays as it is.
    pub path: bool,
    /// With the targets: show this ghost alone, with its latest real choice.
    pub only: Option<Ghost>,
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

    /// These overlays with the next ghost's target alone. After the last ghost, all four show.
    #[must_use]
    pub fn next_ghost(self) -> Self {
        let next = self.only.map_or(0, |ghost| ghost as usize + 1);
        Self { targets: true, only: Ghost::ALL.get(next).copied(), ..self }
    }

    /// The size at which `picture` is `scale` times its own, with a margin for any targets.
    pub fn size_for(self, picture: &Picture, scale: usize) -> (usize, usize) {
        let (width, height) = picture.size();
        let margin = if self.targets { 2 * MARGIN } else { 0 };
        ((width + margin) * scale, (height + margin) * scale)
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
    /// If the machine is in the chooser, show that turn in place of the targets. It is for a stop
    /// in the debugger.
    pub explains_turn: bool,
    /// How the picture is drawn.
    pub look: Look,
    /// The next stretch of a pattern that the player is following.
    pub guide: Option<Guide>,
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
        self.speeds.follow(self.scene(session));
    }

    /// Each actor's mean speed while moving, if any has moved.
    pub fn speed_summary(&self) -> Option<String> {
        self.speeds.summary()
    }

    /// What was drawn last.
    pub fn canvas(&self) -> &Canvas {
        &self.canvas
    }

    /// Draws `picture` and the overlays. `rate` is the first line of the frame rate overlay.
    pub fn draw(
        &mut self,
        session: &Session,
        picture: &Picture,
        size: (usize, usize),
        rate: &str,
    ) -> &mut Canvas {
        self.compose(session, picture, size, Some(rate));
        &mut self.canvas
    }

    /// Draws `picture` and the overlays on the maze, but not the notes and the timeline round it.
    pub fn draw_maze(&mut self, session: &Session, picture: &Picture, size: (usize, usize)) {
        self.compose(session, picture, size, None);
    }

    fn scene(&self, session: &Session) -> Option<Scene> {
        self.reader.as_ref()?.read(session.machine())
    }

    /// The notes and the timeline are drawn only with a `rate`. Returns the labels that are shown.
    fn compose(
        &mut self,
        session: &Session,
        picture: &Picture,
        size: (usize, usize),
        rate: Option<&str>,
    ) -> Vec<(String, Rect)> {
        let Overlays { targets, path, only, tiles, fps } = self.overlays;
        let machine = session.machine();
        let scene = if self.overlays.any() { self.scene(session) } else { None };
        let tracker = session.tracker().filter(|_| self.explains_turn);
        let turn = tracker.and_then(|tracker| tracker.turn_ahead(machine));

        self.canvas.show_picture(picture, size, self.look);
        let area = self.canvas.picture_area();
        let (own_width, _) = picture.size();
        let mut stage = Stage {
            canvas: &mut self.canvas,
            picture: area.into(),
            scale: area.width as f32 / own_width as f32,
            flipped: machine.output(Output::FlipScreen),
            labels: Vec::new(),
        };

        if let Some(rate) = rate {
            practice_note(&mut stage, session);
            if fps {
                speed_notes(&mut stage, rate, scene.as_ref().map(|_| &self.speeds));
            }
        }
        if tiles {
            tiles::draw(&mut stage, machine, scene.as_ref());
        }
        if targets {
            stage.canvas.outline(stage.picture.grown(1.0), 1.0, EDGE_COLOUR);
        }
        if let Some(guide) = &self.guide {
            route::guide::draw(&mut stage, guide);
        }
        if let Some(turn) = &turn {
            match tracker.and_then(|tracker| tracker.progress(machine)) {
                Some(progress) => turn::draw_so_far(&mut stage, turn, &progress),
                None => {
                    turn::draw_exits(&mut stage, turn);
                    turn::draw_alone(&mut stage, turn);
                }
            }
        } else if targets && let (Some(scene), Some(reader)) = (&scene, &self.reader) {
            if path {
                let future = self.lookahead.scenes(session, reader);
                targets::draw_paths(&mut stage, scene, &future, only);
            }
            if rate.is_some() {
                waves::draw(&mut stage, scene, path);
            }
            targets::draw(&mut stage, scene, session, only);
        }
        stage.draw_labels()
    }
}

/// Names the practice options that are on.
fn practice_note(stage: &mut Stage, session: &Session) {
    let names = session.setup().settings.practice.names();
    if !names.is_empty() {
        stage.label(Place::default(), format!("practice: {}", names.join(" ")), PRACTICE_COLOUR);
    }
}

/// The frame rate, and each actor's speed, in the top left corner.
fn speed_notes(stage: &mut Stage, rate: &str, speeds: Option<&Speeds>) {
    let mut place = Place::default();
    stage.label_below(place, rate, 0xFFFFFF);
    for (line, colour) in speeds.into_iter().flat_map(Speeds::lines).zip(ACTOR_COLOURS) {
        place.y += stage.canvas.label_height();
        stage.label_below(place, line, colour);
    }
}

#[cfg(test)]
mod tests;
