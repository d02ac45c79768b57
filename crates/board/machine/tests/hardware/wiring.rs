//! Mirrors, inputs, interrupts and the watchdog against MAME.

use fastrand::Rng;
use pacboard_machine::{Button, Buttons, Inputs, Machine, Model, Output, Stop};

use crate::chips::{with_artwork, with_noise};
use crate::compare::{agrees_with_mame, agrees_with_mame_holding};
use crate::script::Script;

#[test]
#[ignore = "needs MAME"]
fn reads_of_the_whole_map_agree_with_mame() {
    let mut script = Script::new(&mut Rng::with_seed(1));
    for from in (0..=0xFFFF).step_by(0x400) {
        // Each block lands in tile RAM, and the rest of RAM holds noise for its mirrors to show.
        script.copy(0x2000 + from / 16, if from & 0x400 == 0 { 0x4400 } else { 0x4C00 }, 0x3A0);
        script.copy(from, 0x4000, 0x400);
        script.end_frame();
    }
    script.finish();
    agrees_with_mame(&script.roms, script.frames);
}

#[test]
#[ignore = "needs MAME"]
fn writes_through_random_mirrors_agree_with_mame() {
    let rng = &mut Rng::with_seed(2);
    let mut script = Script::new(rng);
    script.copy(0x3800, 0x4000, 0x800);
    script.end_frame();
    for _ in 0..40 {
        for _ in 0..20 {
            let anywhere = rng.u16(..);
            let sprite_looks = rng.u16(..) & 0xA00F | 0x4FF0;
            let register = rng.u16(..) | 0x5000;
            for address in [anywhere, sprite_looks, register] {
                script.write(address, rng.u8(..));
            }
        }
        script.end_frame();
    }
    script.finish();
    agrees_with_mame(&script.roms, script.frames);
}

#[test]
#[ignore = "needs MAME"]
fn inputs_agree_with_mame() {
    let rng = &mut Rng::with_seed(3);
    // The first ten are those of Pac-Man's upright cabinet.
    let all = || Button::all().take(10);
    let mut held = Vec::from_iter(all().map(|button| Buttons::NONE.with(button)));
    held.extend((0..30).map(|_| Buttons::from_iter(all().filter(|_| rng.bool()))));
    agrees_with_mame_holding(&with_noise(program!("inputs"), rng), 42, &held);
}

#[test]
#[ignore = "needs MAME"]
fn watchdog_resets_agree_with_mame() {
    let mame = agrees_with_mame(&with_noise(program!("watchdog"), &mut Rng::with_seed(4)), 70);
    let starts: Vec<_> = mame.frames.iter().map(|frame| frame.ram[0xC00]).collect();
    let lives: Vec<_> = starts.chunk_by(u8::eq).map(<[u8]>::len).collect();
    // The second kicks in its third frame.
    assert_eq!(lives, [16, 18, 16, 16, 4]);
}

#[test]
fn a_reset_selects_mode_0_except_in_mame() {
    for (model, mode) in [(Model::Board, 0), (Model::Mame, 2)] {
        let roms = with_artwork(program!("watchdog"));
        let mut machine = Machine::new(&roms, model, Inputs::default());
        while machine.frame() < 17 {
            machine.run_frame();
        }
        assert_eq!((machine.peek(0x4C00), machine.registers().im), (2, mode), "{model:?}");
    }
}

/// Its interrupts land on all kinds of instruction, and one T-state lost would show for ever after.
#[test]
#[ignore = "needs MAME"]
fn the_benchmark_agrees_with_mame() {
    agrees_with_mame(&with_noise(program!("busy"), &mut Rng::with_seed(5)), 200);
}

#[test]
fn the_benchmark_is_never_idle() {
    let mut machine =
        Machine::new(&with_artwork(program!("busy")), Model::Board, Inputs::default());
    for _ in 0..3 {
        machine.run_frame();
    }
    for _ in 0..100 {
        let before = machine.clone();
        assert_eq!(machine.run_frame(), Stop::Deadline);
        assert!(!machine.registers().halt && machine.output(Output::SoundEnable));
        assert_ne!(machine.ram()[..0x400], before.ram()[..0x400]);
        assert!(machine.picture() != before.picture());
        assert!(machine.sound().iter().min() < machine.sound().iter().max());
    }
}
