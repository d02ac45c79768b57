//! A pattern's route: as a map to print, and as a guide over the game.

pub(crate) mod guide;
mod map;

pub use guide::Guide;
pub use map::route_map;

use pacboard_ghosts::Direction;

use crate::Canvas;
use crate::geometry::Place;

/// One step this way, to the right and down.
fn step(way: Direction) -> Place {
    let (right, down) = way.step();
    Place::new(right.into(), down.into())
}

/// An arrowhead whose middle is at `centre`. Each of its sides is `size` long and wide.
fn chevron(canvas: &mut Canvas, centre: Place, way: Place, size: f32, width: f32, colour: u32) {
    let tip = centre.moved(way.x * size / 2.0, way.y * size / 2.0);
    for side in [-size, size] {
        let end = tip.moved(way.y * side - way.x * size, way.x * side - way.y * size);
        canvas.line(tip, end, width, colour);
    }
}
