//! What the first release stored goes on exactly as it did. `tests/fixtures/release-1/make.sh`
//! says how the files and the expected hashes were made.

use sha2::{Digest, Sha256};

use crate::common::{Image, Sandbox, repository};

const FIXTURES: &str = "tests/fixtures/release-1";

fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn with_fixtures() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in sandbox.list(&repository(FIXTURES)) {
        sandbox.copy(&format!("{FIXTURES}/{name}"));
    }
    sandbox
}

/// The hash of each thing in `out`, as `expected.txt` lists them.
fn hashes(sandbox: &Sandbox, case: &str) -> Vec<String> {
    let registers = sandbox.read("out/regs-001500.json");
    let registers: serde_json::Value = serde_json::from_slice(&registers).unwrap();
    let parts = [
        ("ram", sandbox.read("out/ram-001500.bin")),
        ("registers", registers.to_string().into()),
        ("pixels", Image::read(&sandbox.path("out/frame-001500.png")).to_rgb()),
        ("sound", sandbox.read("out/audio.wav")),
    ];
    parts.iter().map(|(part, bytes)| format!("{case} {part} {}", sha256(bytes))).collect()
}

/// Runs each case to frame 1500, with `more` options for it.
fn check(start: &str, more: impl Fn(&str, &str) -> String) {
    let sandbox = with_fixtures();
    let (cases, expected) = (sandbox.text("cases.txt"), sandbox.text("expected.txt"));
    assert_eq!(cases.lines().count(), 10);
    for line in cases.lines() {
        let (name, options) = line.split_once(' ').unwrap();
        let run = format!("--headless --frames 1500 --out out --inputs {name}.inputs");
        let ran = sandbox.run(&format!("{run} {}", more(name, options))).ends(0, &[]);
        assert!(!ran.stderr.contains("different"), "{ran:?}");
        let case = format!("{name} {start}");
        let wanted = expected.lines().filter(|line| line.starts_with(&format!("{case} ")));
        assert_eq!(hashes(&sandbox, &case), Vec::from_iter(wanted));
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
