//! One turn on the maze: the tile, the target and how it arose, each exit's distance, and the winner.

use pacboard_ghosts::{Decision, Direction, Exit, Ghost, Point, Progress, Turn};

use crate::canvas::Label;
use crate::geometry::{Place, Rect};
use crate::stage::{PLAYER_COLOUR, Stage, TILE, colour_of};

const OVERFLOW_COLOUR: u32 = 0xFFFF40;
const LOSER_COLOUR: u32 = 0xE0E4F0;
const BARRED_COLOUR: u32 = 0xA0A8B8;
const TRIAL_COLOUR: u32 = 0xFFD75E;
/// Clyde retreats when he is closer to the player than this many tiles.
const CLYDE_RANGE: f32 = 8.0;

fn colour(turn: &Turn) -> u32 {
    turn.ghost().map_or(PLAYER_COLOUR, colour_of)
}

/// A turn that has the maze to itself. There is room for a crab's name too.
pub(crate) fn draw_alone(stage: &mut Stage, turn: &Turn) {
    draw(stage, turn, &full_name(turn));
}

/// The same for a turn that is under way, with only what the program has found so far. The exit on
/// trial is lit, a barred one says why, and the best so far is drawn as the winner.
pub(crate) fn draw_so_far(stage: &mut Stage, turn: &Turn, progress: &Progress) {
    let tile = stage.tile(turn.tile);
    if let Some(direction) = progress.trying {
        let exit = stage.square(stage.towards(tile, direction, TILE));
        stage.canvas.outline(exit.grown(stage.scale), 1.5 * stage.scale, TRIAL_COLOUR);
    }
    let exits = progress.exits.map(|exit| exit.unwrap_or(Exit::Unscored));
    draw_lines_and_distances(stage, &Turn { exits, ..turn.clone() }, progress.best);
    for (direction, exit) in Direction::ALL.into_iter().zip(progress.exits) {
        let reason = match exit {
            Some(Exit::Wall) => "wall",
            Some(Exit::Reverse) => "reverse",
            Some(Exit::Unscored) => "barred",
            Some(Exit::Open(_)) | None => continue,
        };
        stage.label(stage.towards(tile, direction, 2.0 * TILE), reason, BARRED_COLOUR);
    }
    draw_aim(stage, turn, progress.best, &full_name(turn));
}

fn full_name(turn: &Turn) -> String {
    let mut name = turn.ghost().map_or("target", Ghost::title).to_owned();
    if let Some(crab) = turn.decision.as_ref().and_then(|decision| decision.crab_name) {
        name += &format!("/{crab}");
    }
    name
}

/// The tile, the chosen exit, and the target with this `name`.
pub(crate) fn draw(stage: &mut Stage, turn: &Turn, name: &str) {
    draw_aim(stage, turn, Some(turn.choice), name);
}

fn draw_aim(stage: &mut Stage, turn: &Turn, choice: Option<Direction>, name: &str) {
    let tile = stage.tile(turn.tile);
    stage.canvas.outline(stage.square(tile), (stage.scale / 2.0).ceil(), colour(turn));
    stage.canvas.keep_clear(stage.square(tile));
    if let Some(choice) = choice {
        draw_arrow(stage, tile, choice, colour(turn));
    }
    let Some(target) = turn.target.map(|target| stage.tile(target)) else { return };
    draw_target(stage, turn, target, name);
    if let Some(decision) = turn.decision.as_ref().filter(|_| turn.retargeting.is_none()) {
        draw_origin(stage, decision, target);
    }
}

/// The distances, and a line from each open exit to the target. The winner's line is solid.
pub(crate) fn draw_exits(stage: &mut Stage, turn: &Turn) {
    draw_lines_and_distances(stage, turn, Some(turn.choice));
}

fn draw_lines_and_distances(stage: &mut Stage, turn: &Turn, winner: Option<Direction>) {
    let Some(target) = turn.target.map(|target| stage.tile(target)) else { return };
    let tile = stage.tile(turn.tile);
    let unit = stage.scale;
    for (direction, _) in turn.open_exits() {
        let exit = stage.towards(tile, direction, TILE);
        if Some(direction) == winner {
            stage.canvas.line(exit, target, unit.max(1.5), colour(turn));
        } else {
            stage.canvas.dashes(exit, target, (0.6 * unit).max(1.0), 2.0 * unit, LOSER_COLOUR);
        }
    }
    draw_distances(stage, turn, winner);
}

