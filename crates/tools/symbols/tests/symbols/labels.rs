//! Which names are labels.

use pacboard_builtin::Program;
use pacboard_symbols::{Finder, Symbols};

use crate::{beside, fixture, from_text, labels_below, line};

const SJASMPLUS_LABELS: &str =
    "start=0 start.loop=7 has!bang=F video.clear=10 video.clear.fill=13 last=1C";

#[test]
fn one_small_label_does_not_hide_those_in_capitals() {
    let mut symbols = from_text("START EQU 00000H\nSUBR EQU 00005H\ntmp EQU 00006H");
    // call SUBR; jr START; ret
    symbols.examine_program(&[0xCD, 0x05, 0x00, 0x18, 0xFB, 0xC9, 0x00], 0);
    assert_eq!(labels_below(8, &symbols), "START=0 SUBR=5 tmp=6");
}

#[test]
fn data_in_capitals_is_labelled_and_a_small_constant_is_not() {
    let mut symbols = from_text("TEXT EQU 7\nlives EQU 3\nloop EQU 5");
    // ld hl,TEXT; ld a,lives; jr loop; "Hi"
    symbols.examine_program(&[0x21, 0x07, 0x00, 0x3E, 0x03, 0x18, 0xFE, b'H', b'i'], 0);
    assert_eq!(labels_below(9, &symbols), "loop=5 TEXT=7");
}

#[test]
fn the_built_in_programs_get_the_labels_that_their_assembler_knows() {
    for program in Program::ALL {
        let listed = from_text(program.debug_output());
        let mut guessed = from_text(program.symbols());
        guessed.examine_program(&program.roms().program, 0);
        for address in 0..0x4000 {
            let (listed, guessed) = (listed.at(address), guessed.at(address));
            assert_eq!(listed.is_some(), guessed.is_some(), "{listed:?} {guessed:?}");
        }
    }
}

#[test]
fn sjasmplus_constants_and_offsets_label_no_code() {
    let mut alone = Symbols::default();
    alone.add_file(&fixture("sjasmplus/game.sym"), &Finder::default()).unwrap();
    alone.examine_program(&std::fs::read(fixture("sjasmplus/game.bin")).unwrap(), 0);
    let with_sld = beside(fixture("sjasmplus/game.bin"), &Finder::default());
    assert!(alone.notes().concat().contains("--sld") && with_sld.notes().is_empty());
    for symbols in [&alone, &with_sld] {
        assert_eq!(labels_below(0x4000, symbols), SJASMPLUS_LABELS);
        assert_eq!(symbols.label(0x4C03).unwrap(), "pac.y");
        assert_eq!([symbols.value("lives"), symbols.value("Actor.y")], [Some(3), Some(1)]);
        let function = symbols.function(0x0B).unwrap();
        assert_eq!((function.name.as_str(), function.addresses), ("start", 0x00..=0x0E));
    }
    assert_eq!(line(&with_sld, 0x0B).unwrap(), "game.asm:16");
}

#[test]
fn an_sdas_constant_labels_no_code_and_a_long_name_is_whole() {
    let symbols = beside(fixture("sdcc/constants.ihx"), &Finder::default());
    assert_eq!(labels_below(0x4000, &symbols), "rest_for_a_very_long_time=9");
    assert_eq!(symbols.value("SPEED"), Some(5));
}

#[test]
fn linked_addresses_win_in_any_order_and_place_the_statics() {
    let mut unlinked_first = Symbols::default();
    for ending in ["lst", "sym", "noi"] {
        unlinked_first
            .add_file(&fixture(&format!("sdcc/unlinked.{ending}")), &Finder::default())
            .unwrap();
    }
    for symbols in [unlinked_first, beside(fixture("sdcc/unlinked.ihx"), &Finder::default())] {
        // In the .sym, _kick is $0D before _main, and _hidden is 1 after _score.
        assert_eq!(
            labels_below(0x5000, &symbols),
            "__clock=200 _exit=204 _kick=20A _main=217 gsinit=220 _score=4C00 _hidden=4C01"
        );
        assert_eq!(symbols.notes(), [""; 0]);
    }
}

#[test]
fn unlinked_names_alone_are_withheld_with_a_note() {
    let mut symbols = Symbols::default();
    symbols.add_file(&fixture("sdcc/unlinked.sym"), &Finder::default()).unwrap();
    assert_eq!(symbols.value("main"), None);
    assert!(symbols.notes()[0].contains("linker's .noi or .map"));
}

#[test]
fn statics_of_one_name_each_label_their_own_code() {
    let symbols = from_text("L:Fa$step$0$0:10\nL:Fb$step$0$0:20\nL:Fc$go$0$0:30\nL:G$go$0$0:40");
    assert_eq!(labels_below(0x50, &symbols), "step=10 b.step=20 c.go=30 go=40");
}

#[test]
fn a_line_of_c_ends_at_the_next_function() {
    let symbols = from_text("L:G$main$0$0:10\nL:C$a.c$4$1_0$2:10\nL:G$multiply$0$0:20");
    assert_eq!([line(&symbols, 0x1F), line(&symbols, 0x20)], [Some("a.c:4".into()), None]);
}

#[test]
fn z88dk_markers_give_lines_and_name_nothing() {
    let symbols = from_text(include_str!("../fixtures/z88dk.map"));
    assert_eq!(labels_below(0x4000, &symbols), "start=0 _clear=10");
    let lines = [0x00, 0x01, 0x12].map(|address| line(&symbols, address).unwrap());
    assert_eq!(lines, ["game.asm:12", "game.asm:13", "main.c:4"]);
}

#[test]
fn a_structure_may_hold_a_structure_and_a_block() {
    use pacboard_symbols::c::Type;

    let definition =
        [("Ship", 11), ("Ship.at", 0), ("Ship.at.x", 0), ("Ship.at.y", 2), ("Ship.name", 3)];
    let variable = [("own", 0x4C00), ("own.at", 0x4C00), ("own.name", 0x4C03)];
    let rows = |labels: &[(&str, u16)], kind| {
        String::from_iter(
            labels.iter().map(|(name, at)| format!("a|1||0|0|{at}|L|,{name},,+{kind}\r\n")),
        )
    };
    let symbols = from_text(&(rows(&definition, "struct_def") + &rows(&variable, "struct_data")));
    let program = symbols.c_program();
    assert_eq!(
        program.variable("own", None, 0).unwrap().of_type,
        Type::Structure { key: "Ship".into() }
    );
    let layout = |key| {
        let fields = program.structure(key).unwrap().fields.iter();
        Vec::from_iter(fields.map(|it| (it.name.as_str(), it.offset, program.size_of(&it.of_type))))
    };
    assert_eq!(layout("Ship"), [("at", 0, 3), ("name", 3, 8)]);
    assert_eq!(layout("Ship.at"), [("x", 0, 2), ("y", 2, 1)]);
}
