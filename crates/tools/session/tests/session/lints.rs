//! Each lint has a program that trips it, and the built-in programs trip none.

use pacboard_builtin::Program::Testcard;
use pacboard_machine::{Model, Time};
use pacboard_session::{Notice, Session};

use crate::rig::{MODELS, RECORDED_FRAMES, listen, maze, play, roms, session, settings};

/// LD A,1; LD ($5000),A; IM 1; EI
const INTERRUPTS_ON: &str = "3E01 320050 ED56 FB";
/// XOR A; LD ($5000),A; INC A; LD ($5000),A
const ACKNOWLEDGE: &str = "AF 320050 3C 320050";
/// LD BC,$0900; DEC BC; LD A,B; OR C; JR NZ back: 26 x 2,304 T-states, which is over a frame.
const DAWDLE: &str = "010009 0B 78 B1 20FB";
/// EI; RET
const RETURN: &str = "FB C9";

/// Sets up a stack and runs `start` from `$0003`. Then it runs `body` and kicks the watchdog, over
/// and over. `handler` is at `$0038`.
fn program(start: &str, body: &str, handler: &str, model: Model) -> Session {
    let bytes = |text: &str| hex::decode(text.replace(' ', "")).unwrap();
    let [low, high] = (3 + bytes(start).len() as u16).to_le_bytes();
    let mut code = bytes(&format!("31C04F {start} {body} 32C050 C3{low:02X}{high:02X}"));
    code.resize(0x38, 0);
    code.extend(bytes(handler));
    session(roms(&code), settings(model, ""))
}

fn findings(session: &mut Session, frames: u64) -> Vec<String> {
    let mut findings = Vec::new();
    listen(session, frames, |notice, session| {
        if let Notice::Lint(finding) = notice {
            findings.push(finding.describe(session.symbols()));
        }
    });
    findings
}

#[track_caller]
fn trips(start: &str, body: &str, handler: &str, expected: &[&str]) {
    for model in MODELS {
        let mut session = program(start, body, handler, model);
        session.watch_for_lint(&[]);
        let found = findings(&mut session, 6);
        assert_eq!(found.len(), expected.len(), "{found:#?}");
        let agree = found.iter().zip(expected).all(|(found, expected)| found.contains(expected));
        assert!(agree, "{found:#?}");
    }
}

#[test]
fn reading_ram_that_was_never_written() {
    trips("", "3A004C", "", &["unwritten-ram: frame 0: $0003 reads $4C00"]);
    trips("3200EC", "3A004C", "", &[]);
}

#[test]
fn writing_rom() {
    trips("", "220090", "", &["rom-write: frame 0: $0003 writes to ROM at $9000"]);
}

#[test]
fn touching_the_hole() {
    trips("", "320048 3AFF4B", "", &["hole: frame 0: $0003 touches $4800", "$0006 touches $4BFF"]);
}

#[test]
fn showing_sprite_0_or_7() {
    // LD HL,$0104, a shape and a colour; LD ($4FFx),HL; LD HL,$8080; LD ($506x),HL
    let show = |n: u8| format!("210401 22{:02X}4F 218080 22{:02X}50", 0xF0 + 2 * n, 0x60 + 2 * n);
    trips("", &show(0), "", &["absent-sprite: frame 1: $000C shows sprite 0"]);
    trips("", &show(7), "", &["shows sprite 7"]);
    trips("", &show(1), "", &[]);
    trips("", &show(0).replace("8080", "0000"), "", &[]);
}

#[test]
fn the_stack_running_into_what_is_shown() {
    // LD SP,nn; then PUSH AF; POP AF
    trips("310048", "F5 F1", "", &["stack: frame 0: $0006 pushes to $47FF, so the stack has run"]);
    trips("310050", "F5 F5 F1 F1", "", &["the sprite table"]);
    trips("31F04F", "F5 F1", "", &[]);
}

#[test]
fn filling_the_screen_by_push_is_no_stack_fault_but_a_call_there_is() {
    // LD SP,$4400; PUSH DE; PUSH IX; LD SP,$4FC0
    trips("", "310044 D5 DDE5 31C04F", "", &[]);
    // LD SP,$4400; RST $38
    trips("", "310044 FF", "C9", &["stack: frame 0: $0006 pushes to $43FF"]);
}

#[test]
fn one_cause_is_reported_once() {
    // Three instructions read one variable.
    trips("", "3A004C 3A004C 3A004C", "", &["$0003 reads $4C00"]);
    // The stack has run out of RAM, and there are three calls: LD SP,$4C00; CALL $+3
    let calls = "31004C CD0900 CD0C00 CD0F00 F5 F1";
    trips("", calls, "", &["$0006 pushes to $4BFF, so the stack has run into addresses with no"]);
}

