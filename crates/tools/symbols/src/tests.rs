use std::path::PathBuf;

use super::*;

/// One line of each format, as its writer spells it.
const TURN: [&str; 14] = [
    "turn\t\tEQU 02966H",
    "turn:\tequ $2966",
    "turn: EQU 0x00002966",
    "turn                = $2966 ; addr, local, , module, section, walker.asm:60",
    "DEF l__CODE 0x2966\nDEF turn 0x2966",
    "00002966 T __Htext\n00002966 T turn",
    "ASxxxx Linker\n     00002966  A$pace$60   pace\n     00002966  turn   pace",
    "ASxxxx Assembler\nSymbol Table\n    LEFT    =  000040     |   3 turn       002966 GR  |",
    "ASxxxx Assembler\n      002966 3A 01 4C         [13]   60 turn:   ld a,(xdir)",
    "L:G$turn$0$0:2966",
    "|SLD.data.version|1\nwalker.asm|60||0|0|10598|L|,turn,",
    "# File walker.asm\n2966 3a 01 4c\t\tturn:   ld a,(xdir) \n# End of file walker.asm",
    "address\tname\tmeaning\n2966\tturn\tTurns round",
    "Meaning,Name,Address\n\"Turns, at last; once\",turn,\u{A0}$2966",
];

fn symbols(text: &str, files: &[(&str, &str)]) -> Symbols {
    let mut symbols = Symbols::default();
    let read = |name: &str| {
        files
            .iter()
            .find(|(own_name, _)| name.is_empty() || *own_name == name)
            .map(|&(name, text)| (name.into(), text.into()))
    };
    symbols.add_text(text, &read);
    symbols
}

fn place(symbols: &Symbols, address: u16) -> (String, usize) {
    symbols.sources().starting_at(address).map(|(file, line)| (file.name.clone(), line)).unwrap()
}

#[test]
fn every_format_names_the_turn() {
    for text in TURN {
        let symbols = symbols(text, &[]);
        assert_eq!(symbols.value("turn"), Some(0x2966), "{text}");
        assert_eq!(symbols.describe(0x2969), "$2969 (turn+3)", "{text}");
    }
}

#[test]
fn a_constant_does_not_label_the_code_that_it_falls_in() {
    let symbols = symbols("LEFT EQU 00040H\nVRAM EQU 04000H\nvblank EQU 00032H", &[]);
    assert_eq!(symbols.label(0x41).unwrap(), "vblank+15");
    assert_eq!(symbols.label(0x4000).unwrap(), "VRAM");
    assert_eq!(symbols.value("left"), Some(0x40));
}

#[test]
fn sld_and_cdb_give_lines() {
    assert_eq!(place(&symbols("a.asm|7:3:9||0|0|16|T|", &[]), 16), ("a.asm".into(), 7));
    let cdb = symbols("L:C$pace.c$7$1_0$4:107\nL:C$pace.c$8$1_0$4:107", &[]);
    assert_eq!(place(&cdb, 0x107), ("pace.c".into(), 8));
}

#[test]
fn pasmos_output_is_aligned_through_includes_macros_and_conditions() {
    let main = "twice macro\n nop\n nop\n endm\nstart di\n if 0\n ld a,1\n endif\n twice\n include \"b.asm\"\n nop";
    let output = "0000:\t\tlabel start\n0000:F3\t\tDI\nExpanding MACRO twice\n0001:00\t\tNOP\n0002:00\t\tNOP\n\t\tENDM\n\
        0003:3E02\tLD A, 02\n0005:00\t\tNOP";
    let symbols = symbols(output, &[("a.asm", main), ("b.asm", "; two\n ld a,2")]);
    let expected = [(0, "a.asm", 5), (2, "a.asm", 9), (3, "b.asm", 2), (5, "a.asm", 11)];
    for (address, file, line) in expected {
        assert_eq!(place(&symbols, address), (file.into(), line));
    }
}

#[test]
fn z80asms_listing_is_followed_through_includes_and_nested_macros() {
    let symbols = symbols(include_str!("../tests/fixtures/z80asm.lst"), &[]);
    let expected = [
        (0x000, "m.asm", 13),
        (0x001, "inc.asm", 2),
        (0x003, "deep.asm", 1),
        (0x004, "inc.asm", 5),
        (0x006, "m.asm", 15),
        (0x009, "m.asm", 16),
        (0x00A, "m.asm", 20),
        (0x02B, "m.asm", 24),
        (0x100, "m.asm", 27),
    ];
    for (address, file, line) in expected {
        assert_eq!(place(&symbols, address), (file.into(), line));
    }
    assert!(symbols.sources().starting_at(0x00C).is_none(), "a string is not code");
    let main = symbols.sources().named("m.asm").next().unwrap();
    assert_eq!(main.lines[12..14], ["start:  di", "        include \"inc.asm\""]);
    let values = ["after", "last", "VAR", "dead"].map(|name| symbols.value(name));
    assert_eq!(values, [Some(5), Some(0x100), Some(0x4C00), None]);
}

#[test]
fn damaged_files_give_only_printable_names() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut names = 0;
    for _ in 0..20_000 {
        let mut text: Vec<char> = TURN[rng.usize(..TURN.len())].chars().collect();
        let at = rng.usize(..text.len());
        text.insert(
            at,
            rng.choice(['\x1B', '\u{E9}', '$', '|', ':', '\t', '\n', '9', ' ']).unwrap(),
        );
        let symbols = symbols(&String::from_iter(text), &[]);
        assert!(symbols.all().iter().all(|symbol| {
            !format!("{}{}", symbol.name, symbol.meaning).contains(char::is_control)
        }));
        names += symbols.all().len();
    }
    assert!(names > 5000);
}

#[test]
fn real_output_is_read() {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/toolchains");
    let read = |name: &str| {
        let mut symbols = Symbols::default();
        symbols.add_file(&folder.join(name), &Finder::default()).unwrap();
        symbols
    };
    for name in [
        "pasmo.sym",
        "pasmo.debug.txt",
        "z80asm.lbl",
        "z80asm.lst",
        "sdas.sym",
        "sdas.lst",
        "sdas.map",
        "sdas.noi",
        "gnu.nm",
    ] {
        let symbols = read(name);
        assert_eq!(
            [0x2966, 0x0032].map(|address| symbols.label(address).unwrap()),
            ["turn", "vblank"],
            "{name}"
        );
        assert_eq!(symbols.value("xdir"), (name != "gnu.nm").then_some(0x4C01), "{name}");
    }
    for name in ["pace.cdb", "pace.noi", "pace.map"] {
        let symbols = read(name);
        assert_eq!(
            [symbols.value("main"), symbols.value("xpos")],
            [Some(0x107), Some(0x4C00)],
            "{name}"
        );
        assert_eq!(place(&symbols, 0x10C), ("pace.c".into(), 9), "{name}");
    }
    // z80asm's listing has the true lines of the source that pasmo's output has to be aligned with.
    let (listed, aligned) = (read("z80asm.lst"), read("pasmo.debug.txt"));
    let aligned = &aligned.sources().files()[0];
    assert!(aligned.addresses.len() > 40);
    for (&line, &address) in &aligned.addresses {
        assert_eq!(place(&listed, address), ("walker.asm".into(), line));
    }
}
