//! A run's files are completed however it ends.
#![cfg(unix)]

use std::fs::File;
use std::io::Write;
use std::process::Stdio;

use crate::common::Sandbox;
use crate::common::desktop::{Process, wait_until};

const ENDLESS: &str = "--headless --frames 99999999 --out out --dump-frames 40";

fn wait_for_frame_40(sandbox: &Sandbox) {
    wait_until("the run to start", || sandbox.path("out/regs-000040.json").exists().then_some(()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_while_the_debugger_waits_for_input() {
    for signal in ["INT", "TERM", "HUP"] {
        let sandbox = Sandbox::new();
        // Whatever runs the tests may ignore SIGHUP, and we would inherit that.
        let mut command = sandbox.program("env");
        command.args(["--default-signal", env!("CARGO_BIN_EXE_pacboard"), "debug", "--headless"]);
        command.args(["--save-state", "state", "--record-inputs", "moves"]);
        let mut process = Process::start(command.stdin(Stdio::piped()));
        let mut input = process.child().stdin.take().unwrap();
        input.write_all(b"trace steps\nframe 2\nsave ready\n").unwrap();
        wait_until("the commands", || sandbox.path("ready").exists().then_some(()));
        process.signal(signal);
        process.finish().ends(130, &[]);
        assert_eq!(sandbox.list("."), ["moves", "ready", "state", "steps"], "{signal}");
        assert!(
            sandbox.read("state") == sandbox.read("ready") && sandbox.read("steps").len() > 999
        );
    }
}

#[test]
fn an_ignored_hang_up_stays_ignored() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.program("nohup");
    command.args([env!("CARGO_BIN_EXE_pacboard"), "debug", "--headless"]).stdin(Stdio::piped());
    let mut process = Process::start(&mut command);
    let mut input = process.child().stdin.take().unwrap();
    input.write_all(b"save ready\n").unwrap();
    wait_until("the first command", || sandbox.path("ready").exists().then_some(()));
    process.signal("HUP");
    input.write_all(b"frame 300\nprint frame\n").unwrap();
    drop(input);
    process.finish().ends(0, &["300"]);
}

#[test]
fn a_killed_run_leaves_no_drafts() {
    let sandbox = Sandbox::new();
    let outputs = "--save-state state --ghost-log log --record film.gif";
    let mut process = Process::start(&mut sandbox.command(&format!("{ENDLESS} {outputs}")));
    wait_for_frame_40(&sandbox);
    process.signal("KILL");
    process.finish();
    assert_eq!(sandbox.list("."), ["out"]);
    assert_eq!(sandbox.list("out"), ["frame-000040.png", "ram-000040.bin", "regs-000040.json"]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_signal_that_reaches_ffmpeg_too() {
    for signal in ["INT", "TERM"] {
        let sandbox = Sandbox::new();
        let arguments = format!("{ENDLESS} --scale 1 --record film.mp4");
        let mut process = Process::start(&mut sandbox.command(&arguments));
        wait_for_frame_40(&sandbox);
        let id = process.child().id();
        let ffmpeg = std::fs::read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap();
        let kill = format!("kill -{signal} {ffmpeg} {id}");
        assert!(sandbox.program("sh").args(["-c", &kill]).status().unwrap().success());
        process.finish().ends(130, &["recorded"]);
        assert_eq!(sandbox.list("."), ["film.mp4", "out"]);
        let probe = sandbox.program("ffprobe").args(["-v", "error", "film.mp4"]).output().unwrap();
        assert!(probe.status.success() && probe.stderr.is_empty(), "{probe:?}");
    }
}

#[test]
#[ignore = "needs util-linux's script, for a terminal"]
fn a_signal_at_the_prompt_gives_the_terminal_back() {
    let sandbox = Sandbox::new();
    let pacboard = env!("CARGO_BIN_EXE_pacboard");
    let debug = format!("echo $$ >id; exec {pacboard} debug --headless --save-state state");
    let shell = format!("stty -g >before; sh -c '{debug}'; stty -g >after");
    let mut command = sandbox.program("script");
    command.args(["-qc", &shell, "/dev/null"]).env("TERM", "xterm").stdin(Stdio::piped());
    let mut process = Process::start(command.stdout(File::create(sandbox.path("screen")).unwrap()));
    wait_until("the prompt", || sandbox.text("screen").contains("(pacboard)").then_some(()));
    assert!(sandbox.program("sh").args(["-c", "kill $(cat id)"]).status().unwrap().success());
    wait_until("the end", || sandbox.path("after").exists().then_some(()));
    drop(process.child().stdin.take());
    process.finish();
    assert_eq!(sandbox.text("after"), sandbox.text("before"));
    assert!(sandbox.path("state").exists());
}
