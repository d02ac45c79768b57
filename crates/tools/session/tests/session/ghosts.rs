//! The ghost log and the path ahead, against the 1980 rules.

use std::collections::HashMap;

use pacboard_ghosts::{Scene, SceneReader};
use pacboard_machine::Model;
use pacboard_session::{Lookahead, Notice, Session, parse_buttons};
use serde_json::{Value, json};

use crate::rig::{byte, listen, maze, play, run_to, settings};

type Tile = [u8; 2];

const GHOSTS: [&str; 4] = ["blinky", "pinky", "inky", "clyde"];
const CORNERS: [Tile; 4] = [[0x22, 0x1D], [0x39, 0x1D], [0x20, 0x40], [0x3B, 0x40]];
const DOOR: Tile = [0x2E, 0x2C];
/// By the program's code. X grows leftwards.
const WAYS: [(&str, [i8; 2]); 4] =
    [("right", [-1, 0]), ("down", [0, 1]), ("left", [1, 0]), ("up", [0, -1])];

fn ahead(tile: Tile, way: usize, count: i8) -> Tile {
    [0, 1].map(|axis| tile[axis].wrapping_add_signed(WAYS[way].1[axis] * count))
}

fn gap(a: Tile, b: Tile) -> u16 {
    (0..2).map(|axis| u32::from(a[axis].abs_diff(b[axis])).pow(2)).sum::<u32>() as u16
}

/// The line that the rules call for, worked out from the game's RAM alone.
fn by_the_rules(session: &Session, ghost: usize, is_frightened: bool) -> Value {
    let byte = |name, index| byte(session, name, index);
    let tile_of = |name, index| [byte(name, 2 * index + 1), byte(name, 2 * index)];
    let (tile, blinky) = (tile_of("ghost_next_tile", ghost), tile_of("ghost_next_tile", 0));
    let (player, facing) = (tile_of("pac_tile", 0), usize::from(byte("pac_heading", 0)));
    let heading = usize::from(byte("ghost_heading", ghost));
    let spills = facing == 3 && !session.setup().settings.practice.bugfix;
    let lead = |count| ahead(ahead(player, facing, count), 2, if spills { count } else { 0 });
    let scatters = byte("phase_index", 0) % 2 == 0 && (ghost > 0 || byte("elroy_1", 0) == 0);
    let (mode, target) = match ghost {
        _ if byte("ghost_life_state", ghost) != 0 => ("eyes", Some(DOOR)),
        _ if is_frightened => ("frightened", None),
        _ if scatters => ("scatter", Some(CORNERS[ghost])),
        1 => ("chase", Some(lead(4))),
        2 => ("chase", Some([0, 1].map(|a| lead(2)[a].wrapping_mul(2).wrapping_sub(blinky[a])))),
        3 if gap(tile, player) < 64 => ("retreat", Some(CORNERS[3])),
        _ => ("chase", Some(player)),
    };

    let is_open = |&way: &usize| {
        let [x, y] = ahead(tile, way, 1).map(u16::from);
        way != heading ^ 2 && session.machine().peek(0x4040 + 32 * (x % 32) + y - 0x20) < 0xC0
    };
    let score = |way| target.map(|target| gap(ahead(tile, way, 1), target));
    let exits = (0..4).filter(is_open).filter_map(|way| Some((WAYS[way].0, score(way)?)));
    let choice = if target.is_some() {
        (0..4).rev().filter(is_open).min_by_key(|&way| score(way))
    } else {
        let drawn = session.machine().peek(u16::from_be_bytes(tile_of("random_state", 0)));
        (0..4).map(|turns| (usize::from(drawn) + turns) % 4).find(is_open)
    };
    json!({
        "frame": session.machine().frame(), "ghost": GHOSTS[ghost], "mode": mode, "tile": tile,
        "heading": WAYS[heading].0, "target": target, "player": player,
        "player_heading": WAYS[facing].0, "blinky": blinky, "exits": HashMap::<_, _>::from_iter(exits),
        "choice": WAYS[choice.unwrap_or(heading)].0,
    })
}

