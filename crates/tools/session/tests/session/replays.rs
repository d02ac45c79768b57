//! Inputs files, and the fixtures of both stored formats.

use pacboard_machine::{FRAME_TSTATES, Model, Roms, Time, Timing, Variant};
use pacboard_session::{Edit, Program, Replay, Session, Setup, parse_buttons};

use crate::rig::{MODELS, afresh, maze, play, run_to, session, settings};

/// Adds up the first two input ports, as fast as it can.
#[rustfmt::skip]
const ADDER: [u8; 20] = [
    0x2A, 0x3F, 0x50,   // loop: LD HL,($503F), which is IN0 and IN1
    0x22, 0x00, 0x4C,   // LD ($4C00),HL
    0x19, 0xEB,         // ADD HL,DE; EX DE,HL
    0x3A, 0x00, 0x3F,   // LD A,($3F00)
    0x32, 0x02, 0x4C,   // LD ($4C02),A
    0x32, 0xC0, 0x50,   // LD ($50C0),A
    0xC3, 0x00, 0x00,   // JP loop
];

fn adder(model: Model) -> Session {
    session(Roms::blank().with_program(&ADDER), settings(model, ""))
}

fn meddle(session: &mut Session, saved: &mut Vec<u8>, rng: &mut fastrand::Rng) {
    let mut registers = session.machine().registers();
    (registers.bc2, registers.de) = (rng.u16(..), rng.u16(..));
    let buttons = ["none", "left", "up+right2", "down2", "coin1", "start2+right"];
    match rng.u8(..12) {
        0 => session.go_back_to(Time(session.now().0.saturating_sub(rng.u64(..1_000_000)))),
        1 => *saved = session.state(),
        2 => session.restore_state("a.state", saved).unwrap(),
        3 => session.edit(Edit::Poke(rng.choice([0x4100, 0x3F00, 0x5062]).unwrap(), rng.u8(..))),
        4 => session.edit(Edit::Registers(registers)),
        5 if rng.u8(..4) == 0 => session.edit(Edit::Reset),
        6 => session.make_step_boundary(),
        _ => session.hold(parse_buttons(rng.choice(buttons).unwrap()).unwrap()),
    }
}

#[test]
fn a_recording_stays_right_from_power_on() {
    let mut rng = fastrand::Rng::with_seed(11);
    for model in MODELS {
        let mut game = maze(settings(model, "invincible level=4"));
        run_to(&mut game, 500);
        for mut live in [game, adder(model), adder(model), adder(model)] {
            live.keep_history();
            let mut saved = live.state();
            for _ in 0..200 {
                let next_frame = Time::of_frame(live.machine().frame() + 1);
                let ends = [live.now(), next_frame, live.now() + rng.u64(..9 * FRAME_TSTATES)];
                live.run_until(rng.choice(ends).unwrap(), &mut ());
                meddle(&mut live, &mut saved, &mut rng);
            }
            let (text, mut again) = (live.replay().to_string(), afresh(&live));
            play(&mut again, &text);
            again.run_until(live.now(), &mut ());
            assert!(again.state() == live.state(), "{text}");
        }
    }
}

#[test]
fn inputs_go_on_from_a_loaded_state() {
    let inputs = "2 up\n5 left\n9 none\n#! at 253440 poke 4100 01\n#! at 400000 reset";
    for time in [Time::of_frame(5), Time::of_frame(4) + 9000] {
        let (mut unbroken, mut restored) = (adder(Model::Board), adder(Model::Board));
        play(&mut unbroken, inputs);
        unbroken.run_until(time, &mut ());
        restored.restore_state("a.state", &unbroken.state()).unwrap();
        play(&mut restored, inputs);
        [&mut unbroken, &mut restored].into_iter().for_each(|session| run_to(session, 12));
        assert!(restored.state() == unbroken.state());
    }
}

