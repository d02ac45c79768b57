//! Random programs, under both models and on every ROM board.
//!
//! A run that is stepped, stopped at marks, saved and restored must end exactly as an unbroken one.

use pacboard_machine::{Inputs, Machine, Marks, RomRegion, Roms, Time, Use, Variant};

use crate::rig::MODELS;

const PROGRAMS: [&[u8]; 5] = [
    include_bytes!("../../programs/busy.bin"),
    include_bytes!("../../programs/check-interrupts.bin"),
    include_bytes!("../../programs/check-waits.bin"),
    include_bytes!("../../programs/watchdog.bin"),
    // Polls RAM until an interrupt changes it: ld a,1; ld ($5000),a; im 1; ei; ld hl,$4C00;
    // ld sp,$4FC0; bit 0,(hl); jr z,$-2.
    b"\x3E\x01\x32\x00\x50\xED\x56\xFB\x21\x00\x4C\x31\xC0\x4F\xCB\x46\x28\xFC",
];

pub fn seeds() -> Vec<Vec<u8>> {
    let noise =
        Vec::from_iter((0..512_u32).map(|index| crc32fast::hash(&index.to_le_bytes()) as u8));
    let programs = PROGRAMS.into_iter().chain([&noise[..]]);
    let on_each_board = |program: &'_ [u8]| {
        let program = &program[..program.len().min(2048)];
        Vec::from_iter((0..6).map(|board| [&[board, 51 * board, 9, 40 * board], program].concat()))
    };
    programs.flat_map(on_each_board).collect()
}

/// The input is the board, the length of the run, the moment of the break, and the program.
pub fn run(input: &[u8]) {
    let [board, length, low, high, program @ ..] = input else { return };
    if program.is_empty() {
        return;
    }
    let model = MODELS[usize::from(board % 2)];
    let power_on = Machine::new(&roms(board / 2 % 3, program), model, Inputs::default());
    // Only the longest runs reach the watchdog.
    let end = Time::of_frame(if *length == 0xFF { 17 } else { 2 });
    let middle = Time(end.0 * u64::from(u16::from_le_bytes([*low, *high])) / 0x10000);

    let mut unbroken = power_on.clone();
    run_to(&mut unbroken, end);

    let mut first = power_on.clone();
    run_to(&mut first, middle);
    for _ in 0..*length {
        if first.now() < end {
            first.instruction(first.pc());
            first.step();
        }
    }
    let mut broken = power_on.restored(&first.save()).expect("a saved machine is restored");
    let mut marks = Marks::default();
    for kind in [Use::Execute, Use::Read, Use::Write, Use::Interrupt] {
        for address in [0, first.pc(), first.sp(), first.registers().hl] {
            marks.set(address, kind);
        }
    }
    while broken.now() < end {
        broken.run_marked(end, &marks, true, &mut Vec::new());
    }

    assert_eq!((broken.now(), broken.registers()), (unbroken.now(), unbroken.registers()));
    assert!(broken.ram() == unbroken.ram(), "the RAM differs");
    assert!(broken.picture() == unbroken.picture(), "the picture differs");
    assert!(broken.sound() == unbroken.sound(), "the sound differs");
    assert!(broken.save() == unbroken.save(), "the saved machines differ");
}

fn run_to(machine: &mut Machine, time: Time) {
    while machine.now() < time {
        machine.run_until(time);
    }
}

/// The built-in artwork, and program chips that are filled with copies of `program`.
fn roms(board: u8, program: &[u8]) -> Roms {
    let copies = program.repeat(0x4000 / program.len() + 2);
    // The added chips start halfway through it, so that a wrong bank shows.
    let added = &copies[program.len() / 2..];
    let variant = Variant::named(["plain", "high-rom", "aux"][usize::from(board)]).unwrap();
    let mut roms = pacboard_builtin::artwork().moved_to(variant);
    roms.program = *copies.first_chunk().unwrap();
    let mut offset = 0x8000;
    while offset < 0xC000 {
        offset += roms.socket_mut(RomRegion::Program, offset).map_or(0x800, |socket| {
            socket.copy_from_slice(&added[..socket.len()]);
            socket.len()
        });
    }
    roms
}
