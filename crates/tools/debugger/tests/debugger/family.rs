//! The debugger on the board's relatives.

use pacboard_machine::{Model, RomRegion, Roms, Use, Variant};
use pacboard_session::Program;
use pacboard_symbols::Symbols;

use crate::rig::{MODELS, Rig, session};

fn rig(roms: Roms, model: Model) -> Rig {
    Rig::new(session(Program::Board(Box::new(roms)), model, Symbols::default()), 1000)
}

#[test]
fn back_undoes_step_on_every_variant() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for (variant, model) in Variant::all().iter().zip(MODELS.into_iter().cycle()) {
        let mut roms = Roms::blank_for(variant);
        rng.fill(&mut roms.program);
        rng.fill(roms.socket_mut(RomRegion::Graphics, 0).unwrap());
        rng.fill(&mut roms.video.lookup);
        let mut rig = rig(roms, model);
        let map = rig.machine().map();
        rig.run("catch watchdog off");
        for _ in 0..6 {
            // Random code soon halts, and seldom finds the registers, so it gets some help.
            rig.run(&format!("line {}; set pc = {}", rng.u32(1..600), rng.u16(..0x4000)));
            for register in
                [map.latch.start + rng.u16(..8), map.registers.start + rng.u16(0x70..0x81)]
            {
                rig.run(&format!("set [${register:X}] = 1"));
            }
            rig.run(&format!("step {}", rng.u32(1..50)));
            let (before, steps) = (rig.machine().save(), 1 << rng.u32(..9));
            let said = rig.run(&format!("step {steps}"));
            let after = rig.machine().save();
            rig.run(&format!("back {steps}"));
            assert!(rig.machine().save() == before, "{variant:?}: back {steps} after {said}");
            rig.run(&format!("step {steps}"));
            assert!(rig.machine().save() == after, "{variant:?}: step {steps}");
        }
    }
}

#[test]
fn pengo_is_listed_deciphered_with_its_own_registers() {
    let mut roms = Roms::blank_for(Variant::named("pengo-5007").unwrap());
    // LD ($9047),A; CALL $5000, which holds LD A,($90C0)
    for (address, code) in
        [(0, [0x32, 0x47, 0x90]), (3, [0xCD, 0, 0x50]), (0x5000, [0x3A, 0xC0, 0x90])]
    {
        for (index, byte) in (0..).zip(code) {
            roms.write_program(
                address + index,
                byte,
                if index == 0 { Use::Execute } else { Use::Read },
            );
        }
    }
    let mut rig = rig(roms, Model::Board);
    rig.says("disassemble 0", "ld (GRAPHICS_BANK),a");
    rig.says("set sp = $8F00; step 2", "ld a,(IN0)");
    rig.says("backtrace", "$0003");
    rig.says("print WATCHDOG", "$9070");
    rig.says("asm 10 ld (WATCHDOG),a; disassemble 10", "32 70 90");
    rig.refuses("print SCROLL", "this board has no SCROLL");
}
