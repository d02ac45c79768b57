//! What 0.1.0 stored.

use super::{assert_runs_on, copy_folder, expected, sha256};
use crate::common::Sandbox;

/// Runs each case to frame 1500, with `more` options for it.
fn check(start: &str, more: impl Fn(&str, &str) -> String) {
    let sandbox = Sandbox::new();
    copy_folder(&sandbox, "tests/fixtures/release-1", ".");
    let cases = sandbox.text("cases.txt");
    assert_eq!(cases.lines().count(), 10);
    for line in cases.lines() {
        let (name, options) = line.split_once(' ').unwrap();
        let case = format!("{name} {start}");
        let options = format!("--inputs {name}.inputs {}", more(name, options));
        let notes = assert_runs_on(&sandbox, &case, 1500, &options);
        assert!(!notes.contains("different"), "{notes}");
        // The board's model has had its audio circuit added since.
        if options.contains("mame") {
            let sound = sha256(sandbox.read("out/audio.wav"));
            assert_eq!(Some(sound), expected(&sandbox, &case, "sound"), "{case}");
        }
    }
}

#[test]
fn its_states_run_on_to_the_same_bytes() {
    check("state", |name, options| format!("{options} --load-state {name}.state"));
}

#[test]
fn its_replays_give_the_same_bytes() {
    check("replay", |_, options| options.into());
}

#[test]
fn its_replays_bring_their_own_settings() {
    check("replay", |_, options| {
        let program = options.split_whitespace().next().unwrap();
        if options.contains("--set") { options.into() } else { program.into() }
    });
}

#[test]
fn random_ram_has_the_same_noise() {
    let sandbox = Sandbox::new();
    sandbox.run("--headless --frames 0 --ram random:1 --out out").ends(0, &[]);
    assert_eq!(
        sha256(sandbox.read("out/ram-000000.bin")),
        "4a4cb47ead6c6a6b33336f015ab01e97ea6c482282d32fe2252e6d8fe96806ac"
    );
}
