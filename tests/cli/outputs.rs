//! No output destroys a user's file.

use std::collections::BTreeMap;
use std::fs;

use crate::common::{Sandbox, test_program};

/// For each command that writes: how to run it, and one of the files that it then reads.
const COMMANDS: [Usage; 8] = [
    Usage { command: "run", arguments: "set --headless --frames 2", input: "set/pacman.6e" },
    Usage {
        command: "debug",
        arguments: "set --headless --script two-frames",
        input: "set/pacman.6f",
    },
    Usage { command: "test", arguments: "passes.bin", input: "passes.bin" },
    Usage { command: "verify", arguments: "set", input: "set/pacman.6h" },
    // The rack test clears a level at once.
    Usage {
        command: "solve",
        arguments: "set --dip rack-test=on --out pattern",
        input: "set/pacman.6j",
    },
    Usage { command: "export", arguments: "passes.bin", input: "passes.bin" },
    Usage { command: "diff", arguments: "set passes.bin", input: "passes.bin" },
    Usage { command: "manpages", arguments: "", input: "" },
];

/// The value names of options that are not written. Any other must be `OUTFILE` or `OUTDIR`, so
/// the author of a new option has to decide which it is.
const NOT_WRITTEN: [&str; 6] = ["OLD", "NEW", "ROMS", "PATH", "PATHS", "PROGRAM"];
/// The options whose value is `FILE` or `PNG`, all of which are read.
const READ: [&str; 13] = [
    "--patch",
    "--manifest",
    "--symbols",
    "--tiles",
    "--sprites",
    "--palette",
    "--lookup",
    "--waveforms",
    "--inputs",
    "--load-state",
    "--script",
    "--golden",
    "--follow",
];

struct Usage {
    command: &'static str,
    arguments: &'static str,
    input: &'static str,
}

/// An option or operand that takes a value, as `--help` lists it.
struct Parameter {
    /// Empty for an operand.
    option: String,
    value_name: String,
}

impl Parameter {
    fn is_output(&self) -> bool {
        self.value_name.starts_with("OUT")
    }

    /// A path that it takes.
    fn example(&self) -> &'static str {
        match self.option.as_str() {
            "--record" => "new.gif",
            _ => "new",
        }
    }
}

fn commands() -> Vec<String> {
    let help = Sandbox::new().run("--help").ends(0, &[]).stdout;
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let entries = lines.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names = entries.map(|line| line.split_whitespace().next().unwrap().to_owned());
    names.filter(|name| name != "help").collect()
}

fn parameters(command: &str) -> Vec<Parameter> {
    let help = Sandbox::new().run(&format!("{command} --help")).ends(0, &[]).stdout;
    let parse = |line: &str| {
        let mut words = line.split_whitespace().peekable();
        let option = words.next_if(|word| word.starts_with("--")).unwrap_or_default().into();
        let value = words.next()?.strip_prefix(['<', '['])?;
        let value_name = value.trim_end_matches(['>', ']', '.']).to_owned();
        (value_name == value_name.to_uppercase()).then_some(Parameter { option, value_name })
    };
    help.lines().filter_map(parse).collect()
}

/// Each output of each command.
fn outputs() -> Vec<(&'static Usage, Parameter)> {
    let mut outputs = Vec::new();
    for command in commands() {
        for parameter in parameters(&command).into_iter().filter(Parameter::is_output) {
            let usage = COMMANDS.iter().find(|usage| usage.command == command);
            outputs.push((usage.expect("a command that writes is in COMMANDS"), parameter));
        }
    }
    assert!(outputs.len() >= 14, "--help was misread");
    outputs
}

fn with_inputs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("export builtin:maze set").ends(0, &[]);
    sandbox.write("passes.bin", test_program(b"", b'P'));
    sandbox.write("passes.sld", "passes.asm|1||0|0|0|T|\n");
    sandbox.write("passes.asm", "        ld a,'P'\n");
    sandbox.write("two-frames", "frame 2\n");
    sandbox
}

/// Every file, with its bytes.
fn contents(sandbox: &Sandbox, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for name in sandbox.list(folder) {
        let path = format!("{folder}/{name}");
        if sandbox.path(&path).is_dir() {
            files.extend(contents(sandbox, &path));
        } else {
            files.insert(path.clone(), sandbox.read(&path));
        }
    }
    files
}

impl Usage {
    fn writing(&self, output: &Parameter, path: &str) -> String {
        // An output that must be given is the last of the usual arguments, and gives way.
        let usual = self.arguments.split(&format!(" {} ", output.option)).next().unwrap();
        format!("{} {usual} {} {path}", self.command, output.option)
    }

