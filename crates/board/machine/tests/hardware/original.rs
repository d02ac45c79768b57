//! A smoke test for owners of the 1980 program: it boots, shows its demo, takes a coin and plays.
//!
//! We do not have that program, so this has never been run on it. The addresses and timings come
//! from published analyses. If it fails, the test is as likely to be wrong as the emulator.

use pacboard_machine::{Button, Buttons, Inputs, Machine, Model, Stop};
use pacboard_roms::Catalog;

// Code
const IDLE_LOOP: u16 = 0x238D;
const SELF_TEST_FAILED: u16 = 0x30FB;
const CHOOSER: u16 = 0x2966;

// RAM
const FRAME_COUNT: u16 = 0x4C84;
const BLINKY_PLACE: u16 = 0x4D00;
const PLAYER_PLACE: u16 = 0x4D08;
const PHASE: u16 = 0x4DC1;
const MODE: u16 = 0x4E00;
const ATTRACT_STEP: u16 = 0x4E02;
const CREDIT_STEP: u16 = 0x4E03;
const ROUND_STEP: u16 = 0x4E04;
const DOTS_EATEN: u16 = 0x4E0E;
const LEVEL: u16 = 0x4E13;
const LIVES: u16 = 0x4E14;
const SPARE_LIVES: u16 = 0x4E15;
const CREDITS: u16 = 0x4E6E;
const LIVES_A_GAME: u16 = 0x4E6F;
const DIFFICULTY: u16 = 0x4E73;

/// Steps until `done`, for at most `frames` frames, and returns how many it took.
#[track_caller]
fn wait(machine: &mut Machine, frames: u64, what: &str, done: impl Fn(&Machine) -> bool) -> u64 {
    let start = machine.frame();
    while !done(machine) {
        let (frame, pc) = (machine.frame(), machine.pc());
        assert!(frame <= start + frames, "{what}: not by frame {frame}, with PC at {pc:04X}");
        assert_ne!(pc, SELF_TEST_FAILED, "{what}: the self-test failed at frame {frame}");
        assert_eq!(machine.step(), Stop::Deadline, "{what}: the watchdog ran out");
    }
    machine.frame() - start
}

fn holds(machine: &Machine, bytes: &[(u16, u8)]) -> bool {
    bytes.iter().all(|&(address, byte)| machine.peek(address) == byte)
}

fn run_frames(machine: &mut Machine, frames: u64) {
    (0..frames).for_each(|_| assert_eq!(machine.run_frame(), Stop::Deadline));
}

fn press(machine: &mut Machine, button: Button) {
    machine.hold(Buttons::NONE.with(button));
    run_frames(machine, 4);
    machine.hold(Buttons::NONE);
}

fn boots(machine: &mut Machine) {
    let frames = wait(machine, 400, "step 1, boot", |m| m.pc() == IDLE_LOOP);
    assert!(frames >= 250, "step 1: booted in only {frames} frames");

    wait(machine, 30, "step 2, attract mode", |m| {
        holds(m, &[(MODE, 1), (CREDITS, 0), (LIVES_A_GAME, 3)]) && m.peek_word(DIFFICULTY) == 0x68
    });
    run_frames(machine, 1);
    for _ in 0..10 {
        let count = machine.peek(FRAME_COUNT);
        run_frames(machine, 1);
        assert_eq!(machine.peek(FRAME_COUNT), count.wrapping_add(1), "step 2, frame count");
    }

    wait(machine, 3637, "step 3, the demo", |m| {
        m.pc() == CHOOSER && holds(m, &[(ATTRACT_STEP, 0x23), (ROUND_STEP, 3)])
    });
}

fn starts_a_game(machine: &mut Machine) {
    press(machine, Button::Coin1);
    wait(machine, 30, "step 4, a credit", |m| {
        holds(m, &[(CREDITS, 1), (MODE, 2), (CREDIT_STEP, 1)])
    });

    press(machine, Button::Start1);
    wait(machine, 30, "step 5, the credit is spent", |m| holds(m, &[(CREDITS, 0)]));
    let frames = wait(machine, 180, "step 5, game mode", |m| holds(m, &[(MODE, 3)]));
    assert!(frames >= 100, "step 5: game mode after only {frames} frames");

    let set_up = wait(machine, 160, "step 6, the set-up", |m| {
        holds(m, &[(ROUND_STEP, 2), (LEVEL, 0), (LIVES, 3), (SPARE_LIVES, 2)])
            && [PLAYER_PLACE, BLINKY_PLACE].map(|at| m.peek_word(at)) == [0x80C4, 0x8064]
    });
    let frames = set_up + wait(machine, 160, "step 5, play", |m| holds(m, &[(ROUND_STEP, 3)]));
    assert!((80..=160).contains(&frames), "step 5: play after {frames} frames, not about 120");
}

fn plays(machine: &mut Machine) {
    let start = machine.frame();
    wait(machine, 60, "step 7, the first choice", |m| m.pc() == CHOOSER);
    let asked = machine.registers();
    let caller = machine.peek_word(asked.sp);
    assert_eq!([caller, asked.hl, asked.de, asked.af >> 8], [0x2751, 0x322C, 0x221D, 2], "step 7");
    wait(machine, 2, "step 7, its return", |m| m.pc() == caller);
    assert_eq!(machine.registers().af >> 8, 1, "step 7, the direction chosen");

    // A place's high byte grows leftwards.
    wait(machine, 120, "step 8, dots eaten to the left", |m| {
        m.peek(DOTS_EATEN) > 1 && m.peek(PLAYER_PLACE + 1) > 0x80
    });
    wait(machine, 430, "step 8, the first chase", |m| holds(m, &[(PHASE, 1)]));
    let frames = machine.frame() - start;
    assert!(frames.abs_diff(420) <= 5, "step 8: the first chase after {frames} frames, not 420");
}

#[test]
#[ignore = "needs your own dump of the original chips, at the path in PACBOARD_ROMS"]
fn original_rom_smoke_test() {
    let path = crate::path_from("PACBOARD_ROMS");
    let loaded = pacboard_roms::load(&path, &Catalog::default(), None)
        .unwrap_or_else(|error| panic!("{error}"));
    loaded.notes.iter().for_each(|note| println!("{note}"));
    for model in [Model::Mame, Model::Board] {
        println!("{model:?} model");
        let mut machine = Machine::new(&loaded.roms, model, Inputs::default());
        boots(&mut machine);
        starts_a_game(&mut machine);
        plays(&mut machine);
    }
}