#[test]
fn a_mistake_is_reported_with_its_line() {
    for (text, expected) in [
        ("# a\n5 jump", "a.inputs, line 2: `jump` is not a button"),
        ("5 up\n5 down", "line 2: frame 5 does not come after frame 5"),
        ("up 5", "line 1: `up` is not a frame number"),
        ("5", "line 1: a button is missing"),
        ("#! format 4", "a newer pacboard"),
        ("#! at 9 reset\n#! at 8 reset", "line 2: this `#! at` line is damaged"),
        ("#! at 9 registers 1 2", "damaged"),
        ("#! settings level=257", "damaged"),
        ("#! also up2", "damaged"),
    ] {
        let error = Replay::parse("a.inputs", text).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

/// What the fixtures were made from: `format-1.inputs` played to the middle of frame 6.
fn fixtures_run() -> Session {
    let replay = Replay::parse("fixture", include_str!("../fixtures/format-1.inputs")).unwrap();
    let mut session = adder(Model::Board);
    assert_eq!(replay.roms_sha256(), session.replay().roms_sha256());
    assert_eq!(replay.settings().unwrap().to_string(), session.setup().settings.to_string());
    session.play(replay.journal());
    session.run_until(Time::of_frame(6) + 25_000, &mut ());
    session
}

/// Left is bit 1 of IN0 and the second stick's up is bit 0 of IN1. A closed contact reads as 0.
fn assert_is_the_fixtures_run(session: &Session) {
    let machine = session.machine();
    assert_eq!((machine.frame(), machine.registers().iy), (6, 0x1234));
    assert_eq!([0x4C00, 0x4C01, 0x4C02].map(|address| machine.peek(address)), [0xFD, 0xFE, 0x2A]);
}

#[test]
fn replay_format_1_opens() {
    let session = fixtures_run();
    assert_is_the_fixtures_run(&session);
    assert_eq!(session.replay().to_string(), include_str!("../fixtures/format-1.inputs"));
}

#[test]
fn state_format_1_opens() {
    let (mut restored, mut unbroken) = (adder(Model::Mame), fixtures_run());
    restored.restore_state("fixture", include_bytes!("../fixtures/format-1.state")).unwrap();
    assert_is_the_fixtures_run(&restored);
    [&mut unbroken, &mut restored].into_iter().for_each(|session| run_to(session, 8));
    assert!(restored.machine().save() == unbroken.machine().save());
}

/// Pengo's board, on which `format-2.inputs` was recorded. The program adds up IN1 and IN0.
fn pengo() -> Session {
    let mut roms = Roms::blank_for(Variant::named("pengo").unwrap());
    // loop: LD HL,($90BF); LD ($8800),HL; ADD HL,DE; EX DE,HL; JR loop
    let code = [0x2A, 0xBF, 0x90, 0x22, 0x00, 0x88, 0x19, 0xEB, 0x18, 0xF6];
    roms.program[..code.len()].copy_from_slice(&code);
    let settings = format_2().settings().unwrap();
    Session::new(Setup { program: Program::Board(Box::new(roms)), settings }, Default::default())
        .unwrap()
}

fn format_2() -> Replay {
    Replay::parse("fixture", include_str!("../fixtures/format-2.inputs")).unwrap()
}

#[test]
fn replay_and_state_format_2_open() {
    let (mut played, mut restored) = (pengo(), pengo());
    played.play(format_2().journal());
    played.run_until(Time::of_frame(6) + 25_000, &mut ());
    assert_eq!(played.replay().to_string(), include_str!("../fixtures/format-2.inputs"));
    restored.restore_state("fixture", include_bytes!("../fixtures/format-2.state")).unwrap();
    for session in [&mut played, &mut restored] {
        // The test switch and player 2's button; player 1's button and a coin in its second frame.
        let machine = session.machine();
        assert_eq!([0x8800, 0x8801, 0x9040].map(|at| machine.peek(at)), [0x6F, 0x6F, 0xA9]);
        assert_eq!((machine.video().banks().tiles, machine.timing()), (true, Timing::Corrected));
        run_to(session, 8);
        assert_eq!(session.machine().peek(0x8801), 0x7F);
    }
    assert!(restored.state() == played.state());
}

#[test]
fn only_a_file_that_says_format_1_gets_the_first_timing() {
    for (text, timing) in [
        ("5 up", Timing::Corrected),
        ("#! format 2\n5 up", Timing::Corrected),
        ("#! format 1\n5 up", Timing::First),
    ] {
        let mut session = adder(Model::Board);
        session.keep_history();
        session.play(Replay::parse("a.inputs", text).unwrap().journal());
        run_to(&mut session, 7);
        // It lasts through a state, and through a new recording.
        let mut restored = adder(Model::Board);
        restored.restore_state("a.state", &session.state()).unwrap();
        let recorded = Replay::parse("b.inputs", &restored.replay().to_string()).unwrap();
        assert_eq!([restored.machine().timing(), recorded.settings().unwrap().timing], [timing; 2]);
    }
}

#[test]
fn a_relatives_buttons_and_port_bits_are_read_in_any_case() {
    assert_eq!(parse_buttons("Button2, in1:1f  TILT"), parse_buttons("button2+IN1:10+IN1:0F+tilt"));
    for wrong in ["IN9:10", "IN1:100", "IN1:", "button7"] {
        assert!(parse_buttons(wrong).unwrap_err().to_string().contains(wrong));
    }
    assert_eq!(format_2().missing_buttons(Default::default()), ["button1", "p2-button1"]);
}