#[test]
fn a_wild_jump_is_named_once_and_nothing_that_follows_from_it() {
    // LD HL,nn; JP (HL)
    trips("", "214523 E9", RETURN, &["wild-jump: frame 0: $0006 jumps to $2345, in ROM that was"]);
    trips("", "21004D E9", RETURN, &["$0006 jumps to $4D00, in RAM that was never written"]);
    trips("", "210048 E9", RETURN, &["$0006 jumps to $4800, in addresses with no chip"]);
    trips("", "C33800", "3C", &["$0038 runs on to $0039"]);
    trips(INTERRUPTS_ON, "", "", &["goes to $0038, in ROM that was never filled"]);
    // Code that is copied to RAM may run: LD A,$C9; LD ($4D00),A; CALL $4D00
    trips("", "3EC9 32004D CD004D", "", &[]);
}

#[test]
fn a_kind_or_a_place_can_be_allowed() {
    let kinds = |allowed: &str| {
        // $0003 and $0006 write to ROM, and $0009 reads RAM.
        let mut session = program("", "320010 320110 3A004C", "", Model::Board);
        session.watch_for_lint(&[allowed.parse().unwrap()]);
        let found = findings(&mut session, 2);
        Vec::from_iter(found.iter().map(|line| &line.split_once('$').unwrap().1[..4])).join(" ")
    };
    assert_eq!(kinds("rom-write"), "0009");
    assert_eq!(kinds("rom-write@3"), "0006 0009");
    assert_eq!(kinds("hole@3"), "0003 0006 0009");
    assert_eq!(kinds("@$0009"), "0003 0006");
    for wrong in ["", "@", "rom", "stack@", "main"] {
        assert!(wrong.parse::<pacboard_session::Allowance>().is_err(), "{wrong}");
    }
}

#[test]
fn an_interrupt_that_is_never_acknowledged() {
    // With EI it is taken again at once. Without, it is left pending.
    trips(INTERRUPTS_ON, "", "C9", &["unacknowledged: frame 2: the interrupt taken to $0038"]);
    trips(INTERRUPTS_ON, "", RETURN, &["unacknowledged: frame 1"]);
    trips(INTERRUPTS_ON, "", &[ACKNOWLEDGE, RETURN].concat(), &[]);
}

#[test]
fn a_handler_that_overruns_the_frame() {
    let expected = ["overrun: frame 2: the interrupt handler at $0038"];
    trips(INTERRUPTS_ON, "", &[ACKNOWLEDGE, DAWDLE, RETURN].concat(), &expected);
    trips(INTERRUPTS_ON, "", &[DAWDLE, ACKNOWLEDGE, RETURN].concat(), &expected);
}

#[test]
fn going_back_out_of_a_handler_is_not_an_overrun() {
    let mut session = program(INTERRUPTS_ON, "", &[ACKNOWLEDGE, RETURN].concat(), Model::Board);
    session.watch_for_lint(&[]);
    session.keep_history();
    session.run_until(Time::of_frame(2) + 30, &mut ());
    session.go_back_to(Time(Time::of_frame(1).0 - 10));
    assert_eq!(findings(&mut session, 4), [""; 0]);
}

#[test]
fn the_built_in_programs_trip_none() {
    // The whole game once, and its opening again on the other model.
    let runs = [(Model::Board, Some(1), RECORDED_FRAMES), (Model::Mame, None, 900)];
    for (model, seed, played) in runs {
        let mut settings = settings(model, "");
        settings.ram_seed = seed;
        let (game, mut demo) = (maze(settings), maze(settings));
        play(&mut demo, "");
        let mut testcard = session(Testcard.roms(), settings);
        play(&mut testcard, "20 up+coin1\n40 start1\n60 start2+left\n80 none");
        for (mut session, frames) in [(game, played), (demo, 1500), (testcard, 300)] {
            session.watch_for_lint(&[]);
            assert_eq!(findings(&mut session, frames), [""; 0]);
        }
    }
}

#[test]
fn a_seed_fills_ram_with_its_own_noise() {
    let [zeros, one, again, two] = [None, Some(1), Some(1), Some(2)].map(|seed| {
        let mut settings = settings(Model::Board, "");
        settings.ram_seed = seed;
        session(roms(&[]), settings).machine().ram()[0xC00..].to_vec()
    });
    assert!(zeros == [0; 0x400] && one == again && one != two);
    assert!(one.iter().filter(|&&byte| byte == 0).count() < 16);
}
