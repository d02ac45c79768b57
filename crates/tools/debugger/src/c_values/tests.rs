//! The records are as SDCC 4.2.0 writes them. `tests/cli/homebrew.rs` runs SDCC itself.

use std::sync::Arc;

use pacboard_machine::{Model, Roms};
use pacboard_session::{self as session, Edit, Settings, Setup};

use super::*;

const CDB: &str = "M:a
F:G$main$0_0$0({2}DF,SV:S),C,0,5,0,0,0
S:La.main$v$1_0$6({2}SI:S),B,1,-2
S:La.main$score$2_0$7({2}SI:U),R,0,0,[c,b]
S:La.main$gone$1_0$6({1}SC:U),R,0,0,[]
S:La.other$away$1_0$9({1}SC:U),B,1,-1
T:Fa$__00000000[({0}S:S$x$0_0$0({2}SI:S),Z,0,0)({2}S:S$flag$0_0$0({1}SB0$1:U),Z,0,0)\
({2}S:S$bits$0_0$0({1}SB1$3:S),Z,0,0)({3}S:S$name$0_0$0({3}DA3d,SC:U),Z,0,0)]
S:G$players$0_0$0({12}DA2d,ST__00000000:S),E,0,0
S:G$current$0_0$0({2}DG,ST__00000000:S),E,0,0
S:G$grid$0_0$0({4}DA2d,DA2d,SC:S),E,0,0
S:Fa$score$0_0$0({4}SL:S),E,0,0
S:G$speed$0_0$0({4}SF:S),E,0,0
S:G$many$0_0$0({500}DA500d,SC:U),E,0,0
L:G$main$0$0:0
L:C$a.c$1$1_0$6:0
L:C$a.c$2$1_0$6:B
L:C$a.c$3$2_0$7:10
L:C$a.c$4$2_0$7:13
L:C$a.c$5$2_0$7:14
L:G$table$0_0$0:100
L:G$players$0_0$0:4C00
L:G$current$0_0$0:4C0C
L:G$grid$0_0$0:4C0E
L:Fa$score$0_0$0:4C12
L:G$speed$0_0$0:4C16
L:G$many$0_0$0:4D00";

const SOURCE: &str = "void main(void) {
    volatile int v = -3; {
      unsigned score = 500;
      reuse_the_registers();
      for (;;); } }";

/// ld sp,$4FC0; push ix; ld ix,0; add ix,sp; ld hl,-3; push hl; nop; ld bc,500; inc c; halt
const CODE: [u8; 21] = [
    0x31, 0xC0, 0x4F, 0xDD, 0xE5, 0xDD, 0x21, 0, 0, 0xDD, 0x39, 0x21, 0xFD, 0xFF, 0xE5, 0, 0x01,
    0xF4, 0x01, 0x0C, 0x76,
];
const IN_OUTER_BLOCK: u16 = 0x0F;
const IN_INNER_BLOCK: u16 = 0x13;
const AFTER_REUSE: u16 = 0x14;

fn symbols(records: &str) -> Arc<Symbols> {
    let mut symbols = Symbols::default();
    symbols.add_text(records, &|name| Some((name.into(), SOURCE.into())));
    Arc::new(symbols)
}

fn stopped_at(pc: u16) -> Session {
    let program = session::Program::Board(Box::new(Roms::blank().with_program(&CODE)));
    let settings = Settings { model: Model::Mame, ..Settings::default() };
    let mut session = Session::new(Setup { program, settings }, symbols(CDB)).unwrap();
    session.keep_history();
    let data = [
        &[0; 6][..],
        &[42, 0, 0b1101, b'A', b'l', 0],
        &0x4C06_u16.to_le_bytes(),
        &[1, 2, 3, 0xFC],
        &(-100_000_i32).to_le_bytes(),
        &1.5_f32.to_le_bytes(),
    ];
    for (address, byte) in (0x4C00..).zip(data.concat()) {
        session.edit(Edit::Poke(address, byte));
    }
    while session.machine().pc() != pc {
        session.run_until(session.step_end(), &mut ());
    }
    session
}

