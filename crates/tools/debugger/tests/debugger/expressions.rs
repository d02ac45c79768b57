//! Expressions, addresses and `set`.

use pacboard_debugger::{Error, complete};
use pacboard_machine::Model;

use crate::rig::{CLOCKWORK, Rig, listed, maze};

#[test]
fn operators_and_numbers_are_cs() {
    let rig = Rig::clockwork();
    for (text, value) in [
        ("2966", 2966),
        ("$2966 + 0x2966 + 2966h + 0C0h", 3 * 0x2966 + 0xC0),
        ("1 + 2 * 3 - 8 / 2 % 3", 6),
        ("10 - 3 - 2", 5),
        ("1 << 2 + 1", 8),
        ("1 | 6 ^ 3 & 2", 5),
        ("4 & 4 == 4", 0),
        ("1 < 2 == 2 >= 1", 1),
        ("-7 / 2", -3),
        ("~0 + !0 + !5 - -1", 1),
        ("0 && 1 / 0 || 7", 1),
        ("0 ? 1 : 0 ? 2 : 3", 3),
        ("'P' + 0b11", 83),
        ("1 << 200", 0),
    ] {
        assert_eq!(rig.debugger.evaluate(text).unwrap(), value, "{text}");
    }
}

#[test]
fn print_writes_hex_and_decimal_on_one_line() {
    let mut rig = Rig::clockwork();
    assert_eq!(rig.run("print $2966"), "$2966 10598");
    assert_eq!(rig.run("PRINT\tword[1]  # the operand of ld sp"), "$4FC0 20416");
    assert_eq!(rig.run("p -1"), "$FFFF -1");
}

#[test]
fn a_bare_number_is_hex_only_when_it_stands_alone_as_an_address() {
    let mut rig = Rig::clockwork();
    for (text, address) in [("2966", 0x2966), ("4d00", 0x4D00), ("100+1", 101), ("inner+16", 64)] {
        assert_eq!(rig.debugger.address(text).unwrap(), address, "{text}");
    }
    rig.run("assert [20] == $3E && [20+0] == 0 && word[ 20 ] == $763E && [outer+1] == $76");
    rig.refuses("print 4d00", "not a number");
    rig.refuses("break 10000", "addresses run from");
}

#[test]
fn a_word_with_two_readings_is_an_error_except_inside_brackets() {
    let mut rig = Rig::new(listed("0100 11 add:\n0101 22 de:", Model::Mame), 1);
    rig.refuses("break c", "the register (write %c) or the hex number (write $c)");
    rig.refuses("break add", "the symbol (write @add) or the hex number (write $add)");
    rig.refuses("print de", "the register (write %de) or the symbol (write @de)");
    rig.run("set %de = $100; set c = 1; assert [de] == $11 && [de+c] == $22 && [@de] == $22");
    rig.says("break @add", "$0100");
    rig.says("break $add", "$0ADD");
}

#[test]
fn the_games_labels_leave_the_debuggers_own_words_usable() {
    let mut rig = Rig::new(maze(Model::Board), 10);
    rig.run("frame 3; assert frame == 3 && tstates / 50688 == 3 && scanline == 0");
    rig.run("assert pick_exit == $2966; print a + b + c + d + e + f + h + l + i + r + pc + sp");
}

#[test]
fn every_register_is_set_alone() {
    let mut rig = Rig::clockwork();
    let pairs = ["af", "bc", "de", "hl", "af'", "bc'", "de'", "hl'", "ix", "iy", "sp", "pc"];
    for (value, pair) in (0x1020..).step_by(0x101).zip(pairs) {
        rig.run(&format!("set {pair} = {value}"));
    }
    let r = rig.machine().registers();
    let found = [r.af, r.bc, r.de, r.hl, r.af2, r.bc2, r.de2, r.hl2, r.ix, r.iy, r.sp, r.pc];
    assert_eq!(found, std::array::from_fn(|index| 0x1020 + 0x101 * index as u16));
    rig.run("assert a == $10 && f == $20 && l == $23 && b' == $15 && IXH == $18 && iyl == $29");
    rig.run("set a=-1; set cf = 1; set zf = 1; assert af == $FF61; set im = 2; set r = $85");
    assert_eq!((rig.machine().registers().im, rig.machine().registers().r), (2, 0x85));
    rig.refuses("set a = 256", "does not fit");
    rig.refuses("set inner = 1", "cannot be set");
}

