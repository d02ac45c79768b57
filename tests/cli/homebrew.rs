//! Other people's programs as their toolchains leave them, with their names and their art.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::process::Stdio;

use crate::common::desktop::{Process, wait_until};
use crate::common::{Image, Ran, Sandbox, repository};

const FIXTURES: &str = "tests/fixtures/homebrew";
/// Real output of sjasmplus and SDCC.
const SYMBOL_FIXTURES: &str = "crates/tools/symbols/tests/fixtures";

const ALL_ART: &str = "--tiles art/tiles.png --sprites art/sprites.png --palette art/palette.txt \
    --lookup art/lookup.txt --waveforms art/waveforms.txt";
/// Each chip of art, as `export` names it, and its size.
const ART_CHIPS: [(&str, usize); 5] = [
    ("pacman.5e", 4096),
    ("pacman.5f", 4096),
    ("82s123.7f", 32),
    ("82s126.4a", 256),
    ("82s126.1m", 256),
];

/// rest: ld ($50C0),a; jr rest
const REST: [u8; 5] = [0x32, 0xC0, 0x50, 0x18, 0xFB];
const RED: u32 = 0xFF0000;

impl Sandbox {
    /// Copies in every file of a folder of the repository, and of the folders in it.
    fn copy_folder(&self, from: &str, to: &str) {
        for entry in fs::read_dir(repository(from)).unwrap().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            if entry.path().is_dir() {
                self.copy_folder(&format!("{from}/{name}"), &format!("{to}/{name}"));
            } else {
                self.write(&format!("{to}/{name}"), fs::read(entry.path()).unwrap());
            }
        }
    }

    /// Runs another program, which must succeed.
    #[track_caller]
    fn tool(&self, line: &str) {
        let mut words = line.split_whitespace();
        let output = self.program(words.next().unwrap()).args(words).output();
        Ran::from(output.unwrap_or_else(|error| panic!("{line}: {error}"))).ends(0, &[]);
    }

    /// Runs debugger commands on a program. They must all succeed.
    #[track_caller]
    fn debug(&self, program: &str, commands: &str) -> Ran {
        self.write("commands", commands);
        self.run(&format!("debug {program} --headless --frames 20 --script commands")).ends(0, &[])
    }

    /// The second frame of a run.
    #[track_caller]
    fn picture(&self, arguments: &str) -> Image {
        self.run(&format!("{arguments} --headless --frames 2 --out shot")).ends(0, &[]);
        Image::read(&self.path("shot/frame-000002.png"))
    }

    /// The labels that `disasm` shows, in order.
    #[track_caller]
    fn labels(&self, program: &str) -> Vec<String> {
        let listing = self.run(&format!("disasm {program}")).ends(0, &[]).stdout;
        let first_words = listing.lines().filter_map(|line| line.split(' ').next());
        first_words.filter_map(|word| word.strip_suffix(':')).map(String::from).collect()
    }

    /// The addresses that SDCC's linker gave the names of C, from its `.noi`.
    fn linked(&self, file: &str) -> HashMap<String, u16> {
        let row = |line: &str| {
            let (name, value) = line.strip_prefix("DEF _")?.split_once(" 0x")?;
            Some((name.to_owned(), u16::from_str_radix(value, 16).unwrap()))
        };
        self.text(file).lines().filter_map(row).collect()
    }
}

/// A program that puts one tile, in colour 1, on the screen.
fn showing_tile(code: u8) -> Vec<u8> {
    // ld a,code; ld ($4210),a; ld a,1; ld ($4610),a
    [&[0x3E, code, 0x32, 0x10, 0x42, 0x3E, 0x01, 0x32, 0x10, 0x46][..], &REST].concat()
}

// Loading

#[test]
#[ignore = "needs pasmo and srec_cat"]
fn an_image_with_its_art_inside_shows_a_red_tile_in_every_format() {
    let sandbox = Sandbox::new();
    sandbox.copy_folder(FIXTURES, ".");
    sandbox.tool("pasmo image.asm image.rom");
    sandbox.tool("pasmo --hex image.asm image.hex");
    sandbox.tool("srec_cat image.rom -binary -unfill 0 8 -o image.s19");
    for program in ["image.rom", "image.hex", "image.s19"] {
        assert_eq!(sandbox.picture(program).count(RED), 8 * 8, "{program}");
    }
}

