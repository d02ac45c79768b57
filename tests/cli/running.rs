//! `run`, `bench` and `export`.

use std::fs;
use std::io::Write;

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::common::desktop::Process;
use crate::common::{Image, Sandbox, pitch};

pub fn with_testcard() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("export builtin:testcard set").ends(0, &[]);
    sandbox
}

#[test]
fn dumps_have_the_agreed_names_and_shapes() {
    let sandbox = Sandbox::new();
    sandbox.run("builtin:testcard --headless --frames 60 --dump-frames 5 --out out").ends(0, &[]);
    let expected = "audio.wav frame-000005.png frame-000060.png ram-000005.bin ram-000060.bin regs-000005.json regs-000060.json";
    assert_eq!(sandbox.list("out").join(" "), expected);
    assert_eq!(sandbox.list("."), ["out"], "a headless run writes no settings");
    assert_eq!(Image::read(&sandbox.path("out/frame-000060.png")).size(), (224, 288));
    let ram = sandbox.read("out/ram-000060.bin");
    assert_eq!((ram.len(), &ram[0x800..0xC00]), (0x1000, &[0xBF; 0x400][..]));

    let registers: Value = serde_json::from_slice(&sandbox.read("out/regs-000060.json")).unwrap();
    let names = Vec::from_iter(registers.as_object().unwrap().keys().map(String::as_str)).join(" ");
    assert_eq!(
        names,
        "frame tstates af bc de hl af2 bc2 de2 hl2 ix iy sp pc wz i r im iff1 iff2 halt"
    );
    assert!((60 * 50688..60 * 50688 + 4).contains(&registers["tstates"].as_u64().unwrap()));

    let wav = hound::WavReader::open(sandbox.path("out/audio.wav")).unwrap();
    assert_eq!((wav.spec().sample_rate, wav.spec().channels, wav.len()), (48_000, 1, 60 * 792));
    let samples: Vec<i16> = wav.into_samples().map(Result::unwrap).collect();
    // The test card's first tone has the frequency $12C0.
    assert!(
        (pitch(&samples[9600..], 48_000) / (4800.0 * 96_000.0 / 1_048_576.0) - 1.0).abs() < 0.001
    );
}

#[test]
fn with_no_display_run_refuses_but_the_bare_command_shows_a_picture() {
    let sandbox = Sandbox::new();
    sandbox.run("run").ends(2, &["no display", "--headless"]);
    sandbox.run("debug").ends(2, &["no display", "--headless"]);
    let bare = sandbox.run("").ends(0, &["no display"]);
    sandbox.run("--headless --frames 900 --out out").ends(0, &[]);
    assert!(
        Image::read(bare.stdout.trim().as_ref())
            == Image::read(&sandbox.path("out/frame-000900.png"))
    );
}

#[test]
fn a_set_runs_the_same_from_a_zip_of_namcos_chips() {
    let sandbox = with_testcard();
    let mut zip = zip::ZipWriter::new(fs::File::create(sandbox.path("Game.ZIP")).unwrap());
    let mut add = |name: String, bytes: &[u8]| {
        zip.start_file(
            format!("Dump/{}", name.to_uppercase()),
            zip::write::SimpleFileOptions::default(),
        )
        .unwrap();
        zip.write_all(bytes).unwrap();
    };
    for (lower, upper) in
        [("6e", "6k"), ("6f", "6m"), ("6h", "6n"), ("6j", "6p"), ("5e", "5h"), ("5f", "5j")]
    {
        let chip = sandbox.read(&format!("set/pacman.{lower}"));
        add(format!("game.{lower}"), &chip[..0x800]);
        add(format!("game.{upper}"), &chip[0x800..]);
    }
    for name in ["82s123.7f", "82s126.4a", "82s126.1m"] {
        add(name.into(), &sandbox.read(&format!("set/{name}")));
    }
    zip.finish().unwrap();
    let picture = |roms: &str| {
        sandbox
            .run(&format!("bench {roms} --frames 30"))
            .ends(0, &[])
            .stdout
            .lines()
            .last()
            .unwrap()
            .to_owned()
    };
    assert_eq!(picture("Game.ZIP"), picture("builtin:testcard"));
}

#[test]
fn bad_input_is_refused_with_its_name_and_cause() {
    let sandbox = with_testcard();
    sandbox.write("empty.bin", "");
    sandbox.write("broken.zip", "PK\x03\x04 and no more");
    sandbox.write("late.txt", "9 left\n5 none\n");
    fs::remove_file(sandbox.path("set/pacman.6f")).unwrap();
    sandbox.write("set/pacman.5e", [1; 100]);
    for (arguments, texts) in [
        ("nowhere.zip", &["nowhere.zip", "no such file"][..]),
        ("empty.bin", &["empty.bin", "empty"]),
        ("broken.zip", &["broken.zip", "damaged"]),
        ("set", &["pacman.6f", "missing", "pacman.5e", "100 bytes"]),
        ("builtin:pong", &["builtin:maze"]),
        ("--dip lives=4", &["1, 2, 3, 5"]),
        ("--inputs late.txt", &["late.txt, line 2"]),
        ("--symbols late.txt", &["late.txt has no symbols"]),
        ("--load-state late.txt", &["not a pacboard state"]),
        ("--save-state no/folder", &["no/folder"]),
        ("--out empty.bin/out", &["empty.bin/out"]),
        ("--out out --dump-frames 11", &["--dump-frames 11"]),
        ("--record film.xyz", &["film.xyz", ".gif"]),
        ("builtin:testcard --invincible", &["`invincible` does not fit"]),
        ("builtin:testcard --show-targets", &["does not fit"]),
    ] {
        let ran = sandbox.run(&format!("run --headless --frames 10 {arguments}")).ends(2, texts);
        assert_eq!(ran.stdout, "");
    }
    sandbox.run("--headless").ends(2, &["--frames"]);
}