#[test]
fn a_poke_is_a_write_that_takes_no_time_and_fires_nothing() {
    let mut rig = Rig::clockwork();
    rig.run("watch 4c10..4c11; set word[6c10] = $1234; assert word[4c10] == $1234");
    rig.run("set [5003] = 1; assert tstates == 0");
    assert!(rig.machine().output(pacboard_machine::Output::FlipScreen));
    rig.says("frame", "Stopped at");
    assert_eq!(rig.debugger.points()[0].hits, 0);
}

#[test]
fn rom_can_be_patched_and_going_back_takes_the_patch_out() {
    let mut rig = Rig::clockwork();
    rig.run("frame 3; set [count] = $35; assert [8033] == $35; frame 5; assert [4c00] == 253");
    rig.run("goto 50688 * 2; assert [count] == $34; frame 6; assert [4c00] == 253");
}

#[test]
fn mistakes_are_named() {
    let mut rig = Rig::clockwork();
    for (command, expected) in [
        ("break 20 if a = 5", "a lone `=`"),
        ("assert a = 5", "a lone `=`"),
        ("break 20 if", "the expression ends"),
        ("print 1 / 0", "division by zero"),
        ("print 1 % (2 - 2)", "division by zero"),
        ("print (1", "expected `)`"),
        ("print [1", "expected `]`"),
        ("print 1 2", "expected an operator"),
        ("print handlr", "Did you mean `handler`?"),
        ("print 99999999999999999999", "not a number"),
        ("contineu", "Did you mean `continue`?"),
        ("break", "write `break ADDR"),
        ("continue 5", "write `continue`"),
        ("step -1", "not a count"),
        ("watch 4d07..4d00", "runs backwards"),
        ("delete 9", "no point `9`"),
        ("catch beam 264", "below 264"),
        ("break a.asm:3", "no source file"),
        ("break 20 for inky", "no symbol `pick_exit`"),
        ("why", "no symbol `pick_exit`"),
        ("hold jump", "not a button"),
    ] {
        rig.refuses(command, expected);
    }
    assert!(rig.debugger.points().is_empty());
    for opener in ["(", "[", "-", "1?"] {
        rig.refuses(&format!("print {}1", opener.repeat(200)), "nest 64 deep");
        rig.refuses(&format!("print {}1", opener.repeat(10_000)), "Shorten it");
        assert!(rig.debugger.evaluate(&opener.repeat(10_000)).is_err());
    }
    let failure = rig.attempt("assert sp == 1");
    assert!(matches!(failure, Err(Error::Assertion(text)) if text.contains("$0000 0")));
}

#[test]
fn jumbled_commands_never_panic() {
    let words = "a hl' % @ $ [ ] ( ) word .. , : ? = if for rw 0 1 -1 ffff 65536 4c00 inner \
        \u{E9} ' last beam interrupt + / << 9223372036854775807 (-9223372036854775807-1)";
    let words: Vec<_> = words.split_whitespace().collect();
    let (mut rng, mut rig, mut understood) = (fastrand::Rng::with_seed(1), Rig::clockwork(), 0);
    let mut commands = complete("", rig.debugger.session().symbols()).1;
    // Those that take a path would write wherever the words happen to lead.
    let help = rig.run("help");
    let with_paths = help.lines().filter(|line| line.contains("FILE") || line.contains("DIR"));
    let with_paths = Vec::from_iter(with_paths.filter_map(|line| line.split(' ').next()));
    assert!(with_paths.contains(&"export") && with_paths.contains(&"notes"), "{help}");
    commands.retain(|name| !with_paths.contains(&name.as_str()));
    for round in 0..6000 {
        if round % 100 == 0 {
            rig = Rig::new(listed(CLOCKWORK, Model::Board), 5);
        }
        let mut line = format!("{} ", commands[rng.usize(..commands.len())]);
        for _ in 0..rng.usize(..4) {
            line += words[rng.usize(..words.len())];
            line += ["", " "][rng.usize(..2)];
        }
        complete(&line, rig.debugger.session().symbols());
        understood += u32::from(rig.debugger.execute(&line, &mut ()).is_ok());
        let ran = rig.debugger.run(rig.machine().now() + 2000, &mut ());
        assert!(matches!(ran, Ok(()) | Err(pacboard_debugger::Error::NoReturn(_))), "{ran:?}");
    }
    assert!(understood > 500, "{understood}");
}
