//! `--watch`.
#![cfg(unix)]

use std::fs::File;
use std::io::Write;
use std::process::Stdio;

use crate::common::desktop::{Process, wait_until};
use crate::common::{Sandbox, test_program};

struct Watcher<'a> {
    sandbox: &'a Sandbox,
    process: Process,
}

impl<'a> Watcher<'a> {
    /// Runs with both its outputs in the file `log`.
    fn start(sandbox: &'a Sandbox, arguments: &str) -> Self {
        let log = File::create(sandbox.path("log")).unwrap();
        let mut command = sandbox.command(&format!("{arguments} --headless --watch"));
        command.stdin(Stdio::piped()).stdout(log.try_clone().unwrap()).stderr(log);
        Self { sandbox, process: Process::start(&mut command) }
    }

    fn wait_for(&self, text: &str) {
        wait_until(text, || self.sandbox.text("log").contains(text).then_some(()));
    }

    fn command(&mut self, line: &str) {
        writeln!(self.process.child().stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    /// The debugger looks for a new build before each command.
    fn wait_in_debugger_for(&mut self, text: &str) {
        wait_until(text, || {
            self.command("");
            self.sandbox.text("log").contains(text).then_some(())
        });
    }

    /// How many times it has started again.
    fn reloads(&self) -> usize {
        self.sandbox.text("log").matches("reloaded").count()
    }
}

/// Time enough for a change that should not be noticed to be noticed. A slow machine can only make
/// such a test pass.
fn let_it_look() {
    std::thread::sleep(std::time::Duration::from_millis(600));
}

#[test]
fn a_rebuilt_program_is_loaded_and_a_broken_one_is_not() {
    let sandbox = Sandbox::new();
    // LD A,letter; LD ($50A0),A; HALT
    let record = |letter: u8| {
        format!(":060000003E{letter:02X}32A05076{:02X}\n", 0x24_u8.wrapping_sub(letter))
    };
    sandbox.write("a.hex", record(b'A') + ":00000001FF\n");
    let mut watcher = Watcher::start(&sandbox, "a.hex --frames 2");
    watcher.wait_for("A");
    sandbox.write("a.hex", record(b'Z'));
    watcher.wait_for("the last build stays loaded");
    sandbox.write("a.hex", record(b'Z') + ":00000001FF\n");
    watcher.wait_for("Z");

    // Once it has refused another build, its run is over. So Ctrl-C cuts nothing short.
    sandbox.write("a.hex", record(b'B'));
    wait_until("a second refusal", || {
        (sandbox.text("log").matches("stays loaded").count() > 1).then_some(())
    });
    assert_eq!(watcher.reloads(), 1);
    watcher.process.signal("INT");
    watcher.process.finish().ends(0, &[]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_is_not_loaded_while_its_writer_has_it_open() {
    let sandbox = Sandbox::new();
    sandbox.write("a.bin", test_program(b"first", b'P'));
    let watcher = Watcher::start(&sandbox, "a.bin --frames 2");
    watcher.wait_for("first");
    let program = test_program(b"second", b'P');
    let (start, rest) = program.split_at(10);
    let mut file = File::create(sandbox.path("a.bin")).unwrap();
    file.write_all(start).unwrap();
    let_it_look();
    file.write_all(rest).unwrap();
    drop(file);
    watcher.wait_for("second");
    assert_eq!(watcher.reloads(), 1);
}

#[test]
fn a_folders_chips_are_followed_wherever_they_are_and_nothing_else_is() {
    let sandbox = Sandbox::new();
    sandbox.run("export builtin:maze chips/below").ends(0, &[]);
    let watcher = Watcher::start(&sandbox, "chips --frames 2 --record chips/shot.png");
    watcher.wait_for("2 of 2");
    sandbox.write("chips/notes.txt", "hello");
    let_it_look();
    assert!(!sandbox.text("log").contains("reloaded"));
    let mut chip = sandbox.read("chips/below/pacman.6j");
    chip[0xFFF] ^= 1;
    sandbox.write("chips/below/pacman.6j", chip);
    watcher.wait_for("reloaded");
    let_it_look();
    assert_eq!(watcher.reloads(), 1);
}

#[test]
fn a_breakpoint_stays_where_it_was_set_and_one_on_a_label_follows_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.bin", test_program(b"abc", b'P'));
    sandbox.write("a.sym", "later EQU 0AH\n");
    let mut watcher = Watcher::start(&sandbox, "debug a.bin");
    watcher.command("step 2\nbreak pc\nbreak later\nprint 777");
    watcher.wait_for("777");
    sandbox.write("a.sym", "later EQU 0FH\n");
    sandbox.write("a.bin", test_program(b"xyz", b'P'));
    watcher.wait_in_debugger_for("reloaded");
    watcher.command("continue\nassert pc == 5\ncontinue\nassert pc == 15\nquit");
    watcher.process.finish().ends(0, &[]);
}
