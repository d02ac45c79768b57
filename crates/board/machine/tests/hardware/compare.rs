//! Holds the MAME model to MAME: the time and every register, RAM byte and pixel, at every frame.

use pacboard_machine::{Buttons, Inputs, Machine, Model, Picture, Registers, Roms, Time};

use crate::oracle::{self, Frame, Recording};

/// Compares `frames` frames with nothing pressed, and returns MAME's side.
pub fn agrees_with_mame(roms: &Roms, frames: u64) -> Recording {
    agrees_with_mame_holding(roms, frames, &[])
}

/// The same, with `held[n]` held from frame n on.
pub fn agrees_with_mame_holding(roms: &Roms, frames: u64, held: &[Buttons]) -> Recording {
    let recording = oracle::record(roms, frames, held);
    let mut machine = Machine::new(roms, Model::Mame, Inputs::default());
    follow(&mut machine, &recording, held.iter().copied());
    recording
}

/// Runs a machine from power-on beside MAME's `recording`, with the next of `held` in each frame.
pub fn follow(
    machine: &mut Machine,
    recording: &Recording,
    mut held: impl Iterator<Item = Buttons>,
) {
    machine.hold(held.next().unwrap_or_default());
    for (number, theirs) in (1..).zip(&recording.frames) {
        // Rounding sometimes makes MAME end a frame one T-state early, but never more.
        let edge = Time::of_frame(number);
        let early = theirs.time + 1 == edge;
        machine.run_until(if early { theirs.time } else { edge });
        assert_eq!(machine.now(), theirs.time, "the time at frame {number}");
        same_registers(machine, theirs.registers, number);
        same_ram(machine.ram(), &theirs.ram, number);
        let finished = if early { idled_to_the_edge(machine) } else { machine.clone() };
        same_picture(finished.picture(), theirs, number);

        if let Some(buttons) = held.next() {
            machine.hold(buttons);
        }
        if early {
            interrupt_early(machine, finished);
        }
    }
}

fn same_registers(machine: &Machine, theirs: Registers, frame: u64) {
    // MAME does not show these two.
    let mut ours = Registers { after_ei: false, q: false, ..machine.registers() };
    // In the middle of a block instruction, MAME's flags 3 and 5 are not the public vectors'.
    if machine.peek_word(ours.pc) & 0xF4FF == 0xB0ED {
        ours.af = ours.af & !0x28 | theirs.af & 0x28;
    }
    assert!(ours == theirs, "at frame {frame}:\nours   {ours:04X?}\nMAME's {theirs:04X?}");
}

fn same_ram(ours: &[u8], theirs: &[u8], frame: u64) {
    assert_eq!(ours.len(), theirs.len());
    for (address, (ours, theirs)) in (0..).zip(ours.iter().zip(theirs)) {
        assert_eq!(ours, theirs, "byte {address:03X} of RAM at frame {frame}");
    }
}

/// Asserts that every pixel is as MAME drew it.
pub fn same_picture(ours: &Picture, theirs: &Frame, frame: u64) {
    let ((width, _), ours) = (ours.size(), ours.to_rgb());
    assert_eq!(ours.len(), theirs.rgb.len());
    for (at, (ours, theirs)) in ours.chunks(3).zip(theirs.rgb.chunks(3)).enumerate() {
        let (x, y) = (at % width, at / width);
        assert_eq!(ours, theirs, "the pixel at {x}, {y} at frame {frame}");
    }
}

/// A copy that has seen VBLANK rise, without running any more of the program.
fn idled_to_the_edge(machine: &Machine) -> Machine {
    let (mut copy, registers) = (machine.clone(), machine.registers());
    copy.set_registers(&Registers { halt: true, ..Registers::default() });
    copy.run_frame();
    copy.set_registers(&registers);
    copy
}

/// When MAME ends a frame early it interrupts early too, which a machine cannot be made to do. So
/// `ahead`, which is past the edge, takes the interrupt. `machine` spends as long on an instruction
/// that does nothing, and copies the outcome. The two sides then stay in step.
fn interrupt_early(machine: &mut Machine, mut ahead: Machine) {
    let (before, start) = (ahead.registers(), ahead.now());
    ahead.step();
    let after = ahead.registers();
    let interrupted = before.iff1 && !after.iff1 && after.sp == before.sp.wrapping_sub(2);
    if !interrupted {
        return;
    }
    const SPARE: u16 = 0x4E00;
    let filler = match ahead.now().0 - start.0 {
        13 => [0x3A, 0, 0],    // LD A,(0)
        19 => [0xDD, 0x7E, 0], // LD A,(IX+0)
        other => panic!("an interrupt took {other} T-states"),
    };
    (SPARE..).zip(filler).for_each(|(address, byte)| machine.poke(address, byte));
    machine.set_registers(&Registers { pc: SPARE, ..Registers::default() });
    machine.step();
    for address in [SPARE, SPARE + 1, SPARE + 2, after.sp, after.sp.wrapping_add(1)] {
        machine.poke(address, ahead.peek(address));
    }
    machine.set_registers(&after);
}