#[test]
fn hex_in_which_ds_left_zeros_in_ram_runs() {
    let sandbox = Sandbox::new();
    sandbox.copy_folder(FIXTURES, ".");
    assert_eq!(sandbox.run("ds.hex --headless --frames 20").ends(0, &[]).stderr, "");
}

#[test]
fn z88dks_pieces_run_by_any_name_or_by_their_folder() {
    let sandbox = Sandbox::new();
    // jp $1000, and there: ld a,'P'; ld ($50A1),a
    let mut pieces =
        [vec![0xC3, 0x00, 0x10], [&[0x3E, b'P', 0x32, 0xA1, 0x50][..], &REST].concat()];
    pieces.iter_mut().for_each(|piece| piece.resize(0x1000, 0));
    sandbox.write("build/game.0a", &pieces[0]);
    sandbox.write("build/game.0b", &pieces[1]);
    sandbox.write("build/game.map", "_main = $1000 ; addr, public, , main_c, code_compiler, a.c:3");
    for program in ["build/game.0a", "build/game.0b", "build"] {
        sandbox.debug(program, "until main\nassert pc == $1000 && [$1001] == 'P'");
    }
    sandbox
        .run("build/game.0a --headless --frames 1 --save-state build/game.0b --force")
        .ends(2, &[]);
    assert_eq!(sandbox.read("build/game.0b"), pieces[1]);
}

#[test]
#[ignore = "needs SDCC and binutils-z80"]
fn the_command_that_an_object_files_refusal_gives_converts_it() {
    let sandbox = Sandbox::new();
    sandbox.copy(&format!("{SYMBOL_FIXTURES}/sdcc/constants.s"));
    sandbox.tool("sdasz80 -o sdcc.rel constants.s");
    sandbox.write("gnu.s", "rest: ld (0x50C0),a\n jr rest\n");
    sandbox.tool("z80-unknown-coff-as -o gnu.o gnu.s");
    sandbox.tool("z80-unknown-coff-ld -Ttext 0 -o coff.bin gnu.o");
    sandbox.write("raw", REST);
    sandbox.tool("objcopy -I binary -O elf32-little raw elf.out");
    for (object, converted) in
        [("sdcc.rel", "sdcc.ihx"), ("coff.bin", "coff.hex"), ("elf.out", "elf.hex")]
    {
        let refusal = sandbox.run(&format!("{object} --headless --frames 1"));
        sandbox.tool(refusal.ends(2, &["object file"]).stderr.split('`').nth(1).unwrap());
        sandbox.run(&format!("disasm {converted}")).ends(0, &["jr "]);
    }
}

#[test]
#[ignore = "needs pasmo"]
fn a_program_that_shows_sprite_0_gets_one_note() {
    let sandbox = Sandbox::new();
    sandbox.copy_folder(FIXTURES, ".");
    sandbox.tool("pasmo sprite0.asm sprite0.bin");
    let run = |options| sandbox.run(&format!("sprite0.bin --headless --frames 60 {options}"));
    assert_eq!(run("").ends(0, &["sprite 0"]).stderr.matches("--model mame").count(), 1);
    assert_eq!(run("--model mame").ends(0, &[]).stderr, "");
    let all_black = 224 * 288;
    assert_eq!(sandbox.picture("sprite0.bin").count(0), all_black);
    assert!(sandbox.picture("sprite0.bin --model mame").count(0) < all_black);
}

// Names

#[test]
fn sjasmplus_files_are_found_and_only_labels_name_code() {
    const LABELS: [&str; 5] =
        ["start", "start.loop", "has!bang", "video.clear", "video.clear.fill"];
    let sandbox = Sandbox::new();
    sandbox.copy_folder(&format!("{SYMBOL_FIXTURES}/sjasmplus"), ".");
    assert_eq!(sandbox.labels("game.bin")[..5], LABELS);
    sandbox.debug("game.bin", "break game.asm:16\ncontinue\nassert pc == $0A && pac.y == $4C03");
    sandbox.debug("game.bin", "until has!bang\nassert pc == $0F");
    fs::remove_file(sandbox.path("game.sld.txt")).unwrap();
    assert_eq!(sandbox.labels("game.bin")[..5], LABELS);
}

#[test]
fn z88dks_map_gives_source_lines_and_its_markers_name_nothing() {
    let sandbox = Sandbox::new();
    sandbox.copy(&format!("{SYMBOL_FIXTURES}/z88dk.map"));
    sandbox.write("z88dk.bin", [&[0x3C; 0x10][..], &REST].concat());
    assert_eq!(sandbox.labels("z88dk.bin")[..2], ["start", "_clear"]);
    sandbox
        .debug("z88dk.bin", "until game.asm:13\nassert pc == 1\nuntil main.c:4\nassert pc == $10");
}

