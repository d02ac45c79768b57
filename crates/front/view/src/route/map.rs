//! A map to print: the maze once for every few legs, with their turns in words below it.
//!
//! No leg crosses itself, and each leg of a panel has a lane of its own, so no line hides another.

use pacboard_machine::map::COLUMNS;
use pacboard_solver::{Cell, Food, Leg, Route};

use super::{chevron, step};
use crate::geometry::{Place, Rect};
use crate::{Canvas, FRAMES_PER_SECOND, GLYPH_HEIGHT, GLYPH_WIDTH, text_width};

const PAPER: u32 = 0xFFFFFF;
const INK: u32 = 0x000000;
const WALL: u32 = 0xD8DCE4;
const FOOD: u32 = 0x909090;

/// How a leg is drawn.
#[derive(Clone, Copy)]
struct Lane {
    colour: u32,
    /// From the middle of a corridor, both to the right and down.
    offset: f32,
}

/// The colours can be told apart with any colour vision, and in grey.
const LANES: [Lane; 3] = [
    Lane { colour: 0x0060B0, offset: -12.0 },
    Lane { colour: 0xE07000, offset: 12.0 },
    Lane { colour: 0x202020, offset: 0.0 },
];

const CELL: f32 = 24.0;
const CORRIDOR: f32 = 44.0;
const LINE_WIDTH: f32 = 4.0;
const BADGE: f32 = 30.0;
const MARGIN: f32 = 32.0;
const TEXT_SIZE: usize = 2;
const LINE_HEIGHT: f32 = 22.0;
const HEADING_HEIGHT: f32 = 90.0;
/// The rows above the maze are for the score.
const FIRST_ROW: usize = 3;
const ROWS: usize = 31;
const MAZE_WIDTH: f32 = CELL * COLUMNS as f32;
const MAZE_HEIGHT: f32 = CELL * ROWS as f32;
/// Each leg has room for two lines of words.
const WORDS_HEIGHT: f32 = 2.0 * LINE_HEIGHT + 10.0;
const PANEL_HEIGHT: f32 = MAZE_HEIGHT + 16.0 + WORDS_HEIGHT * LANES.len() as f32;

/// The map of `route`, which is a pattern for the game that is called `title`.
pub fn route_map(route: &Route, title: &str) -> Canvas {
    let legs = route.legs();
    let panels = legs.len().div_ceil(LANES.len()).max(1);
    let across = if panels == 4 { 2 } else { panels.min(3) };
    let width = across as f32 * (MAZE_WIDTH + MARGIN) + MARGIN;
    let height = HEADING_HEIGHT + panels.div_ceil(across) as f32 * (PANEL_HEIGHT + MARGIN) + MARGIN;
    let mut canvas = Canvas::default();
    canvas.clear((width as usize, height as usize), PAPER);
    draw_heading(&mut canvas, route, title);

    for (index, legs) in legs.chunks(LANES.len()).enumerate() {
        let corner = Place::new(
            MARGIN + (index % across) as f32 * (MAZE_WIDTH + MARGIN),
            MARGIN + HEADING_HEIGHT + (index / across) as f32 * (PANEL_HEIGHT + MARGIN),
        );
        let mut panel = Panel { canvas: &mut canvas, corner };
        panel.draw_maze(route.maze().cells(), &legs[0].food);
        for (leg, lane) in legs.iter().zip(LANES) {
            panel.draw_line(leg, lane);
        }
        for (row, (leg, lane)) in legs.iter().zip(LANES).enumerate() {
            let number = index * LANES.len() + row + 1;
            panel.draw_badge(panel.in_lane(leg.cells[0], lane), number, lane);
            panel.draw_words(leg, row, number, lane);
        }
    }
    canvas
}

fn draw_heading(canvas: &mut Canvas, route: &Route, title: &str) {
    let seconds = (route.frames().count() - 1) as f64 / FRAMES_PER_SECOND;
    let result = if route.is_cleared() { "Cleared" } else { "NOT cleared" };
    let (turns, score) = (route.turns().count(), route.score());
    let advice = match route.slack() {
        Some(0) | None => "Each turn must come on its exact frame.",
        Some(_) => "Hold each turn early, before its corner.",
    };
    let margin = MARGIN as usize;
    canvas.write((margin, margin), &format!("{title}, level {}", route.level()), 3, INK);
    let facts = format!("{result}: {seconds:.1} seconds, {turns} turns, {score} points.");
    canvas.write((margin, margin + 36), &facts, TEXT_SIZE, INK);
    canvas.write((margin, margin + 36 + LINE_HEIGHT as usize), advice, TEXT_SIZE, INK);
}

