//! The trainer's guide: the next stretch of a route, and the way to hold the stick.

use pacboard_ghosts::{Direction, Point};
use pacboard_solver::Route;

use super::{chevron, step};
use crate::geometry::Place;
use crate::stage::{Stage, TILE};

/// About two and a half seconds.
const FRAMES_AHEAD: u64 = 150;
const NEAR_COLOUR: u32 = 0xFFFFFF;
const FAR_COLOUR: u32 = 0x70C0A0;
const TURN_COLOUR: u32 = 0xFFE030;
/// Where the words go, on the row between the scores and the maze, in pixels of the picture.
const WORDS_HEIGHT: f32 = 20.0;

/// What is drawn to lead the player along a route.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guide {
    /// Where he will be in each frame, as far as the next turn and beyond it.
    near: Vec<Point>,
    far: Vec<Point>,
    turn: Option<(Point, Direction)>,
    /// What is written above the maze, and under it.
    pub words: Option<(String, String)>,
}

impl Guide {
    /// The guide for the start of `frame`.
    pub fn new(route: &Route, frame: u64) -> Self {
        let end = frame + FRAMES_AHEAD;
        let turn = route.turns().find(|turn| (frame + 1..end).contains(&turn.frame));
        let split = turn.map_or(end, |turn| turn.frame);
        let pixel = |frame| Some(route.at(frame)?.pixel);
        Self {
            near: (frame..=split).map_while(pixel).collect(),
            far: (split..=end).map_while(pixel).collect(),
            turn: turn.and_then(|turn| Some((pixel(turn.frame + 2)?, turn.way))),
            words: None,
        }
    }
}

pub(crate) fn draw(stage: &mut Stage, guide: &Guide) {
    draw_stretch(stage, &guide.far, 1.2, FAR_COLOUR);
    draw_stretch(stage, &guide.near, 1.8, NEAR_COLOUR);
    if let Some((pixel, way)) = guide.turn {
        let centre = stage.towards(stage.pixel(pixel), way, 3.0);
        let Place { x, y } = step(way);
        let way = if stage.flipped { Place::new(-x, -y) } else { Place::new(x, y) };
        for (width, colour) in [(3.5, 0), (2.0, TURN_COLOUR)] {
            chevron(stage.canvas, centre, way, 4.0 * stage.scale, width * stage.scale, colour);
        }
    }
    let Some((advice, remark)) = &guide.words else { return };
    let place =
        Place::new(stage.picture.centre().x, stage.picture.top + WORDS_HEIGHT * stage.scale);
    stage.label(place, advice, TURN_COLOUR);
    stage.label(Place::new(place.x, stage.picture.bottom), remark, FAR_COLOUR);
}

fn draw_stretch(stage: &mut Stage, pixels: &[Point], width: f32, colour: u32) {
    for &[from, to] in pixels.array_windows() {
        let (from, to) = (stage.pixel(from), stage.pixel(to));
        // The tunnel leaves the picture, and jumps to its other side.
        let is_shown = (stage.picture.left..stage.picture.right).contains(&to.x);
        if is_shown && from.distance_to(to) < TILE * stage.scale {
            stage.canvas.line(from, to, width * stage.scale, colour);
        }
    }
}