/// Checks every decision up to `frames`. Counts them by mode, as `tie`, and as `up` if Pinky or
/// Inky chases a player who faces up.
fn check(mut session: Session, frames: u64) -> HashMap<&'static str, u32> {
    let (mut counts, mut was_frightened) = (HashMap::new(), [false; 4]);
    session.watch_ghosts().unwrap();
    listen(&mut session, frames, |notice, session| {
        let is_frightened = [0, 1, 2, 3].map(|ghost| byte(session, "ghost_frightened", ghost) != 0);
        let Notice::Decision(decision) = notice else { return was_frightened = is_frightened };
        let logged: Value = serde_json::from_str(&decision.to_json()).unwrap();
        // Fright can start or end in this frame, just after the decision was asked for.
        let ghost = decision.ghost as usize;
        let lawful = [is_frightened, was_frightened]
            .map(|fright| by_the_rules(session, ghost, fright[ghost]));
        assert!(lawful.contains(&logged), "{logged}\n{}", lawful[0]);
        *counts.entry(decision.mode.name()).or_default() += 1;
        let best = decision.open_exits().map(|exit| exit.1).min();
        let is_tie = decision.open_exits().filter(|exit| Some(exit.1) == best).count() > 1;
        assert_eq!(decision.explain().concat().contains("it ties with"), is_tie);
        *counts.entry("tie").or_default() += u32::from(is_tie);
        if decision.lead().is_some() && logged["player_heading"] == "up" {
            *counts.entry("up").or_default() += 1;
            let is_told = decision.explain().concat().contains("overflow");
            assert_eq!(is_told, !session.setup().settings.practice.bugfix);
        }
    });
    counts
}

#[test]
fn every_logged_decision_keeps_the_rules() {
    // The recorded game, and then the title and the demo.
    let counts = check(maze(settings(Model::Board, "")), 20_000);
    for kind in ["scatter", "chase", "retreat", "eyes", "frightened", "tie", "up"] {
        assert!(counts.get(kind) > Some(&2), "{counts:?}");
    }
}

#[test]
fn with_the_fix_pinky_and_inky_aim_straight_up() {
    let counts = check(maze(settings(Model::Mame, "bugfix invincible")), 4000);
    assert!(counts["up"] > 10, "{counts:?}");
}

#[test]
fn watching_changes_nothing_and_the_path_ahead_is_the_one_taken() {
    let (mut plain, mut watched) =
        (maze(settings(Model::Board, "invincible")), maze(settings(Model::Board, "invincible")));
    for session in [&mut plain, &mut watched] {
        play(session, "60 coin1\n64 none\n90 start1\n94 none");
    }
    watched.watch_ghosts().unwrap();
    let reader = SceneReader::new(watched.symbols()).unwrap();
    let (mut lookahead, mut foreseen, mut came_true) =
        (Lookahead::default(), Vec::<Scene>::new(), 0);
    for frame in 400..1400 {
        run_to(&mut plain, frame);
        run_to(&mut watched, frame);
        assert!(plain.machine().ram() == watched.machine().ram());
        if let Some(scene) = foreseen.pop() {
            assert_eq!(reader.read(plain.machine()), Some(scene), "frame {frame}");
            came_true += 1;
        }
        if frame % 250 == 0 {
            let stick = parse_buttons(["up", "right", "down"][frame as usize / 250 % 3]).unwrap();
            plain.hold(stick);
            watched.hold(stick);
            foreseen.clear();
        }
        let scenes = lookahead.scenes(&watched, &reader);
        if foreseen.is_empty() {
            foreseen.extend(scenes.into_iter().rev());
        }
    }
    assert!(came_true > 900, "{came_true}");
}

#[test]
fn the_path_ahead_does_not_peek_at_a_recording() {
    let mut session = maze(settings(Model::Board, ""));
    let reader = SceneReader::new(session.symbols()).unwrap();
    run_to(&mut session, 500);
    assert!(session.has_inputs_ahead());
    let scenes = Lookahead::default().scenes(&session, &reader);
    session.hold(session.machine().inputs().held);
    run_to(&mut session, 600);
    assert_eq!(reader.read(session.machine()).as_ref(), Some(&scenes[99]));
}