fn shown_at(pc: u16, text: &str) -> Result<String, String> {
    show(text, &stopped_at(pc), &Trail::default).map_err(|error| error.to_string())
}

#[test]
fn values_are_shown_by_their_types() {
    for (text, expected) in [
        ("players[1].x", "42"),
        ("players[1]", "{x = 42, flag = 1, bits = -2, name = {65, 108, 0} \"Al\"}"),
        ("current", "$4C06 (players+6)"),
        ("current -> name[grid[0][0]]", "108"),
        ("(*(current - 1)).x", "0"),
        ("&grid[1]", "$4C10 (grid+2)"),
        ("grid", "{{1, 2}, {3, -4}}"),
        ("score", "-100000"),
        ("speed", "1.5"),
        ("v", "-3"),
        ("-v + 0x10", "19"),
        ("grid[v & 1][(v + 9) % 4 >> 1]", "-4"),
        ("grid[1 + 2 * 0][2 && v]", "-4"),
        ("grid[v && 0][v < 0 || 0]", "2"),
    ] {
        assert_eq!(shown_at(IN_OUTER_BLOCK, text).unwrap(), expected, "{text}");
    }
    assert!(shown_at(IN_OUTER_BLOCK, "many").unwrap().ends_with("0, ...}"));
}

#[test]
fn a_local_hides_a_static_only_in_its_block() {
    assert_eq!(shown_at(IN_INNER_BLOCK, "score").unwrap(), "500");
}

#[test]
fn a_local_whose_register_has_been_reused_has_no_number() {
    let shown = shown_at(AFTER_REUSE, "score").unwrap();
    assert!(shown.starts_with("unknown (it is kept in registers"), "{shown}");
}

#[test]
fn what_cannot_be_shown_says_why() {
    for (text, expected) in [
        ("players[2]", "no element 2. Its last is 1"),
        ("players[0].y", "The fields are x, flag, bits, name"),
        ("speed.x", "is not a structure"),
        ("*score", "only an array or a pointer"),
        ("grid[1", "expected `]` at the end"),
        ("grid[1 / 0]", "division by zero"),
        ("gone", "Make it volatile"),
        ("away", "of another function"),
        ("table", "`memory $0100`"),
        ("nothing", "no C variable `nothing`"),
        (&"(".repeat(100_000), "200 characters"),
    ] {
        let message = shown_at(IN_OUTER_BLOCK, text).err().unwrap();
        assert!(message.contains(expected), "{message}");
    }
    assert!(shown_at(0, "v").err().unwrap().contains("not on the stack"));
}

#[test]
fn damaged_records_and_random_expressions_give_only_printable_text() {
    const WORDS: [&str; 16] = [
        "players", "current", "grid", "score", "v", ".x", ".bits", "->name", "[1]", "[v]", "*",
        "&", "-", "+9", "(", ")",
    ];
    let mut session = stopped_at(IN_INNER_BLOCK);
    let mut rng = fastrand::Rng::with_seed(5);
    let mut values = 0;
    for _ in 0..500 {
        let mut records = CDB.to_owned();
        let damage = rng.choice(["9", "99", "0", "\x1B", "$", ",", "DA9d,"]).unwrap();
        records.insert_str(rng.usize(..CDB.len()), damage);
        session.set_symbols(symbols(&records));
        for _ in 0..20 {
            let text = String::from_iter((0..rng.u8(1..4)).map(|_| rng.choice(WORDS).unwrap()));
            let outcome = show(&text, &session, &Trail::default);
            values += usize::from(outcome.is_ok());
            let said = outcome.unwrap_or_else(|error| error.to_string());
            assert!(!said.contains(char::is_control), "{said:?}");
        }
    }
    assert!(values > 500, "{values}");
}
