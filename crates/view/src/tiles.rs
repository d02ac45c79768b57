//! The grid, the marked zones, and the tile that each actor counts as being on.

use pacboard_ghosts::{Mood, Point, Scene};
use pacboard_machine::Machine;

use crate::stage::{ACTOR_COLOURS, Stage};

/// The colour code that marks each zone, its tint and its name.
const ZONES: [(u8, u32, &str); 2] = [(0x1A, 0xFF3030, "no turning"), (0x1B, 0x4080FF, "slow")];
const FIRST_WALL: u8 = 0xC0;

pub(crate) fn draw(stage: &mut Stage, machine: &Machine, scene: Option<&Scene>) {
    let (from, to) = stage.corners();
    let step = 8.0 * stage.scale;
    for x in (1..28).map(|column| from.0 + step * column as f32) {
        stage.canvas.rectangle((x, from.1), (x + 1.0, to.1), 0xFFFFFF, 0.2);
    }
    for y in (1..36).map(|row| from.1 + step * row as f32) {
        stage.canvas.rectangle((from.0, y), (to.0, y + 1.0), 0xFFFFFF, 0.2);
    }
    let Some(scene) = scene else { return };

    for (code, tint, name) in ZONES {
        for y in 0x20..0x40_u8 {
            let cell = |x: u8| 0x4040 + 32 * u16::from(x - 0x20) + u16::from(y - 0x20);
            let is_marked = |&x: &u8| {
                machine.peek(cell(x) + 0x400) == code && machine.peek(cell(x)) < FIRST_WALL
            };
            let marked: Vec<u8> = (0x20..0x3C).filter(is_marked).collect();
            for run in marked.chunk_by(|a, b| a + 1 == *b) {
                let ends = [run[0], run[run.len() - 1]].map(|x| stage.tile(Point { x, y }));
                let (left, right) = (ends[0].0.min(ends[1].0), ends[0].0.max(ends[1].0));
                let (from, to) = (
                    stage.square((left, ends[0].1), 4.0).0,
                    stage.square((right, ends[0].1), 4.0).1,
                );
                stage.canvas.rectangle(from, to, tint, 0.45);
                stage.label(((left + right) / 2.0, ends[0].1), name, 0xFFFFFF);
            }
        }
    }
    for (index, (actor, colour)) in scene.actors.iter().zip(ACTOR_COLOURS).enumerate() {
        // The program does not keep a ghost's tile while it is in the house.
        if actor.pixel != Point::default() && scene.moods.get(index) != Some(&Mood::Home) {
            let (from, to) = stage.square(stage.tile(actor.tile), 4.0);
            stage.canvas.outline(
                (from.0 - 1.0, from.1 - 1.0),
                (to.0 + 1.0, to.1 + 1.0),
                stage.scale + 2.0,
                0,
            );
            stage.canvas.outline(from, to, stage.scale, colour);
        }
    }
}
