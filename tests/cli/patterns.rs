//! `solve` and `--follow`.

use serde_json::Value;

use crate::common::{Image, Sandbox, repository, test_program};

/// Where Tidepool keeps these, in a dump of RAM.
const ROUND_STEP: usize = 0xE04;
const LEVEL_INDEX: usize = 0xE13;
const LIVES: usize = 0xE14;

/// Saves `state`, a few seconds before the built-in pattern clears its level.
fn near_the_end() -> Sandbox {
    let sandbox = Sandbox::new();
    let heading =
        pacboard_builtin::TIDEPOOL_PATTERN.lines().find(|it| it.starts_with("#! pattern"));
    let end: u64 = heading.unwrap().split(' ').nth(3).unwrap().parse().unwrap();
    let frames = end - 200;
    let play = format!("--headless --inputs builtin:maze --frames {frames} --save-state state");
    sandbox.run(&play).ends(0, &[]);
    sandbox
}

fn solve(sandbox: &Sandbox, options: &str, status: i32) -> Value {
    let ran = sandbox.run(&format!("solve --out pattern --json {options}")).ends(status, &[]);
    serde_json::from_str(&ran.stdout).unwrap()
}

#[track_caller]
fn assert_level_2_has_begun(sandbox: &Sandbox, report: &Value) {
    let ram = sandbox.read(&format!("out/ram-{:06}.bin", report["last_frame"].as_u64().unwrap()));
    assert_eq!([ROUND_STEP, LEVEL_INDEX, LIVES].map(|offset| ram[offset]), [3, 1, 3]);
}

#[test]
fn a_pattern_from_a_state_plays_from_power_on_and_has_a_map() {
    let sandbox = near_the_end();
    let report = solve(&sandbox, "--load-state state --effort 1 --map map.png", 0);
    assert_eq!((&report["cleared"], &report["slack"]), (&true.into(), &2.into()));
    assert!(
        report["score"].as_u64() >= Some(240 * 10 + 4 * 50) && report["turns"].as_u64() > Some(0)
    );
    let play = format!("--headless --inputs pattern --frames {} --out out", report["last_frame"]);
    assert_eq!(sandbox.run(&play).ends(0, &[]).stderr, "");
    assert_level_2_has_begun(&sandbox, &report);

    let first_leg_colour = 0x0060B0;
    assert!(Image::read(&sandbox.path("map.png")).count(first_leg_colour) > 1000);
}

#[test]
fn a_search_that_fails_leaves_the_old_file_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("pattern", pacboard_builtin::TIDEPOOL_PATTERN);
    // No two corners of the maze are a second apart.
    assert_eq!(solve(&sandbox, "--slack 30 --effort 1", 1)["cleared"], false);
    assert_eq!(sandbox.text("pattern"), pacboard_builtin::TIDEPOOL_PATTERN);
}

#[test]
fn what_cannot_be_used_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    sandbox.write("other.bin", test_program(b"", b'P'));
    sandbox.write("idle", "60 left\n");
    for (arguments, reason) in [
        ("solve other.bin --out new", "lacks the symbols machine_mode, round_step"),
        ("solve other.bin --symbols builtin:pacman --out new", "no game began"),
        ("solve --out nowhere/new", "nowhere"),
        ("solve --inputs idle --out new", "--load-state"),
        ("--headless --frames 1 --follow idle", "cannot follow idle: it never starts a game"),
        ("--headless --frames 1 --follow absent", "absent"),
        ("other.bin --headless --frames 1 --follow idle", "lacks the symbols"),
    ] {
        sandbox.run(arguments).ends(2, &[reason]);
    }
    sandbox.write("mine", pacboard_builtin::TIDEPOOL_PATTERN);
    sandbox.run("--headless --frames 1 --follow mine --record-inputs mine").ends(2, &["destroy"]);
    assert_eq!(sandbox.list("."), ["idle", "mine", "other.bin"]);
}

#[test]
#[cfg(unix)]
fn ctrl_c_gives_the_best_so_far_and_replaces_nothing() {
    use std::io::{BufRead, BufReader};

    use crate::common::desktop::Process;

    let sandbox = Sandbox::new();
    let interrupt = |written: &str| {
        let command = "solve --out l1.inputs --map l1.png --json --effort 1";
        let mut process = Process::start(&mut sandbox.command(command));
        let mut progress = BufReader::new(process.child().stderr.take().unwrap()).lines();
        assert!(progress.next().unwrap().unwrap().contains("searching"));
        process.signal("INT");
        let note = format!("interrupted. {written} has the best");
        assert!(progress.any(|line| line.unwrap().contains(&note)));
        let report: Value = serde_json::from_str(&process.finish().ends(130, &[]).stdout).unwrap();
        assert!(report["score"].as_u64() > Some(200));
        assert!(sandbox.text(written).contains("#! pattern"));
    };
    interrupt("l1.inputs");
    sandbox.write("l1.inputs", pacboard_builtin::TIDEPOOL_PATTERN);
    interrupt("l1.cut-1.inputs");
    assert_eq!(sandbox.text("l1.inputs"), pacboard_builtin::TIDEPOOL_PATTERN);
    assert_eq!(sandbox.list("."), ["l1.cut-1.inputs", "l1.cut-1.png", "l1.inputs", "l1.png"]);
}

#[test]
#[ignore = "needs MAME"]
fn the_pattern_for_level_1_clears_in_mame() {
    let sandbox = Sandbox::new();
    let report = solve(&sandbox, "--effort 1", 0);
    sandbox.run("export builtin:maze set").ends(0, &[]);
    let oracle =
        std::env::var("MAME_ORACLE").unwrap_or(repository("tests/mame-oracle/mame-oracle"));
    let frames = report["last_frame"].to_string();
    let arguments = ["set", "--inputs", "pattern", "--frames", &frames, "--out", "out"];
    crate::common::Ran::from(sandbox.program(&oracle).args(arguments).output().unwrap())
        .ends(0, &[]);
    assert_level_2_has_begun(&sandbox, &report);
}
