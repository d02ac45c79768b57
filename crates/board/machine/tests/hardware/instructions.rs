//! Every instruction's length and effect against MAME.
//!
//! A script runs each opcode twice with opposite flags, so that it takes both ways out of a
//! condition, and folds the registers into a digest in RAM. A wrong length moves every later frame.
//! None follows an instruction that computed flags, after which MAME's SCF is not the vectors'.

use fastrand::Rng;

use crate::compare::agrees_with_mame;
use crate::script::Script;

/// Sets of AF, BC, DE, HL, IX and IY, for the script to pop.
const STATES: u16 = 0x3C00;
const STATE_COUNT: u16 = 64;

/// Every pointer is to video RAM. BC is small, so that block instructions are short and DJNZ, in
/// every other set, falls through.
fn fill_states(script: &mut Script, rng: &mut Rng) {
    let mut bytes = Vec::new();
    for _ in 0..STATE_COUNT / 2 {
        let af = rng.u16(..);
        for (af, b) in [(af, 0x100), (!af, 0x200)] {
            let bc = b | rng.u16(1..0x100);
            let [de, hl, ix, iy] = [(); 4].map(|()| rng.u16(0x4300..0x4500));
            bytes.extend([af, bc, de, hl, ix, iy].map(u16::to_le_bytes).as_flattened());
        }
    }
    script.roms.program[STATES.into()..][..bytes.len()].copy_from_slice(&bytes);
}

/// Writes an instruction from the unprefixed table, so that it goes on to the next whatever it does.
fn main_table(script: &mut Script, rng: &mut Rng, prefix: &[u8], opcode: u8) {
    let head = [prefix, &[opcode]].concat();
    let is_return = opcode & 0xC7 == 0xC0 || opcode == 0xC9;
    if is_return || opcode == 0xE9 {
        // LD HL,next; PUSH HL. With a prefix, that is IX or IY.
        script.code(prefix);
        script.with_word(0x21, script.at + 4 + (prefix.len() + head.len()) as u16);
        script.code(&[prefix, &[0xE5]].concat());
    }
    script.code(&head);
    let (y, z) = (opcode >> 3 & 7, opcode & 7);
    let uses_memory = match opcode {
        0x34..=0x36 => true,
        0x40..=0x7F => y == 6 || z == 6,
        0x80..=0xBF => z == 6,
        _ => false,
    };
    if uses_memory && !prefix.is_empty() {
        script.code(&[rng.u8(..)]);
    }
    match (opcode, z) {
        // Relative jumps; absolute jumps and calls; 16-bit operands; 8-bit operands.
        (0x10..=0x38, 0) => script.code(&[0]),
        (0xC3 | 0xCD, _) | (0xC0.., 2 | 4) => script.code(&(script.at + 2).to_le_bytes()),
        (0x01 | 0x11 | 0x21 | 0x31 | 0x22 | 0x2A | 0x32 | 0x3A, _) => {
            script.code(&rng.u16(0x4000..0x4800).to_le_bytes());
        }
        (0xD3 | 0xDB, _) | (..0x40 | 0xC0.., 6) => script.code(&[rng.u8(..)]),
        _ => {}
    }
}

fn agree(opcodes: impl Iterator<Item = u8>, write: impl Fn(&mut Script, &mut Rng, u8)) {
    let rng = &mut Rng::with_seed(1);
    let mut script = Script::new(rng);
    fill_states(&mut script, rng);
    for (case, opcode) in (0..).zip(opcodes.flat_map(|opcode| [opcode; 2])) {
        script.with_word(0x31, STATES + 12 * (case % STATE_COUNT)); // LD SP,nn
        script.code(&[0xF1, 0xC1, 0xD1, 0xE1, 0xDD, 0xE1, 0xFD, 0xE1]); // POP AF ... POP IY
        script.with_word(0x31, 0x4F00);
        write(&mut script, rng, opcode);
        script.code(&[0xE7]); // RST $20
    }
    let end = script.at;
    script.finish();
    assert!(script.at <= STATES);
    let mame = agrees_with_mame(&script.roms, 12);
    assert!((end..script.at).contains(&mame.frames[11].registers.pc), "it ran to its end");
}

/// All but the prefixes, and HALT and most restarts, which `check-interrupts.asm` has.
fn main_opcodes() -> impl Iterator<Item = u8> {
    let is_restart = |opcode| opcode & 0xC7 == 0xC7 && opcode != 0xE7;
    (0..=0xFF).filter(move |&op| ![0x76, 0xCB, 0xDD, 0xED, 0xFD].contains(&op) && !is_restart(op))
}

#[test]
#[ignore = "needs MAME"]
fn main_and_indexed_instructions_agree_with_mame() {
    for prefix in [&[][..], &[0xDD], &[0xFD]] {
        agree(main_opcodes(), |script, rng, opcode| main_table(script, rng, prefix, opcode));
    }
}

#[test]
#[ignore = "needs MAME"]
fn bit_instructions_agree_with_mame() {
    agree(0..=0xFF, |script, _, opcode| script.code(&[0xCB, opcode]));
    for prefix in [0xDD, 0xFD] {
        agree(0..=0xFF, |script, rng, opcode| script.code(&[prefix, 0xCB, rng.u8(..), opcode]));
    }
}

#[test]
#[ignore = "needs MAME"]
fn extended_instructions_agree_with_mame() {
    agree(0..=0xFF, |script, rng, opcode| {
        // RETN and RETI
        if opcode & 0xC7 == 0x45 {
            script.with_word(0x21, script.at + 6); // LD HL,next
            script.code(&[0xE5]); // PUSH HL
        }
        script.code(&[0xED, opcode]);
        // Loads and stores of a pair
        if opcode & 0xC7 == 0x43 {
            script.code(&rng.u16(0x4000..0x4800).to_le_bytes());
        }
        // LD SP,(nn) could have put the stack anywhere.
        if opcode == 0x7B {
            script.code(&[0x39]); // ADD HL,SP
            script.with_word(0x31, 0x4F00);
        }
    });
}
