//! The table of the 1980 program's addresses, on a stand-in that has code at each.

use std::sync::Arc;

use pacboard_ghosts::{Decision, Direction, Exit, Ghost, Mode, Point, SceneReader};
use pacboard_machine::Model;
use pacboard_session::Session;
use pacboard_symbols::Symbols;

use crate::rig::{poke, roms, run_to, settings, setup};

const TOUCHED: u16 = 0x4C00;
const VERDICT: u16 = 0x4C01;
const OPENING: u16 = 0x4C02;
const FRUIT: u16 = 0x4C03;
const IN_GAME: (u16, &[u8]) = (0x4E00, &[3]);

/// Runs the stand-in from this RAM. The player is at `$2E38`, and faces up.
fn visit(practice: &str, ram: &[(u16, &[u8])]) -> Session {
    let mut symbols = Symbols::default();
    symbols.add_original();
    let roms = roms(include_bytes!("../../../../../tests/programs/ghost-sites.bin"));
    let setup = setup(roms, settings(Model::Board, practice));
    let mut session = Session::new(setup, Arc::new(symbols)).unwrap();
    session.watch_ghosts().unwrap();
    let player: [(u16, &[u8]); 4] =
        [(0x4D39, &[0x38, 0x2E]), (0x4D1C, &[0xFF, 0]), (0x4D30, &[3]), (0x4D0A, &[0x2C, 0x2D])];
    player.iter().chain(ram).for_each(|&(address, bytes)| poke(&mut session, address, bytes));
    run_to(&mut session, 3);
    session
}

fn decisions(practice: &str) -> Vec<Decision> {
    let mut decisions: Vec<_> = visit(practice, &[]).decisions().cloned().collect();
    decisions.reverse();
    decisions
}

#[test]
fn each_call_site_tells_who_is_deciding_and_why() {
    use {Ghost::*, Mode::*};
    // The demo player's two calls, at $28F4 and $2914, are left out.
    let expected = [
        (0x274E, Blinky, Scatter),
        (0x2762, Blinky, Chase),
        (0x2784, Pinky, Scatter),
        (0x279F, Pinky, Chase),
        (0x27C1, Inky, Scatter),
        (0x27E7, Inky, Chase),
        (0x2809, Clyde, Retreat),
        (0x2809, Clyde, Scatter),
        (0x2831, Clyde, Chase),
        (0x284B, Blinky, Eyes),
        (0x2875, Pinky, Eyes),
        (0x289F, Inky, Eyes),
        (0x28C9, Clyde, Eyes),
        (0x285B, Blinky, Frightened),
        (0x2885, Pinky, Frightened),
        (0x28AF, Inky, Frightened),
        (0x28D9, Clyde, Frightened),
    ];
    let decisions = decisions("");
    assert_eq!(decisions.len(), expected.len());
    for (found, (site, ghost, mode)) in decisions.iter().zip(expected) {
        assert_eq!((found.tile, found.ghost, found.mode), (Point::from(site), ghost, mode));
        if mode == Frightened {
            let story = (found.target, found.drawn, found.choice);
            assert_eq!(story, (None, Some(Direction::Down), Direction::Left));
        } else {
            assert_eq!(found.exits, [Exit::Reverse, Exit::Wall, Exit::Open(98), Exit::Open(97)]);
        }
    }
    assert_eq!([6, 7, 8].map(|index| decisions[index].range), [Some(63), None, Some(64)]);
    assert_eq!(
        decisions[3].to_json(),
        concat!(
            r#"{"frame": 0, "ghost": "pinky", "mode": "chase", "tile": [39, 159], "#,
            r#""heading": "left", "target": [50, 52], "player": [46, 56], "player_heading": "up", "#,
            r#""blinky": [45, 44], "exits": {"up": 97, "left": 98}, "choice": "up"}"#
        )
    );
    assert!(SceneReader::new(visit("", &[]).symbols()).is_ok());
}

#[test]
fn the_fix_mends_both_leads_and_level_256() {
    let leads = |practice| [3, 5].map(|index| decisions(practice)[index].lead().unwrap());
    assert_eq!(leads(""), [0x3234, 0x3036].map(Point::from));
    assert_eq!(leads("bugfix"), [0x2E34, 0x2E36].map(Point::from));
    let fruit = |practice| visit(practice, &[IN_GAME]).machine().peek(FRUIT);
    assert_eq!(["level=256", "level=256 bugfix", "level=9 bugfix"].map(fruit), [0, 0xFF, 9]);
}

#[test]
fn a_start_level_sets_the_counter_and_the_difficulty() {
    for (level, list, cursor) in [(5, 0x68, 0x6C), (100, 0x68, 0x7C), (100, 0x7D, 0x8C)] {
        let session = visit(&format!("level={level}"), &[IN_GAME, (0x4E73, &[list])]);
        let found = [OPENING, 0x4E13, 0x4E0A].map(|address| session.machine().peek(address));
        assert_eq!(found, [level - 1, level - 1, cursor]);
    }
}

#[test]
fn touches_are_changed_only_in_a_game() {
    let verdict = |practice, ram: &[(u16, &[u8])]| visit(practice, ram).machine().peek(VERDICT);
    let inky: (u16, &[u8]) = (TOUCHED, &[3]);
    assert_eq!(verdict("invincible", &[IN_GAME, inky]), 0);
    assert_eq!(verdict("invincible", &[IN_GAME, inky, (0x4DA9, &[1])]), 3);
    assert_eq!(verdict("invincible", &[inky]), 3);

    // Blinky is seven pixels from the player, and Pinky six.
    let near: (u16, &[u8]) = (0x4D00, &[100, 107, 94, 106, 0, 0, 0, 0, 100, 100]);
    assert_eq!(verdict("collision=box", &[IN_GAME, near]), 2);
    assert_eq!(verdict("collision=box", &[IN_GAME, near, inky]), 3);
    assert_eq!(verdict("collision=box", &[IN_GAME, near, (0x4DAD, &[1])]), 0);
    assert_eq!(verdict("collision=box invincible", &[IN_GAME, near]), 0);
    assert_eq!(verdict("collision=box", &[near]), 0);
}

#[test]
fn lives_and_ghosts_are_spared_only_in_a_game() {
    let lives = |mode| visit("infinite-lives", &[(0x4E00, &[mode]), (0x4E14, &[3])]);
    assert_eq!([3, 1].map(|mode| lives(mode).machine().peek(0x4E14)), [3, 2]);

    let cleared = |mode, x| {
        let ram: [(u16, &[u8]); 3] =
            [(0x4E00, &[mode]), (0x4D00, &[9; 0xA0]), (0x4D08, &[0xC4, x])];
        let session = visit("no-ghosts", &ram);
        Vec::from_iter((0x4D00..0x4DA0).filter(|&address| session.machine().peek(address) == 0))
    };
    let expected = [0x4D00..=0x4D07, 0x4D31..=0x4D38, 0x4D4E..=0x4D85, 0x4D94..=0x4D94];
    assert_eq!(cleared(3, 0x80), Vec::from_iter(expected.into_iter().flatten()));
    assert!(cleared(1, 0x80).is_empty() && cleared(3, 0x10).is_empty());
}
