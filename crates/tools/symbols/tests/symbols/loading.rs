//! Finding and reading files.

use std::path::PathBuf;

use pacboard_symbols::{Finder, Symbols};

use crate::{beside, finder, from_text, labels_below, line};

#[test]
fn named_bytes_and_the_disk_give_the_same_symbols_and_files() {
    let files = [
        ("game.asm", "start: di\n include \"lib/more.asm\""),
        ("lib/more.asm", " nop"),
        ("game.debug.txt", "0000:\t\tlabel start\n0000:F3\t\tDI\n0001:00\t\tNOP"),
        ("GAME.SYM", "score EQU 04C00H"),
        ("game.map", "Nothing that is a symbol"),
        ("other.sym", "other EQU 00001H"),
    ];
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("lib")).unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    for (root, finder) in [(folder.path(), Finder::default()), ("".as_ref(), finder(&files))] {
        let symbols = beside(root.join("game.bin"), &finder);
        assert_eq!(labels_below(0x5000, &symbols), "start=0 score=4C00");
        assert_eq!(line(&symbols, 1).unwrap(), "lib/more.asm:1");
        let read = ["game.debug.txt", "game.asm", "lib/more.asm", "GAME.SYM"];
        assert_eq!(symbols.files(), read.map(|name| root.join(name)));
        assert_eq!(beside(root, &finder).value("other"), Some(1), "a folder brings them all");
    }
}

#[test]
fn a_finder_lists_a_folder_once() {
    let folder = tempfile::tempdir().unwrap();
    let (program, finder) = (folder.path().join("a.bin"), Finder::default());
    assert_eq!(finder.symbol_files_beside(&program), [""; 0].map(PathBuf::from));
    std::fs::write(program.with_extension("sym"), "").unwrap();
    assert!(finder.symbol_files_beside(&program).is_empty());
    assert_eq!(Finder::default().symbol_files_beside(&program).len(), 1);
}

#[test]
fn sources_are_found_above_a_build_folder() {
    let files = [("game/build/a.cdb", "L:C$a.c$1$1_0$2:10"), ("game/a.c", "int x;")];
    let symbols = beside("game/build/a.ihx", &finder(&files));
    assert_eq!(symbols.sources().files()[0].lines, ["int x;"]);
}

#[test]
fn a_cdb_from_an_earlier_build_is_not_used() {
    let files = [("a.cdb", "L:G$main$0$0:10\nL:C$a.c$1$1_0$2:10"), ("a.noi", "DEF _main 0x20")];
    let symbols = beside("a.ihx", &finder(&files));
    assert_eq!((symbols.value("main"), line(&symbols, 0x10)), (Some(0x20), None));
    assert!(symbols.notes()[0].contains("a.cdb is from another build"));
}

#[test]
fn z88dks_map_wins_over_its_unlinked_sym() {
    let row = |value| format!("_main = ${value} ; addr, public, , a_c, code_compiler, a.c:3");
    let symbols = beside("a.bin", &finder(&[("a.sym", &row("0000")), ("a.map", &row("0120"))]));
    assert_eq!((symbols.value("main"), line(&symbols, 0)), (Some(0x120), None));
}

#[test]
fn rows_are_read_or_counted() {
    let text = "My symbols\n\nAddress;Name;Meaning\n0010h;one;\"Two\nlines\"\n\n;;\n# A remark\n\
        0020;two:\n0030;;No name\nnowhere;three\nminus EQU 0xFFFFFFFF\n$0040;four";
    let mut symbols = Symbols::default();
    symbols.add_file("a.csv".as_ref(), &finder(&[("a.csv", text)])).unwrap();
    assert_eq!(labels_below(0x50, &symbols), "one=10 two=20 four=40");
    assert_eq!(symbols.at(0x10).unwrap().meaning, "Two lines");
    assert!(symbols.notes()[0].starts_with("passed over 2 rows of a.csv (the first is line 10)"));
}

#[test]
fn a_meaning_between_tabs_keeps_its_commas() {
    let symbols = from_text("2966\tturn\tLeft, right; or \"back\" again");
    assert_eq!(symbols.all()[0].meaning, "Left, right; or \"back\" again");
}