/// For each open exit: the tile that it leads to, and the squared distance that the program found.
/// The winner's number is lit.
pub(crate) fn draw_distances(stage: &mut Stage, turn: &Turn, winner: Option<Direction>) {
    let tile = stage.tile(turn.tile);
    for (direction, distance) in turn.open_exits() {
        let exit = stage.towards(tile, direction, TILE);
        let is_winner = Some(direction) == winner;
        let colour = if is_winner { colour(turn) } else { LOSER_COLOUR };
        stage.canvas.dot(exit, 3.0 * stage.scale, colour);
        stage.canvas.keep_clear(stage.square(exit));
        // The label goes just beyond the exit.
        let centre = stage.towards(exit, direction, TILE);
        let label = Label::new(centre, distance.to_string(), colour);
        stage.labels.push(Label { is_inverted: is_winner, ..label });
    }
}

fn draw_target(stage: &mut Stage, turn: &Turn, target: Place, name: &str) {
    let unit = stage.scale;
    // Rings of different sizes stay apart where two ghosts share a target.
    let radius = (4.5 + 1.3 * f32::from(turn.ghost().map_or(0, |ghost| ghost as u8))) * unit;
    let shown = stage.canvas.bounds().grown(-radius).last_on_line(stage.tile(turn.tile), target);
    stage.canvas.circle(shown, radius, unit, colour(turn));
    for direction in Direction::ALL {
        stage.canvas.line(shown, stage.towards(shown, direction, 3.0), unit, colour(turn));
    }
    stage.canvas.keep_clear(Rect::square(shown, radius));

    let remark = if shown.distance_to(target) > radius { " (further)" } else { "" };
    stage.label_below(shown.moved(0.0, radius + unit), format!("{name}{remark}"), colour(turn));
}

/// How the target follows from where the player is.
fn draw_origin(stage: &mut Stage, decision: &Decision, target: Place) {
    let unit = stage.scale;
    let colour = colour_of(decision.ghost);
    let player = stage.tile(decision.player);
    if decision.range.is_some() {
        let radius = CLYDE_RANGE * TILE * unit;
        stage.canvas.circle(player, radius, 0.6 * unit, colour);
        stage.label(player.moved(0.0, -radius), format!("{CLYDE_RANGE} tiles"), colour);
    }
    stage.canvas.keep_clear(stage.square(player).grown(3.0 * unit));
    let Some(lead_tile) = decision.lead() else { return };
    let lead = stage.tile(lead_tile);
    if decision.overflowed() {
        // Where the lead would have ended, had it not spilt sideways.
        let intended = stage.tile(Point { x: decision.player.x, y: lead_tile.y });
        stage.canvas.line(player, intended, unit, colour);
        stage.canvas.line(intended, lead, 1.25 * unit, OVERFLOW_COLOUR);
        stage.canvas.keep_clear(Rect::between(player, intended).grown(2.0 * unit));
        stage.canvas.keep_clear(Rect::between(intended, lead).grown(2.0 * unit));
        stage.label_above(intended.moved(0.0, -2.0 * unit), "up overflow", OVERFLOW_COLOUR);
    } else {
        stage.canvas.line(player, lead, unit, colour);
        stage.canvas.keep_clear(Rect::between(player, lead).grown(2.0 * unit));
    }
    if decision.ghost == Ghost::Inky {
        let blinky = stage.tile(decision.blinky);
        stage.canvas.line(blinky, lead, unit, colour);
        stage.canvas.dashes(lead, target, unit, 3.0 * unit, colour);
        stage.canvas.dot(blinky, 3.5 * unit, colour_of(Ghost::Blinky));
        stage.canvas.dot(lead, 3.5 * unit, colour);
    }
}

fn draw_arrow(stage: &mut Stage, tile: Place, direction: Direction, colour: u32) {
    let tip = stage.towards(tile, direction, 11.0);
    let neck = stage.towards(tile, direction, 8.0);
    let [barb, other_barb] = [1, 3].map(|quarter_turns| {
        stage.towards(neck, Direction::ALL[(direction as usize + quarter_turns) % 4], 3.0)
    });
    // A black edge first, so that it shows over a ghost.
    for (width, colour) in [(2.4, 0), (1.2, colour)] {
        for end in [tile, barb, other_barb] {
            stage.canvas.line(end, tip, width * stage.scale, colour);
        }
    }
}
