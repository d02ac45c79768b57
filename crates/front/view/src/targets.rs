//! What each ghost is doing: its mood, its latest decision and its path ahead.

use pacboard_ghosts::{Decision, Ghost, Mode, Mood, Point, Scene, Turn};
use pacboard_session::Session;

use crate::stage::{Stage, TILE, colour_of};
use crate::turn;

/// A ghost is not asked in a red zone or the tunnel, so its last decision can be this old.
const FRESH_FRAMES: u64 = 150;
/// A path has a dot at every this many pixels.
const DOT_SPACING: u8 = 4;

/// The ghosts that are on the screen: all of them, or `only` one.
fn shown(scene: &Scene, only: Option<Ghost>) -> impl Iterator<Item = Ghost> {
    Ghost::ALL.into_iter().filter(move |&ghost| {
        only.is_none_or(|only| only == ghost)
            && scene.actors[ghost as usize].pixel != Point::default()
    })
}

/// A ghost's recent decisions, the latest first.
fn decisions(session: &Session, ghost: Ghost) -> impl Iterator<Item = &Decision> {
    let frame = session.machine().frame();
    session.decisions().filter(move |decision| {
        decision.ghost == ghost && frame <= decision.time.frame() + FRESH_FRAMES
    })
}

/// A tile passes too quickly for its distances to be read, so they stay until the next real choice.
fn draw_last_choice(stage: &mut Stage, session: &Session, latest: &Decision) {
    let mut own = decisions(session, latest.ghost).take_while(|it| it.mode == latest.mode);
    match own.find(|decision| decision.is_real_choice()) {
        Some(choice) if choice.target == latest.target => turn::draw_exits(stage, &choice.into()),
        Some(choice) => turn::draw_distances(stage, &choice.into(), Some(choice.choice)),
        None => {}
    }
}

pub(crate) fn draw(stage: &mut Stage, scene: &Scene, session: &Session, only: Option<Ghost>) {
    let turns: Vec<Turn> = shown(scene, only)
        .filter(|&ghost| scene.moods[ghost as usize] != Mood::Home)
        .filter_map(|ghost| decisions(session, ghost).next())
        .map(Turn::from)
        .collect();
    if let (Some(_), [turn @ Turn { decision: Some(latest), .. }]) = (only, &turns[..]) {
        draw_last_choice(stage, session, latest);
        turn::draw_alone(stage, turn);
    } else {
        for turn in turns.iter().filter(|turn| turn.is_real_choice()) {
            turn::draw_exits(stage, turn);
        }
        // Blinky comes last, and so on top.
        for turn in turns.iter().rev() {
            turn::draw(stage, turn, turn.title());
        }
    }
    for ghost in shown(scene, only) {
        let is_retreating = turns
            .iter()
            .filter_map(|turn| turn.decision.as_ref())
            .any(|decision| decision.ghost == ghost && decision.mode == Mode::Retreat);
        let mood = scene.moods[ghost as usize];
        let state = if is_retreating { Mode::Retreat.name() } else { mood.name() };
        let body = stage.pixel(scene.actors[ghost as usize].pixel);
        stage.canvas.keep_clear(stage.square(body));
        stage.label_above(body.moved(0.0, -TILE * stage.scale), state, colour_of(ghost));
    }
}

/// A dotted trail in front of each ghost, a little to one side so that shared ones all show.
pub(crate) fn draw_paths(stage: &mut Stage, now: &Scene, future: &[Scene], only: Option<Ghost>) {
    // Dots that are fixed to the maze do not shimmer as the ghost moves.
    let dot_under = |pixel: Point| Point {
        x: pixel.x - pixel.x % DOT_SPACING,
        y: pixel.y - pixel.y % DOT_SPACING,
    };
    let diameter = 1.6 * stage.scale;
    for ghost in shown(now, only) {
        let index = ghost as usize;
        let shift = (index as f32 - 1.5) * diameter;
        let mut last = dot_under(now.actors[index].pixel);
        for scene in future.iter().filter(|scene| scene.moods[index] != Mood::Home) {
            let dot = dot_under(scene.actors[index].pixel);
            if dot != last {
                stage.canvas.dot(stage.pixel(dot).moved(shift, shift), diameter, colour_of(ghost));
                last = dot;
            }
        }
    }
}
