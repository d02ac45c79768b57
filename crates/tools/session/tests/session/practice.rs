//! What each practice option does to the built-in game.

use std::sync::Arc;

use pacboard_machine::Model;
use pacboard_session::{Notice, Session};

use crate::rig::{at, byte, listen, maze, play, poke, roms, run_to, session, settings, setup};

/// A game in which the stick is never touched.
fn idle_game(practice: &str) -> Session {
    let mut session = maze(settings(Model::Board, practice));
    play(&mut session, "60 coin1\n64 none\n90 start1\n94 none");
    session.watch_ghosts().unwrap();
    run_to(&mut session, 420);
    assert_eq!(byte(&session, "round_step", 0), 3);
    session
}

/// Whether in a minute of an idle game the player dies, the ghosts decide, and lives are lost.
fn fate(practice: &str) -> [bool; 3] {
    let (mut session, mut dies, mut decide) = (idle_game(practice), false, false);
    listen(&mut session, 4000, |notice, session| {
        dies |= byte(session, "death_step", 0) != 0;
        decide |= matches!(notice, Notice::Decision(_));
    });
    [dies, decide, byte(&session, "lives", 0) < 3]
}

#[test]
fn an_idle_player_is_saved_in_three_ways() {
    assert_eq!(fate(""), [true, true, true]);
    assert_eq!(fate("infinite-lives"), [true, true, false]);
    assert_eq!(fate("invincible"), [false, true, false]);
    assert_eq!(fate("no-ghosts"), [false, false, false]);
}

#[test]
fn a_game_starts_at_the_level_with_its_rules() {
    for (level, elroy_dots) in [(1, 20), (9, 60), (256, 120)] {
        let session = idle_game(&format!("level={level}"));
        let found = ["level_index", "elroy_dots"].map(|name| byte(&session, name, 0));
        assert_eq!(found, [(level - 1_u16) as u8, elroy_dots]);
    }
}

#[test]
fn boxes_touch_where_tiles_do_not() {
    let dies = |practice| {
        let mut session = idle_game(practice);
        let beside = [byte(&session, "pac_pixel", 0), byte(&session, "pac_pixel", 1) + 4];
        let clyde = at(&session, "ghost_pixel") + 6;
        poke(&mut session, clyde, &beside);
        run_to(&mut session, 421);
        byte(&session, "death_step", 0) != 0
    };
    assert_eq!(["", "collision=box"].map(dies), [false, true]);
}

#[test]
fn the_demo_is_left_alone() {
    let rams = ["", "invincible no-ghosts infinite-lives collision=box level=9"].map(|practice| {
        let mut session = maze(settings(Model::Board, practice));
        play(&mut session, "");
        session.watch_ghosts().unwrap();
        run_to(&mut session, 2500);
        assert!(session.decisions().count() > 100);
        *session.machine().ram()
    });
    assert!(rams[0] == rams[1]);
}

#[test]
fn a_program_without_the_names_is_refused() {
    for option in
        ["level=2", "invincible", "no-ghosts", "infinite-lives", "bugfix", "collision=box"]
    {
        let setup = setup(roms(&[]), settings(Model::Board, option));
        let refusal = Session::new(setup, Arc::default()).err().unwrap().to_string();
        let name = option.split('=').next().unwrap();
        assert!(refusal.starts_with(&format!("the option `{name}` does not fit")), "{refusal}");
    }
    let refusal = session(roms(&[]), settings(Model::Board, "")).watch_ghosts().unwrap_err();
    assert!(refusal.to_string().contains("no symbol `pick_exit`"));
}