struct Panel<'a> {
    canvas: &'a mut Canvas,
    corner: Place,
}

impl Panel<'_> {
    fn centre(&self, cell: Cell) -> Place {
        let row = cell.row as f32 - FIRST_ROW as f32;
        self.corner.moved((cell.column as f32 + 0.5) * CELL, (row + 0.5) * CELL)
    }

    fn in_lane(&self, cell: Cell, lane: Lane) -> Place {
        let cell = Cell { column: cell.column.min(COLUMNS - 1), ..cell };
        self.centre(cell).moved(lane.offset, lane.offset)
    }

    fn draw_maze(&mut self, cells: &[Cell], food: &[(Cell, Food)]) {
        self.canvas.rectangle(Rect::at(self.corner, MAZE_WIDTH, MAZE_HEIGHT), WALL, 1.0);
        for &cell in cells.iter().filter(|cell| cell.is_shown()) {
            self.canvas.rectangle(Rect::square(self.centre(cell), CORRIDOR / 2.0), PAPER, 1.0);
        }
        for &(cell, kind) in food {
            let diameter = if kind == Food::Energizer { 18.0 } else { 4.0 };
            self.canvas.dot(self.centre(cell), diameter, FOOD);
        }
    }

    fn draw_line(&mut self, leg: &Leg, lane: Lane) {
        /// There is an arrowhead on one step in so many.
        const ARROW_STEPS: usize = 4;

        let mut strokes = Vec::new();
        for &[from, to] in leg.cells.array_windows() {
            let Some(way) = from.way_to(to).map(step) else { continue };
            // Into the tunnel and out of it, a line goes a step beyond the maze.
            let (start, end) = (self.in_lane(from, lane), self.in_lane(to, lane));
            strokes.push(match (from.is_shown(), to.is_shown()) {
                (true, true) => (start, end, way),
                (true, false) => (start, start.moved(way.x * CELL, 0.0), way),
                (false, true) => (end.moved(-way.x * CELL, 0.0), end, way),
                (false, false) => continue,
            });
        }
        // A border of paper shows which line goes on where two cross.
        for (width, colour) in [(LINE_WIDTH + 4.0, PAPER), (LINE_WIDTH, lane.colour)] {
            for &(start, end, _) in &strokes {
                self.canvas.line(start, end, width, colour);
            }
        }
        for (index, &(start, end, way)) in strokes.iter().enumerate() {
            let is_last = index + 1 == strokes.len();
            let is_straight = strokes[index.saturating_sub(1)].2 == way;
            if is_last {
                chevron(self.canvas, end, way, 8.0, LINE_WIDTH, lane.colour);
            } else if index % ARROW_STEPS == 2 && is_straight {
                chevron(
                    self.canvas,
                    Rect::between(start, end).centre(),
                    way,
                    6.0,
                    3.0,
                    lane.colour,
                );
            }
        }
    }

    fn draw_badge(&mut self, centre: Place, number: usize, lane: Lane) {
        self.canvas.dot(centre, BADGE + 4.0, PAPER);
        self.canvas.dot(centre, BADGE, lane.colour);
        let text = number.to_string();
        let width = (text_width(&text, TEXT_SIZE) - TEXT_SIZE) as f32;
        let height = ((GLYPH_HEIGHT - 1) * TEXT_SIZE) as f32;
        self.write(centre.moved(-width / 2.0, -height / 2.0), &text, PAPER);
    }

    fn draw_words(&mut self, leg: &Leg, row: usize, number: usize, lane: Lane) {
        let corner = self.corner.moved(0.0, MAZE_HEIGHT + 16.0 + row as f32 * WORDS_HEIGHT);
        self.draw_badge(corner.moved(BADGE / 2.0, BADGE / 2.0), number, lane);
        let indent = BADGE + 12.0;
        let columns = (MAZE_WIDTH - indent) as usize / (GLYPH_WIDTH * TEXT_SIZE);
        let mut lines = vec![String::new()];
        for word in leg.words().split_inclusive(' ') {
            match lines.last_mut().filter(|line| line.len() + word.len() <= columns) {
                Some(line) => line.push_str(word),
                None => lines.push(word.into()),
            }
        }
        for (index, line) in lines.iter().enumerate() {
            self.write(corner.moved(indent, 6.0 + index as f32 * LINE_HEIGHT), line, INK);
        }
    }

    fn write(&mut self, corner: Place, text: &str, colour: u32) {
        self.canvas.write((corner.x as usize, corner.y as usize), text, TEXT_SIZE, colour);
    }
}
