//! Patterns for Tidepool, checked by playing their files in a session of their own.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pacboard_builtin::Program::Maze;
use pacboard_builtin::TIDEPOOL_PATTERN;
use pacboard_machine::{Model, Roms, Time};
use pacboard_session::{Program, Replay, Session, Settings, Setup};
use pacboard_solver::{Error, Goal, Pattern, Request, Route, Shortfall, solve};
use pacboard_symbols::Symbols;

const WAYS: [&str; 4] = ["up", "down", "left", "right"];

fn session_of(roms: Roms, settings: Settings) -> Session {
    let mut symbols = Symbols::default();
    symbols.add_text(Maze.symbols(), &|_| None);
    Session::new(Setup { program: Program::Board(Box::new(roms)), settings }, Arc::new(symbols))
        .unwrap()
}

/// At power-on, with these practice options.
fn tidepool(practice: &str) -> Session {
    let mut settings = Settings::default();
    practice.split_whitespace().for_each(|option| settings.practice.set(option).unwrap());
    session_of(Maze.roms(), settings)
}

fn playing(session: &Session, text: &str, frame: u64) -> Session {
    let mut session = Session::new(session.setup().clone(), session.symbols().clone()).unwrap();
    session.play(Replay::parse("pattern", text).unwrap().journal());
    session.run_until(Time::of_frame(frame), &mut ());
    session
}

/// The shipped pattern, so many frames before it clears the level.
fn near_the_end(session: &Session, frames: u64) -> Session {
    let route = Route::from_power_on(&tidepool(""), TIDEPOOL_PATTERN).unwrap();
    playing(session, TIDEPOOL_PATTERN, route.frames().end - frames)
}

fn quick() -> Request {
    Request { effort: 1, ..Request::default() }
}

fn search(session: &Session, request: Request) -> Pattern {
    solve(session, request, &|| false, &mut |_| {}).unwrap()
}

fn byte(session: &Session, name: &str) -> u8 {
    session.machine().peek(session.symbols().value(name).unwrap())
}

fn score(session: &Session) -> u32 {
    let address = session.symbols().value("score_p1").unwrap();
    let [low, middle, high] = [0, 1, 2].map(|index| session.machine().peek(address + index));
    format!("{high:02X}{middle:02X}{low:02X}").parse().unwrap()
}

/// The file with each turn after `first_frame` moved at random, by up to `slack` frames.
fn jittered(text: &str, first_frame: u64, slack: u64, random: &mut fastrand::Rng) -> String {
    let lines = text.lines().map(|line| match line.split_once(' ') {
        Some((frame, way))
            if WAYS.contains(&way) && frame.parse::<u64>().unwrap() > first_frame =>
        {
            format!("{} {way}\n", frame.parse::<u64>().unwrap() + random.u64(0..=2 * slack) - slack)
        }
        _ => format!("{line}\n"),
    });
    lines.collect()
}

#[track_caller]
fn assert_survives(start: &Session, pattern: &Pattern, replays: usize) {
    assert!(pattern.is_cleared());
    let mut random = fastrand::Rng::with_seed(19);
    for _ in 0..replays {
        let text =
            jittered(&pattern.to_text(), start.machine().frame(), pattern.slack, &mut random);
        let end = playing(start, &text, pattern.last_frame);
        assert_eq!(u16::from(byte(&end, "level_index")), pattern.level, "{text}");
        assert_eq!((byte(&end, "round_step"), byte(&end, "dots_eaten")), (3, 0));
        assert_eq!(score(&end), pattern.score);
        assert_eq!(byte(&end, "lives"), 3 + u8::from(pattern.score >= 10_000));
    }
}

#[test]
fn a_pattern_from_a_state_clears_and_is_the_same_on_any_number_of_threads() {
    let start = near_the_end(&tidepool(""), 300);
    let pattern = search(&start, quick());
    assert_eq!(pattern.slack, 2);
    assert_survives(&start, &pattern, 3);
    for threads in [1, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(pool.install(|| search(&start, quick())).to_text(), pattern.to_text());
    }
}

#[test]
fn a_player_who_stands_at_a_wall_sets_off_with_no_slack() {
    let mut start = near_the_end(&tidepool("invincible"), 250);
    start.forget_future();
    start.run_until(Time::of_frame(start.machine().frame() + 200), &mut ());
    let pattern = search(&start, quick());
    assert_eq!((pattern.slack, pattern.shortfall), (2, Some(Shortfall::FirstChange)));
    assert_eq!(pattern.changes[0].frame, start.machine().frame());
    assert_survives(&start, &pattern, 2);
}

#[test]
fn an_interrupted_search_gives_the_best_so_far() {
    let asked = AtomicUsize::new(0);
    let is_interrupted = || asked.fetch_add(1, Relaxed) > 100;
    let pattern = solve(&tidepool(""), quick(), &is_interrupted, &mut |_| {}).unwrap();
    assert!(!pattern.is_cleared() && pattern.score > 100);
    let end = playing(&tidepool(""), &pattern.to_text(), pattern.last_frame);
    assert_eq!((score(&end), byte(&end, "death_step")), (pattern.score, 0));
}