    /// The files that `output` makes, when it is given its example.
    fn files_of(&self, output: &Parameter) -> Vec<String> {
        let sandbox = with_inputs();
        let ran = sandbox.run(&self.writing(output, output.example()));
        assert!(ran.status < 2, "{ran:?}");
        let paths = contents(&sandbox, ".").into_keys();
        let files =
            Vec::from_iter(paths.filter(|path| path.starts_with("./new") && !path.contains("/.")));
        assert!(!files.is_empty(), "{} {} wrote nothing", self.command, output.option);
        files
    }
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, arguments: &str) {
    let before = contents(sandbox, ".");
    let ran = sandbox.run(arguments);
    assert_eq!(ran.status, 2, "{arguments}: {ran:?}");
    assert!(!ran.stderr.contains("Usage"), "{arguments}: {ran:?}");
    assert!(contents(sandbox, ".") == before, "{arguments} changed a file");
}

#[test]
fn every_path_is_known_to_be_read_or_written() {
    for command in commands() {
        for Parameter { option, value_name } in parameters(&command) {
            let is_path = ["FILE", "DIR", "FOLDER", "PNG", "PATH"].contains(&value_name.as_str());
            let is_read = READ.contains(&option.as_str())
                || option.is_empty() && NOT_WRITTEN.contains(&value_name.as_str());
            assert!(!is_path || is_read, "is `{command} {option} {value_name}` an output?");
        }
    }
}

#[test]
fn no_output_replaces_an_input_even_with_force() {
    for (usage, output) in outputs().iter().filter(|(usage, _)| !usage.input.is_empty()) {
        let sandbox = with_inputs();
        let file = usage.files_of(output).pop().unwrap();
        fs::create_dir_all(sandbox.path(&file).parent().unwrap()).unwrap();
        fs::hard_link(sandbox.path(usage.input), sandbox.path(&file)).unwrap();
        assert_refused(&sandbox, &format!("{} --force", usage.writing(output, output.example())));
        assert_refused(&sandbox, &format!("{} --force", usage.writing(output, usage.input)));
    }
}

#[test]
fn no_output_replaces_a_file_of_another_kind_without_force() {
    for (usage, output) in outputs() {
        let sandbox = with_inputs();
        let file = usage.files_of(&output).pop().unwrap();
        let archive = b"PK\x03\x04, someone's only dump";
        sandbox.write(&file, archive);
        let arguments = usage.writing(&output, output.example());
        assert_refused(&sandbox, &arguments);
        let ran = sandbox.run(&format!("{arguments} --force"));
        assert!(ran.status < 2 && sandbox.read(&file) != archive, "{arguments}: {ran:?}");
    }
}

#[test]
fn an_output_replaces_its_own_earlier_file_and_no_text_of_the_users() {
    for (usage, output) in outputs() {
        let sandbox = with_inputs();
        // The ghosts decide nothing in two frames, and an empty file shows nothing.
        let frames = if output.option == "--ghost-log" { "--frames 900" } else { "--frames 2" };
        let arguments = usage.writing(&output, output.example()).replace("--frames 2", frames);
        let first = sandbox.run(&arguments).status;
        sandbox.run(&arguments).ends(first, &[]);
        for file in usage.files_of(&output).iter().filter(|file| !file.contains("/ram-")) {
            let own = sandbox.read(file);
            sandbox.write(file, "# My moves\n60 left\n");
            assert_refused(&sandbox, &arguments);
            sandbox.write(file, own);
        }
    }
}

#[test]
fn the_debuggers_files_replace_only_their_own_kind() {
    let sandbox = with_inputs();
    sandbox.write("moves.txt", "60 left\n");
    let debug = |commands: &str| sandbox.run_with_input("debug set --headless", commands);
    for _ in 0..2 {
        debug("trace steps\nstep\ntrace pins.vcd\nstep\nnotes save notes\ndump code 0..ff")
            .ends(0, &[]);
    }
    let before = contents(&sandbox, ".");
    for file in ["moves.txt", "passes.bin", "passes.asm"] {
        for command in ["trace @", "notes save @", "dump @ 0..fe", "save @", "screenshot @"] {
            debug(&command.replace('@', file)).ends(2, &[file, "Name another file"]);
        }
    }
    assert!(contents(&sandbox, ".") == before);
}

#[test]
fn no_two_outputs_share_a_file() {
    let outputs = outputs();
    for (usage, first) in &outputs {
        let is_other = |(other, second): &&(&Usage, Parameter)| {
            other.command == usage.command && second.option != first.option
        };
        let others = outputs.iter().filter(is_other).map(|(_, second)| second);
        // `--record` takes only some endings, and meets each of the others as the first.
        let others = others.filter(|it| it.value_name == "OUTFILE" && it.option != "--record");
        let file = usage.files_of(first).pop().unwrap();
        let sandbox = with_inputs();
        for second in others {
            let arguments = usage.writing(first, first.example());
            let arguments = arguments.replace(&format!(" {} pattern", second.option), "");
            assert_refused(&sandbox, &format!("{arguments} {} {file} --force", second.option));
        }
    }
    assert_refused(&with_inputs(), "--headless --frames 2 --out both --record both");
}

