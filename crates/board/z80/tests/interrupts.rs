//! What the single-instruction vectors leave out. Timings are those of Zilog's manual.

mod flat;

use flat::{Flat, Kind};
use pacboard_z80::{Cpu, Registers};

fn ready(im: u8) -> Registers {
    Registers { im, i: 0x12, sp: 0x8000, iff1: true, iff2: true, ..Registers::default() }
}

#[test]
fn each_mode_goes_to_its_handler_in_its_time() {
    for (im, handler, tstates) in [(0, 0x0010, 13), (1, 0x0038, 13), (2, 0xBEEF, 19)] {
        let mut bus = Flat::new(&[]);
        bus.port = 0xD7; // RST 10H, and an odd table address.
        bus.ram[0x12D7..0x12D9].copy_from_slice(&[0xEF, 0xBE]);
        bus.interrupt = true;
        let mut cpu = Cpu::new(&Registers { pc: 0x4321, ..ready(im) });
        assert_eq!(bus.step(&mut cpu), tstates);
        assert_eq!(bus.log[..2], [(7, Kind::Write, 0x7FFF, 0x43), (10, Kind::Write, 0x7FFE, 0x21)]);
        let Registers { pc, wz, r, iff1, iff2, .. } = cpu.registers();
        assert_eq!((pc, wz, r, iff1, iff2), (handler, handler, 1, false, false));
    }
}

#[test]
fn no_interrupt_comes_after_ei_or_a_prefix() {
    let mut bus = Flat::new(&[0xFB, 0xDD, 0xFD, 0x23]); // EI; a stray prefix; INC IY
    bus.interrupt = true;
    let mut cpu = Cpu::new(&Registers { iff1: false, ..ready(1) });
    let steps = [(); 3].map(|()| (bus.step(&mut cpu), cpu.pc()));
    assert_eq!(steps, [(4, 1), (14, 4), (13, 0x38)]);
}

#[test]
fn halt_counts_r_and_returns_to_the_next_instruction() {
    let mut bus = Flat::new(&[0x76]);
    let mut cpu = Cpu::new(&Registers { r: 0x80, ..ready(1) });
    assert_eq!(bus.run(&mut cpu, 1001), 1004);
    assert_eq!(cpu.registers().r, 0x80 | (251 % 128));
    assert_eq!(Cpu::new(&cpu.registers()).registers(), cpu.registers());

    bus.interrupt = true;
    assert_eq!(bus.step(&mut cpu), 13);
    assert_eq!(bus.ram[0x7FFE..0x8000], [1, 0]);
    assert!(!cpu.registers().halt);
}

#[test]
fn a_block_copy_that_overwrites_itself_leaves_the_flags_of_a_repeat() {
    let mut bus = Flat::new(&[]);
    bus.ram[0x2800..0x2802].copy_from_slice(&[0xED, 0xB0]);
    let mut cpu = Cpu::new(&Registers { pc: 0x2800, de: 0x2800, bc: 2, ..ready(1) });
    bus.run(&mut cpu, 25);
    // LDIR became a NOP. Bits 5 and 3 are those of PC's high byte, and P/V says that BC is not 0.
    assert_eq!((cpu.pc(), cpu.registers().af), (0x2801, 0x28 | 0x04));
}

#[test]
fn an_operand_that_looks_like_a_prefix_is_not_taken_for_one() {
    let mut bus = Flat::new(&[0xCB, 0xED, 0xB0]); // SET 5,L; OR B
    let mut cpu = Cpu::new(&Registers { bc: 0x2800, ..ready(1) });
    bus.run(&mut cpu, 12);
    assert_eq!((cpu.last_instruction(), cpu.registers().af), (2, 0x282C));
}

#[test]
fn reset_keeps_the_general_registers() {
    let mut cpu = Cpu::new(&Registers { hl: 5, pc: 9, r: 3, halt: true, ..ready(2) });
    cpu.reset();
    assert_eq!(cpu.registers(), Registers { hl: 5, sp: 0x8000, ..Registers::default() });
}

#[test]
fn the_last_instruction_is_still_known_after_a_reset() {
    let mut cpu = Cpu::new(&Registers { pc: 0x1234, ..ready(1) });
    Flat::new(&[]).step(&mut cpu);
    cpu.reset();
    assert_eq!((cpu.last_instruction(), cpu.pc()), (0x1234, 0));
}