#[test]
fn a_label_in_small_letters_does_not_hide_those_in_capitals() {
    let sandbox = Sandbox::new();
    // call SUBR; jr START; ret
    sandbox.write("a.bin", [0xCD, 0x05, 0x00, 0x18, 0xFB, 0xC9, 0x00]);
    sandbox.write("a.sym", "START\tEQU 00000H\nSUBR\tEQU 00005H\ntmp\tEQU 00006H\n");
    sandbox.run("disasm a.bin").ends(0, &["call SUBR"]);
}

#[test]
fn rows_of_a_table_are_read_or_counted_in_any_encoding() {
    let sandbox = Sandbox::new();
    sandbox.write("a.bin", REST);
    let text = "0010h\tone\tcaf\u{E9}\r\n0020\ttwo:\r\n0030\t\tno name\r\n";
    let windows_1252 = Vec::from_iter(text.chars().map(|character| character as u8));
    let utf_16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for file in [text.into(), windows_1252, [&b"\xFF\xFE"[..], &utf_16].concat()] {
        sandbox.write("names.tsv", file);
        let ran = sandbox.debug("a.bin --symbols names.tsv", "assert one == $10 && two == $20");
        ran.ends(0, &["passed over 1 row of names.tsv (line 3)"]);
    }
}

#[test]
fn a_changed_symbol_file_changes_only_the_names() {
    let sandbox = Sandbox::new();
    sandbox.write("a.bin", REST);
    sandbox.write("a.sym", "rest EQU 00000H\n");
    let log = fs::File::create(sandbox.path("log")).unwrap();
    let mut command = sandbox.command("debug a.bin --headless --watch");
    command.stdin(Stdio::piped()).stdout(log.try_clone().unwrap()).stderr(log);
    let mut process = Process::start(&mut command);
    let mut keyboard = process.child().stdin.take().unwrap();
    let mut type_until = |line: &str, text: &str| {
        wait_until(text, || {
            writeln!(keyboard, "{line}").unwrap();
            sandbox.text("log").contains(text).then_some(())
        });
    };

    type_until("set [$0100] = $77\ngoto 250\nprint [$0100]", "$0077");
    sandbox.write("a.sym", "rest EQU 00000H\nagain EQU 00003H\n");
    type_until("disassemble 3 1", "again");
    // The patch and the time are as they were.
    type_until("print [$0100] * 1000 + tstates", &format!("{}", 0x77 * 1000 + 250));
}

#[test]
#[ignore = "needs SDCC"]
fn sdccs_constants_and_unlinked_addresses_name_no_code() {
    let sandbox = Sandbox::new();
    sandbox.copy(&format!("{SYMBOL_FIXTURES}/sdcc/unlinked.c"));
    sandbox.tool("sdcc -mz80 --data-loc 0x4C00 unlinked.c");
    let main = sandbox.linked("unlinked.noi")["main"];
    sandbox.debug("unlinked.ihx", &format!("assert main == {main} && score == $4C00"));

    sandbox.copy(&format!("{SYMBOL_FIXTURES}/sdcc/constants.s"));
    sandbox.tool("sdasz80 -o constants.rel constants.s");
    sandbox.tool("sdldz80 -i -m -j constants.ihx constants.rel");
    let ran = sandbox.run("constants.ihx --headless --frames 3 --lint");
    assert!(!ran.ends(0, &["unwritten-ram"]).stderr.contains("SPEED"));
}

#[test]
#[ignore = "needs SDCC and make"]
fn the_c_starter_has_only_linked_names_and_a_write_is_told_by_its_own_line() {
    let sandbox = Sandbox::new();
    sandbox.copy_folder("docs/starters/c", ".");
    sandbox.write("main.c", fs::read(repository(&format!("{FIXTURES}/watch-line.c"))).unwrap());
    sandbox.tool("make -s -B build/main.ihx");
    let main = sandbox.linked("build/main.noi")["main"];
    sandbox.debug("build/main.ihx", &format!("assert _main == {main}"));
    let labels = sandbox.labels("build/main.ihx");
    assert!(labels.iter().any(|label| label.ends_with("main")), "{labels:?}");
    for word in ["Home", "code", ".globl"] {
        assert!(!labels.contains(&word.into()), "{labels:?}");
    }

    sandbox
        .debug("build/main.ihx", "watch victim if [victim] == 7\ncontinue")
        .ends(0, &["main.c:10"]);
    let ran = sandbox.debug("build/main.ihx", "frame 8\nwho victim");
    assert!(ran.stdout.contains("main.c:10"), "{ran:#?}");
}

