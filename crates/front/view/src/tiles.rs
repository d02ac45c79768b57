//! The grid, the marked zones, and the tile that each actor counts as being on.

use pacboard_ghosts::{Mood, Point, Scene};
use pacboard_machine::Machine;

use crate::geometry::{Place, Rect};
use crate::stage::{ACTOR_COLOURS, Stage, TILE};

/// Tiles that the program marks with a colour code.
struct Zone {
    code: u8,
    tint: u32,
    name: &'static str,
}

const ZONES: [Zone; 2] = [
    Zone { code: 0x1A, tint: 0xFF3030, name: "no turning" },
    Zone { code: 0x1B, tint: 0x4080FF, name: "slow" },
];
/// Tiles with this code or a greater one are walls.
const FIRST_WALL: u8 = 0xC0;
/// The rows at the top and at the bottom that are for the score and the lives.
const STATUS_ROWS: usize = 2;

pub(crate) fn draw(stage: &mut Stage, machine: &Machine, scene: Option<&Scene>) {
    draw_grid(stage);
    if let Some(scene) = scene {
        for zone in &ZONES {
            draw_zone(stage, machine, zone);
        }
        draw_actors(stage, scene);
    }
}

fn draw_grid(stage: &mut Stage) {
    let picture = stage.picture;
    let step = TILE * stage.scale;
    for column in 1..(picture.width() / step).round() as usize {
        let left = picture.left + step * column as f32;
        stage.canvas.rectangle(Rect { left, right: left + 1.0, ..picture }, 0xFFFFFF, 0.2);
    }
    for row in 1..(picture.height() / step).round() as usize {
        let top = picture.top + step * row as f32;
        stage.canvas.rectangle(Rect { top, bottom: top + 1.0, ..picture }, 0xFFFFFF, 0.2);
    }
}

fn draw_zone(stage: &mut Stage, machine: &Machine, zone: &Zone) {
    let (width, height) = machine.picture().size();
    let [columns, rows] = [width, height].map(|pixels| pixels / TILE as usize);
    for row in STATUS_ROWS..rows - STATUS_ROWS {
        let is_marked = |&column: &usize| {
            let tile = machine.tile_at(column, row);
            machine.peek(tile.colour) == zone.code && machine.peek(tile.code) < FIRST_WALL
        };
        let marked: Vec<usize> = (0..columns).filter(is_marked).collect();
        for run in marked.chunk_by(|column, next| column + 1 == *next) {
            let [first, last] = [run[0], run[run.len() - 1]].map(|column| stage.cell(column, row));
            let strip = Rect::between(first, last).grown(TILE / 2.0 * stage.scale);
            stage.canvas.rectangle(strip, zone.tint, 0.45);
            stage.canvas.keep_clear(strip);
            stage.label_below(Place::new(strip.centre().x, strip.bottom), zone.name, 0xFFFFFF);
        }
    }
}

fn draw_actors(stage: &mut Stage, scene: &Scene) {
    for (index, (actor, colour)) in scene.actors.iter().zip(ACTOR_COLOURS).enumerate() {
        // The program does not keep a ghost's tile while it is in the house.
        if actor.pixel != Point::default() && scene.moods.get(index) != Some(&Mood::Home) {
            let square = stage.square(stage.tile(actor.tile));
            stage.canvas.outline(square.grown(1.0), stage.scale + 2.0, 0);
            stage.canvas.outline(square, stage.scale, colour);
        }
    }
}