#[test]
fn every_kind_of_input_is_protected() {
    let sandbox = with_inputs();
    sandbox.write("script", "step\n");
    sandbox.write("moves", "1 left\n");
    sandbox.write("passes.sym", "start EQU 0\n");
    sandbox.write("names", "other EQU 2\n");
    sandbox.run("verify set --write-manifest known");
    sandbox.run("passes.bin --headless --frames 3 --out out --save-state state").ends(0, &[]);
    for (options, input) in [
        ("--script script", "script"),
        ("--inputs moves", "moves"),
        ("--load-state state", "state"),
        ("", "passes.sym"),
        ("--symbols names", "names"),
        ("--manifest known", "known"),
        ("--tiles set/pacman.5e", "set/pacman.5e"),
    ] {
        let debug = format!("debug passes.bin --headless {options} --force");
        assert_refused(&sandbox, &format!("{debug} --ghost-log {input}"));
    }
    for input in ["moves", "passes.sym", "names", "out/frame-000003.png"] {
        let test = "test passes.bin --inputs moves --symbols names --golden out/frame-000003.png";
        assert_refused(&sandbox, &format!("{test} --force --junit {input}"));
    }
    assert_refused(&sandbox, "test set --frames 1 --force --junit set/pacman.6j");
    // As the shell makes it from `test --junit *.bin`.
    sandbox.write("second.bin", test_program(b"", b'P'));
    assert_refused(&sandbox, "test --junit passes.bin second.bin");

    sandbox.write("golden.actual.png", "PK\x03\x04");
    assert_refused(&sandbox, "test passes.bin --golden golden.png");
}

#[test]
fn a_state_or_an_inputs_file_is_updated_in_place_and_loses_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run("--headless --frames 5 --save-state state").ends(0, &[]);
    sandbox.run("--headless --frames 9 --load-state state --save-state ./state").ends(0, &[]);
    sandbox.run("--headless --frames 9 --save-state direct").ends(0, &[]);
    assert!(sandbox.read("state") == sandbox.read("direct"));

    sandbox.write("moves", "# my best game\n5 coin1\n50 start1\n");
    sandbox.run("--headless --frames 9 --inputs moves --record-inputs moves").ends(0, &[]);
    for line in ["# my best game", "5 coin1", "50 start1"] {
        assert!(sandbox.text("moves").contains(line), "{line}");
    }
    let takes_over = "frame 9\nhold left\nframe 2\n";
    sandbox.run_with_input("debug --headless --inputs moves --record-inputs moves", takes_over);
    let text = sandbox.text("moves");
    assert!(text.contains("9 left") && !text.contains("50 start1"), "{text}");
}

#[test]
#[cfg(unix)]
fn standard_output_pipes_and_links_are_written_through() {
    let sandbox = with_inputs();
    for name in ["-", "/dev/stdout"] {
        sandbox.write("log", "earlier\n");
        let log = fs::File::options().append(true).open(sandbox.path("log")).unwrap();
        let mut command = sandbox.command(&format!("test passes.bin --junit {name}"));
        assert!(command.stdout(log).status().unwrap().success());
        let log = sandbox.text("log");
        assert!(log.starts_with("earlier\n") && log.ends_with("</testsuites>\n"), "{log}");
        sandbox.run(&format!("verify set --write-manifest {name}")).ends(0, &["pacman.6e"]);
    }

    fs::create_dir(sandbox.path("synced")).unwrap();
    std::os::unix::fs::symlink("synced/state", sandbox.path("link")).unwrap();
    sandbox.run("--headless --frames 1 --save-state link").ends(0, &[]);
    assert!(sandbox.path("link").is_symlink() && sandbox.path("synced/state").is_file());

    assert!(sandbox.program("mkfifo").arg("pipe").status().unwrap().success());
    let writer = sandbox.command("--headless --frames 1 --save-state pipe").spawn().unwrap();
    assert!(sandbox.read("pipe") == sandbox.read("synced/state"));
    assert!(writer.wait_with_output().unwrap().status.success() && !sandbox.path("pipe").is_file());
}

#[test]
fn one_output_that_fails_does_not_take_the_others_with_it() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.path("film/frame-000005.png")).unwrap();
    let outputs = "--record film --out out --save-state state --ghost-log log";
    sandbox.run(&format!("--headless --frames 9 {outputs}")).ends(2, &["frame-000005.png"]);
    assert_eq!(sandbox.list("."), ["film", "log", "out", "state"]);
    assert!(sandbox.path("out/audio.wav").exists());
}

#[test]
fn numbered_pictures_are_named_as_they_were_written() {
    let sandbox = Sandbox::new();
    sandbox
        .run("--headless --frames 100 --record-from 99 --record one.png")
        .ends(0, &["recorded 1 frame to one-000100.png"]);
    assert_eq!(sandbox.list("."), ["one-000100.png"]);
}