/// Builds `several/` into `main.ihx`.
fn build_several(options: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_folder(&format!("{FIXTURES}/several"), ".");
    sandbox.tool("sdasz80 -o start.rel start.s");
    sandbox.tool(&format!("sdcc -mz80 {options} -c team.c"));
    sandbox.tool(&format!("sdcc -mz80 {options} -c main.c"));
    // Under the name of a source file, so that its unlinked .sym and .lst lie beside the program.
    sandbox.tool(&format!(
        "sdcc -mz80 {options} --no-std-crt0 --code-loc 0x40 --data-loc 0x4C00 -o main.ihx \
         start.rel team.rel main.rel"
    ));
    sandbox
}

#[test]
#[ignore = "needs SDCC"]
fn every_name_of_a_c_program_has_its_linkers_address() {
    for options in ["", "--debug"] {
        let sandbox = build_several(options);
        let linked = sandbox.linked("main.noi");
        assert!(linked.len() >= 7 && linked["main"] > linked["enrol"], "{linked:?}");
        let claims = linked.iter().map(|(name, value)| format!("assert _{name} == {value}\n"));
        sandbox.debug("main.ihx", &String::from_iter(claims));
        // The linker lists no statics, so the value that the program put there shows the address.
        sandbox.debug("main.ihx", "until rest\nassert [turn] == 7");
    }
}

#[test]
#[ignore = "needs SDCC"]
fn show_gives_c_variables_by_their_types() {
    let sandbox = build_several("--debug");
    for (place, expression, value) in [
        ("rest", "players[1].x", "42"),
        ("rest", "steps[2]", "3"),
        ("rest", "steps", "{1, -2, 3, -4}"),
        ("rest", "balance", "-1234"),
        ("rest", "newest->speed", "-294"),
        ("rest", "players[1].rival->x", "0"),
        ("rest", "entries", "100000"),
        ("team.c:15", "speed", "-294"),
    ] {
        let shown = sandbox.debug("main.ihx", &format!("until {place}\nshow {expression}")).stdout;
        assert!(shown.trim_end().ends_with(&format!("= {value}")), "{expression}: {shown}");
    }
    // The Watches panel lists what `display` does.
    let watched = sandbox.debug("main.ihx", "display players[1].speed\nuntil rest");
    watched.ends(0, &["players[1].speed = -294"]);

    let without_types = build_several("");
    without_types.write("commands", "show balance");
    without_types.run("debug main.ihx --headless --script commands").ends(2, &["sdcc --debug"]);
}

// Art

#[test]
fn exported_art_gives_the_same_chips_again() {
    let sandbox = Sandbox::new();
    sandbox.run("export builtin:maze built-in").ends(0, &[]);
    sandbox.run("export builtin:maze random").ends(0, &[]);
    sandbox.run("export builtin:maze other").ends(0, &[]);
    let mut rng = fastrand::Rng::with_seed(16);
    for folder in ["random", "other"] {
        for (name, size) in ART_CHIPS {
            sandbox
                .write(&format!("{folder}/{name}"), Vec::from_iter((0..size).map(|_| rng.u8(..))));
        }
    }
    for original in ["built-in", "random"] {
        sandbox.run(&format!("export {original} art --art")).ends(0, &[]);
        sandbox.run(&format!("export other again {ALL_ART}")).ends(0, &[]);
        for (name, _) in ART_CHIPS {
            let [before, after] =
                [original, "again"].map(|it| sandbox.read(&format!("{it}/{name}")));
            assert!(before == after, "{original}/{name}");
        }
    }
    for sheet in ["art/tiles.png", "art/sprites.png"] {
        assert_eq!(Image::read(&sandbox.path(sheet)).size(), (128, 128));
    }
}

#[test]
fn exporting_art_again_keeps_a_file_that_was_edited() {
    let sandbox = Sandbox::new();
    sandbox.run("export builtin:maze art --art").ends(0, &[]);
    sandbox.write("art/lookup.txt", "$01: 0 1 2 3");
    sandbox.run("export builtin:maze art --art").ends(2, &["lookup.txt"]);
    assert_eq!(sandbox.text("art/lookup.txt"), "$01: 0 1 2 3");
}

