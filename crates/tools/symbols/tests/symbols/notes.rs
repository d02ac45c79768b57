//! The user's own labels, comments and ranges.

use pacboard_symbols::{Content, NotedRange, Notes, Symbols};

use crate::{finder, from_text, labels_below};

#[test]
fn own_labels_win_until_they_are_removed() {
    let mut symbols = from_text("0010\tstart\n0020\tlives");
    let mut notes = Notes::default();
    notes.labels.extend([(0x10, "MINE".into()), (0x30, "lives".into())]);
    symbols.set_own_notes(&notes);
    assert_eq!(labels_below(0x40, &symbols), "MINE=10 lives=30");
    assert_eq!(symbols.value("start"), Some(0x10));
    symbols.set_own_notes(&Notes::default());
    assert_eq!(labels_below(0x40, &symbols), "start=10 lives=20");
}

#[test]
fn a_version_1_file_is_a_symbol_file() {
    let text = "\u{FEFF}# Mine\r\nPacboard Notes 1\r\n\r\nLABEL\t2966h  turn\r\n\
        comment $2966 Left; or #2\r\ndata $3000..$30FF words\r\ncode $0100..$01FF\r\n";
    let mut symbols = Symbols::default();
    symbols.add_file("notes.txt".as_ref(), &finder(&[("notes.txt", text)])).unwrap();
    assert_eq!(symbols.describe(0x2967), "$2967 (turn+1)");
    assert_eq!(symbols.comment(0x2966), Some("Left; or #2"));
    let words = NotedRange { first: 0x3000, last: 0x30FF, content: Content::Words };
    let code = NotedRange { first: 0x0100, last: 0x01FF, content: Content::Code };
    assert_eq!(symbols.own_notes().ranges, [words, code]);
}

#[test]
fn each_fault_names_its_line() {
    for (line, cause) in [
        ("label $10000 far", "`$10000` is not an address"),
        ("label $10 two words", "write a label as"),
        ("data $20..$10", "ends before it starts"),
        ("data $10..$20 floats", "bytes, words or text"),
        ("lable $10 x", "start the line with"),
        ("pacboard notes 3", "newer pacboard"),
        ("rst $21 table", "write a restart as"),
    ] {
        let message = Notes::parse(&format!("pacboard notes 1\n{line}")).unwrap_err().to_string();
        assert!(message.starts_with("line 2: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn random_notes_are_read_as_they_were_written() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut notes = Notes::default();
    for number in 0..200 {
        notes.labels.insert(rng.u16(..), format!("name_{number}"));
        notes.comments.insert(rng.u16(..), format!("{} ; # \"{number}\"", rng.alphanumeric()));
        let first = rng.u16(..);
        let content = rng.choice([Content::Code, Content::Bytes, Content::Words, Content::Text]);
        notes.ranges.push(NotedRange { first, last: rng.u16(first..), content: content.unwrap() });
    }
    assert_eq!(Notes::parse(&notes.to_string()).unwrap(), notes);
}

#[test]
fn version_2_has_restarts() {
    let text = "pacboard notes 2\nlabel $0020 dispatch\nrst $20 table\nrst $28 bytes 2\n";
    assert_eq!(Notes::parse(text).unwrap().to_string(), text);
}
