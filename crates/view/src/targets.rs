//! Each ghost's latest decision: its target, how that arose, and the exit that it chose.

use pacboard_ghosts::{Decision, Direction, Ghost, Mode, Mood, Point, Scene};
use pacboard_session::Session;

use crate::canvas::Place;
use crate::stage::{ACTOR_COLOURS, Stage};

/// A ghost is not asked in a red zone or the tunnel, so its last decision can be this old.
const FRESH_FRAMES: u64 = 150;
const OVERFLOW: u32 = 0xFFFF40;

/// A label's centre, text and colour, and the side of its subject that it is on.
type Label = (Place, String, u32, f32);
const ABOVE: f32 = -1.0;
const BELOW: f32 = 1.0;

pub(crate) fn draw(stage: &mut Stage, scene: &Scene, session: &Session, with_paths: bool) {
    let frame = session.machine().frame();
    let mut labels = Vec::new();
    for ghost in Ghost::ALL.into_iter().rev() {
        let (actor, mood, colour) = (
            scene.actors[ghost as usize],
            scene.moods[ghost as usize],
            ACTOR_COLOURS[ghost as usize],
        );
        if actor.pixel == Point::default() {
            continue;
        }
        let latest = session.decisions().find(|decision| decision.ghost == ghost);
        let latest = latest
            .filter(|decision| mood != Mood::Home && frame <= decision.time.frame() + FRESH_FRAMES);
        let body = stage.pixel(actor.pixel);
        if let Some(decision) = latest {
            draw_decision(stage, decision, colour, &mut labels);
        }
        let state = if latest.is_some_and(|decision| decision.mode == Mode::Retreat) {
            "retreat"
        } else {
            mood.name()
        };
        labels.push(((body.0, body.1 - 11.0 * stage.scale), state.to_owned(), colour, ABOVE));
    }
    place_labels(stage, labels);

    let (from, to) = stage.corners();
    let key = if with_paths {
        "(+) target   -> chosen exit   ... path ahead"
    } else {
        "(+) target   -> chosen exit"
    };
    stage.label(((from.0 + to.0) / 2.0, to.1 + 27.0 * stage.scale), key, 0xA0A8B8);
}

fn draw_decision(stage: &mut Stage, decision: &Decision, colour: u32, labels: &mut Vec<Label>) {
    let (unit, tile, player) =
        (stage.scale, stage.tile(decision.tile), stage.tile(decision.player));
    let (from, to) = stage.square(tile, 4.0);
    stage.canvas.outline(from, to, (unit / 2.0).ceil(), colour);
    draw_arrow(stage, tile, decision.choice, colour);
    let Some(target) = decision.target.map(|target| stage.tile(target)) else { return };

    if let Some(lead) = decision.lead() {
        // Where the lead would have ended, had it not spilt sideways.
        let (intended, lead) =
            (stage.tile(Point { x: decision.player.x, y: lead.y }), stage.tile(lead));
        if decision.overflowed() {
            stage.canvas.line(player, intended, unit, None, colour);
            stage.canvas.line(intended, lead, unit * 1.25, None, OVERFLOW);
            labels.push((
                (intended.0 + 27.0 * unit, intended.1),
                "up overflow".into(),
                OVERFLOW,
                ABOVE,
            ));
        } else {
            stage.canvas.line(player, lead, unit, None, colour);
        }
        if decision.ghost == Ghost::Inky {
            let blinky = stage.tile(decision.blinky);
            stage.canvas.line(blinky, lead, unit, None, colour);
            stage.canvas.line(lead, target, unit, Some(3.0 * unit), colour);
            stage.canvas.dot(blinky, 3.5 * unit, ACTOR_COLOURS[0]);
            stage.canvas.dot(lead, 3.5 * unit, colour);
        }
    }
    if decision.range.is_some() {
        stage.canvas.circle(player, 64.0 * unit, unit * 0.6, colour);
        labels.push(((player.0, player.1 - 64.0 * unit), "8 tiles".into(), colour, ABOVE));
    }

    // Rings of different sizes stay apart where two ghosts share a target.
    let radius = (4.5 + 1.3 * decision.ghost as u8 as f32) * unit;
    let room = (stage.canvas.width() as f32 - radius, stage.canvas.height() as f32 - radius);
    let shown = (target.0.min(room.0).max(radius), target.1.min(room.1).max(radius));
    stage.canvas.circle(shown, radius, unit, colour);
    for direction in Direction::ALL {
        stage.canvas.line(shown, stage.towards(shown, direction, 3.0), unit, None, colour);
    }
    let name =
        format!("{}{}", decision.ghost.title(), if shown == target { "" } else { " (further)" });
    labels.push(((shown.0, shown.1 + radius + 5.0 * unit), name, colour, BELOW));
}

fn draw_arrow(stage: &mut Stage, tile: Place, direction: Direction, colour: u32) {
    let (tip, neck) = (stage.towards(tile, direction, 11.0), stage.towards(tile, direction, 8.0));
    let sides = [1, 3]
        .map(|turn| stage.towards(neck, Direction::ALL[(direction as usize + turn) % 4], 3.0));
    for (width, colour) in [(2.4, 0), (1.2, colour)] {
        [tile, sides[0], sides[1]]
            .into_iter()
            .for_each(|end| stage.canvas.line(end, tip, width * stage.scale, None, colour));
    }
}

/// Moves each label away from what it names until it covers no other.
fn place_labels(stage: &mut Stage, labels: Vec<Label>) {
    let cell = 8.0 * stage.text_size() as f32;
    let mut placed: Vec<(Place, f32)> = Vec::new();
    for (mut centre, text, colour, way) in labels {
        let reach = cell * text.len() as f32 / 2.0;
        while placed.iter().any(|(other, its)| {
            (other.0 - centre.0).abs() < reach + its + 2.0
                && (other.1 - centre.1).abs() < 1.3 * cell
        }) {
            centre.1 += way * 1.4 * cell;
        }
        stage.label(centre, &text, colour);
        placed.push((centre, reach));
    }
}

/// A dotted trail in front of each ghost, a little to one side so that shared ones all show.
pub(crate) fn draw_paths(stage: &mut Stage, now: &Scene, future: &[Scene]) {
    for ghost in (0..4).filter(|&ghost| now.actors[ghost].pixel != Point::default()) {
        let shift = (ghost as f32 - 1.5) * 1.6 * stage.scale;
        let outside = future.iter().filter(|scene| scene.moods[ghost] != Mood::Home);
        let mut last = now.actors[ghost].pixel;
        for pixel in outside.map(|scene| scene.actors[ghost].pixel) {
            // Dots that are fixed to the maze do not shimmer as the ghost moves.
            if (pixel.x / 4, pixel.y / 4) != (last.x / 4, last.y / 4) {
                let (x, y) = stage.pixel(Point { x: pixel.x & !3, y: pixel.y & !3 });
                stage.canvas.dot((x + shift, y + shift), 1.6 * stage.scale, ACTOR_COLOURS[ghost]);
                last = pixel;
            }
        }
    }
}