#[test]
#[ignore = "needs ImageMagick"]
fn a_sheet_that_imagemagick_saves_in_other_colours_gives_the_same_tiles() {
    let sandbox = Sandbox::new();
    sandbox.run("export builtin:maze chips").ends(0, &[]);
    sandbox.run("export builtin:maze art --art").ends(0, &[]);
    let repaint = "convert art/tiles.png -type TrueColorAlpha -fill #202080 -opaque #101010 \
        -fill #C03030 -opaque #606060 -fill #30E030 -opaque #A8A8A8 -fill #FFF0A0 -opaque #F0F0F0";
    for ending in [
        "PNG32:new.png",
        "-transparent #202080 PNG32:new.png",
        "-transparent #202080 -interlace PNG PNG64:new.png",
        "PNG24:new.png",
    ] {
        sandbox.tool(&format!("{repaint} {ending}"));
        assert!(Image::read(&sandbox.path("new.png")).count(0xC03030) > 0);
        sandbox.run("export builtin:maze again --tiles new.png").ends(0, &[]);
        assert!(sandbox.read("again/pacman.5e") == sandbox.read("chips/pacman.5e"), "{ending}");
    }

    sandbox.tool("convert new.png -fill #0000FF -region 1x1+25+17 -colorize 100 PNG24:slip.png");
    sandbox.run("export builtin:maze again --tiles slip.png").ends(2, &["slip.png", "tile $23"]);
    sandbox.tool("convert new.png -crop 125x128+0+0 +repage narrow.png");
    sandbox.run("export builtin:maze again --tiles narrow.png").ends(2, &["only 5 wide"]);
}

#[test]
fn a_screenshot_replaces_a_screenshot_and_no_sheet() {
    let sandbox = Sandbox::new();
    sandbox.run("export builtin:maze art --art").ends(0, &[]);
    let sheet = std::fs::read(sandbox.path("art/tiles.png")).unwrap();
    sandbox.write("shots", "screenshot a.png");
    sandbox.run("debug --headless --script shots").ends(0, &[]);
    sandbox.write("shots", "screenshot a.png\nscreenshot art/tiles.png");
    sandbox.run("debug --headless --script shots").ends(2, &["line 2", "too small"]);
    assert_eq!(std::fs::read(sandbox.path("art/tiles.png")).unwrap(), sheet);
}

#[test]
fn watch_shows_a_saved_picture() {
    let sandbox = Sandbox::new();
    sandbox.write("a.bin", showing_tile(0));
    sandbox.write("lookup.txt", "$00: 0 0 0 0\n$01: 0 2 2 2");
    sandbox.write("palette.txt", "$02: #FF0000");
    let paint = |light_pixels: usize| {
        let mut rgb = [0; 8 * 8 * 3];
        rgb[..3 * light_pixels].fill(0xFF);
        pacboard_files::Gate::default()
            .write_png(&sandbox.path("tiles.png"), pacboard_files::Kind::Picture, 8, &rgb)
            .unwrap();
    };
    let shows = |red_pixels: usize| {
        let frame = sandbox.path("shot/frame-000002.png");
        let is_shown = || frame.exists() && Image::read(&frame).count(RED) == red_pixels;
        wait_until("the picture", || is_shown().then_some(()));
    };
    paint(5);
    let _process = Process::start(&mut sandbox.command(
        "a.bin --headless --frames 2 --dump-frames 2 --out shot --watch --tiles tiles.png \
         --lookup lookup.txt --palette palette.txt",
    ));
    shows(5);
    paint(40);
    shows(40);
}

#[test]
fn the_arcade_font_has_hex_digits_from_0_and_a_blank_at_40() {
    let sandbox = Sandbox::new();
    let picture = |code: u8, options: &str| {
        sandbox.write("a.bin", showing_tile(code));
        sandbox.picture(&format!("a.bin {options}"))
    };
    let arcade = "--tiles builtin:arcade";
    assert!(picture(0x0A, arcade) == picture(b'A', ""));
    assert!(picture(0x40, arcade) == picture(b' ', ""));
    assert!(picture(0x40, "") != picture(b' ', ""));
    sandbox.run("a.bin --headless --frames 1 --sprites builtin:arcade").ends(2, &["--arcade-art"]);
}