#[test]
fn random_programs_run_and_their_resets_do_not_flood_the_terminal() {
    let sandbox = Sandbox::new();
    for seed in 0..6 {
        let mut rng = fastrand::Rng::with_seed(seed);
        sandbox.write("noise.bin", Vec::from_iter((0..0x4000).map(|_| rng.u8(..))));
        let model = ["board", "mame"][seed as usize % 2];
        let ran = sandbox
            .run(&format!("noise.bin --headless --frames 600 --model {model} --out out"))
            .ends(0, &[]);
        assert!(!ran.stdout.contains(|c: char| c.is_control() && !"\n\t".contains(c)));
    }
    // NOP; LD ($50C0),A; JR $
    sandbox.write("starved.bin", [0x00, 0x32, 0xC0, 0x50, 0x18, 0xFE]);
    let ran = sandbox.run("starved.bin --headless --frames 3200").ends(
        0,
        &["frame 15, with PC at $0004", "from $0001 in frame 0", "200 watchdog resets in all"],
    );
    assert!(ran.stderr.lines().count() < 8, "{ran:?}");
}

#[test]
fn bench_hashes_the_picture_that_run_dumps() {
    let sandbox = Sandbox::new();
    let report: Value =
        serde_json::from_str(&sandbox.run("bench --frames 700 --json").ends(0, &[]).stdout)
            .unwrap();
    sandbox.run("--headless --frames 700 --out out").ends(0, &[]);
    let rgb = Image::read(&sandbox.path("out/frame-000700.png")).to_rgb();
    assert_eq!(report["picture_sha256"], hex::encode(Sha256::digest(rgb)));
    assert_eq!(report["frames"], 700);
    assert!(report["emulated_s_per_wall_s"].is_f64());
}

#[test]
fn export_replaces_its_own_files_but_nobody_elses() {
    let sandbox = with_testcard();
    sandbox.run("export builtin:maze set").ends(0, &[]);
    sandbox.write("set/pacman.6j", "a precious dump");
    sandbox.run("export builtin:testcard set").ends(2, &["pacman.6j"]);
    assert_eq!(sandbox.text("set/pacman.6j"), "a precious dump");
}

#[test]
fn a_state_from_any_instruction_runs_on_alike_in_a_new_process() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/fixtures/tidepool.inputs");
    let mut rng = fastrand::Rng::with_seed(8);
    for options in ["--model board", "--model mame --invincible --dip lives=5"] {
        sandbox
            .run(&format!(
                "--headless --frames 900 --inputs tidepool.inputs {options} --save-state whole"
            ))
            .ends(0, &[]);
        let stops = (0..5).map(|number| {
            format!("frame {}\nstep {}\nsave part{number}\n", rng.u32(100..170), rng.u32(1..900))
        });
        sandbox
            .run_with_input(
                &format!("debug --headless --inputs tidepool.inputs {options}"),
                &String::from_iter(stops),
            )
            .ends(0, &[]);
        for number in 0..5 {
            sandbox.run(&format!("--headless --frames 900 --inputs tidepool.inputs --load-state part{number} --save-state rest")).ends(0, &[]);
            // A state holds the RAM, the picture, the sound and the journal.
            assert!(sandbox.read("rest") == sandbox.read("whole"), "{options} {number}");
        }
    }
    sandbox
        .run("builtin:testcard --headless --frames 999 --load-state whole")
        .ends(2, &["other ROMs"]);
}

#[test]
fn an_inputs_file_that_is_updated_in_place_keeps_all_its_lines() {
    let sandbox = Sandbox::new();
    let lines = ["#! pattern 347 3116 2", "60 coin1", "# wait for Pinky", "#! mine", "680 none"];
    sandbox.write("moves", format!("#! format 2\r\n{}\r\n", lines.join("\r\n")));
    for _ in 0..2 {
        sandbox.run("--headless --frames 100 --inputs moves --record-inputs moves").ends(0, &[]);
        assert_eq!(Vec::from_iter(sandbox.text("moves").lines().skip(4)), lines);
    }
}

#[test]
fn a_replay_repeats_pokes_and_warns_of_other_settings() {
    let sandbox = Sandbox::new();
    let script = "frame 20\nhold coin1\nframe 5\nhold start1\nframe 400\nstep 77\nset [lives] = 7\nhold up\nframe 175\n";
    sandbox
        .run_with_input("debug --headless --record-inputs game.txt --out first", script)
        .ends(0, &[]);
    let replayed =
        sandbox.run("--headless --frames 600 --inputs game.txt --out second").ends(0, &[]);
    assert_eq!((replayed.stderr.as_str(), sandbox.read("second/ram-000600.bin")[0xE14]), ("", 7));
    assert_eq!(sandbox.read("first/ram-000600.bin"), sandbox.read("second/ram-000600.bin"));
    sandbox
        .run("--headless --frames 1 --inputs game.txt --model mame")
        .ends(0, &["different settings"]);
    sandbox
        .run("builtin:testcard --headless --frames 1 --inputs game.txt")
        .ends(0, &["different ROMs"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("endless", "log frame_irq, frame\ncontinue\n");
    for arguments in ["disasm", "debug --headless --script endless", "completions bash", "settings"]
    {
        let mut process = Process::start(&mut sandbox.command(arguments));
        drop(process.child().stdout.take());
        assert!(!process.finish().ends(0, &[]).stderr.contains("panicked"));
    }
}
