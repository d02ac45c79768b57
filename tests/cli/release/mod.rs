//! What each release stored opens, and goes on exactly as it did. Each folder of fixtures has a
//! `make.sh` that says how the files and the expected hashes were made.

mod first;
mod second;

use sha2::{Digest, Sha256};

use crate::common::{Image, Sandbox};

fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The rest of the line of `expected.txt` that starts with `case` and `part`.
fn expected(sandbox: &Sandbox, case: &str, part: &str) -> Option<String> {
    let start = format!("{case} {part} ");
    sandbox.text("expected.txt").lines().find_map(|line| Some(line.strip_prefix(&start)?.into()))
}

/// Runs to `frame`, and asserts that the RAM, registers and picture are what the release gave.
#[track_caller]
fn assert_runs_on(sandbox: &Sandbox, case: &str, frame: u32, options: &str) -> String {
    let ran = sandbox.run(&format!("--headless --frames {frame} --out out {options}")).ends(0, &[]);
    let registers = sandbox.read(&format!("out/regs-{frame:06}.json"));
    let registers: serde_json::Value = serde_json::from_slice(&registers).unwrap();
    let parts = [
        ("ram", sandbox.read(&format!("out/ram-{frame:06}.bin"))),
        ("registers", registers.to_string().into()),
        ("pixels", Image::read(&sandbox.path(&format!("out/frame-{frame:06}.png"))).to_rgb()),
    ];
    for (part, bytes) in parts {
        assert_eq!(Some(sha256(bytes)), expected(sandbox, case, part), "{case} {part}: {ran:#?}");
    }
    ran.stderr
}

/// Copies all that is in a folder of the repository.
fn copy_folder(sandbox: &Sandbox, from: &str, to: &str) {
    for entry in std::fs::read_dir(crate::common::repository(from)).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        let (from, to) = (format!("{from}/{name}"), format!("{to}/{name}"));
        if entry.path().is_dir() {
            copy_folder(sandbox, &from, &to);
        } else {
            sandbox.write(&to, std::fs::read(entry.path()).unwrap());
        }
    }
}