#[test]
fn a_game_is_started_whatever_a_credit_costs() {
    for (coinage, coins) in [(0, 0), (1, 1), (3, 2)] {
        let mut settings = Settings::default();
        settings.inputs.dsw1 = settings.inputs.dsw1 & !3 | coinage;
        let pattern = solve(&session_of(Maze.roms(), settings), quick(), &|| true, &mut |_| {});
        assert_eq!(pattern.unwrap().to_text().matches("coin1").count(), coins);
    }
}

#[test]
fn a_program_is_told_every_symbol_that_it_lacks() {
    let mut symbols = Symbols::default();
    symbols
        .add_text(&Maze.symbols().replace("pac_tile", "x").replace("fright_left", "y"), &|_| None);
    let session = Session::new(tidepool("").setup().clone(), Arc::new(symbols)).unwrap();
    let error = solve(&session, quick(), &|| false, &mut |_| {}).unwrap_err();
    assert!(
        matches!(&error, Error::Lacks(names) if names == &["pac_tile", "fright_left"]),
        "{error}"
    );
}

#[test]
fn the_shipped_pattern_clears_under_both_models_in_legs_that_join_up() {
    let route = Route::from_power_on(&tidepool(""), TIDEPOOL_PATTERN).unwrap();
    let recorded = Replay::parse("", TIDEPOOL_PATTERN).unwrap();
    let fresh = tidepool("").replay();
    assert_eq!(
        (recorded.roms_sha256(), recorded.settings()),
        (fresh.roms_sha256(), fresh.settings()),
        "docs/tidepool.md says how to renew it"
    );
    for model in [Model::Board, Model::Mame] {
        let settings = Settings { model, ..Settings::default() };
        let end = playing(&session_of(Maze.roms(), settings), TIDEPOOL_PATTERN, route.frames().end);
        assert_eq!((byte(&end, "dots_eaten"), byte(&end, "lives")), (244, 3));
    }

    let legs = route.legs();
    assert_eq!(legs[0].food.len(), 244);
    for [leg, next] in legs.array_windows() {
        assert_eq!(leg.cells.last(), next.cells.first());
    }
    for leg in &legs {
        assert_eq!(std::collections::BTreeSet::from_iter(&leg.cells).len(), leg.cells.len());
    }
    let mut told = Vec::from_iter(legs.iter().flat_map(|leg| &leg.ways).map(|way| way.name()));
    told.dedup();
    let held = TIDEPOOL_PATTERN.lines().filter_map(|line| line.split(' ').nth(1));
    assert!(told.ends_with(&Vec::from_iter(held.filter(|way| WAYS.contains(way)))));
}

/// Tidepool, but with frightened crabs that take their turns from R.
#[test]
#[ignore = "a whole search"]
fn a_program_that_reads_r_has_no_slack() {
    const LD_A_R_AND_RET: [u8; 3] = [0xED, 0x5F, 0xC9];
    let at = usize::from(tidepool("").symbols().value("random_byte").unwrap());
    let mut roms = Maze.roms();
    roms.program[at..][..3].copy_from_slice(&LD_A_R_AND_RET);
    let start = session_of(roms, Settings::default());
    let pattern = search(&start, quick());
    assert_eq!((pattern.slack, pattern.shortfall), (0, Some(Shortfall::ReadsR)));
    assert_survives(&start, &pattern, 1);
}

#[test]
#[ignore = "three whole searches"]
fn levels_1_5_and_21_survive_100_replays_with_every_change_moved() {
    for practice in ["", "level=5", "level=21"] {
        let start = tidepool(practice);
        let pattern = search(&start, quick());
        assert_eq!((pattern.slack, pattern.shortfall), (2, None), "{practice}");
        assert_survives(&start, &pattern, 100);
    }
}

#[test]
#[ignore = "a whole search"]
fn playing_for_points_eats_twelve_of_the_sixteen_crabs() {
    let mut request = quick();
    request.goal = Goal::Score;
    let start = tidepool("");
    let pattern = search(&start, request);
    assert_survives(&start, &pattern, 5);

    let mut session = playing(&start, &pattern.to_text(), 0);
    let caught = (1..pattern.end_frame).map(|frame| {
        session.run_until(Time::of_frame(frame), &mut ());
        byte(&session, "ghost_caught")
    });
    let mut caught = Vec::from_iter(caught);
    caught.dedup();
    let crabs = caught.iter().filter(|&&crab| crab != 0).count();
    assert!(crabs >= 12, "{crabs}");
    assert_eq!(Route::from_power_on(&start, &pattern.to_text()).unwrap().ghosts_eaten(), crabs);
}
