//! Writes straight-line Z80 code after `tests/programs/script.asm`.

use fastrand::Rng;
use pacboard_machine::Roms;

use crate::chips;

/// A program in the making, on a board whose other bytes are all random.
pub struct Script {
    pub roms: Roms,
    /// Where the next instruction goes.
    pub at: u16,
    /// How many frames it has waited for.
    pub frames: u64,
}

impl Script {
    pub fn new(rng: &mut Rng) -> Self {
        Self { roms: chips::with_noise(program!("script"), rng), at: 0x100, frames: 0 }
    }

    pub fn code(&mut self, bytes: &[u8]) {
        self.roms.program[self.at.into()..][..bytes.len()].copy_from_slice(bytes);
        self.at += bytes.len() as u16;
    }

    /// An instruction with a 16-bit operand.
    pub fn with_word(&mut self, opcode: u8, word: u16) {
        self.code(&[opcode]);
        self.code(&word.to_le_bytes());
    }

    /// Carries on at `address`.
    pub fn move_to(&mut self, address: u16) {
        self.with_word(0xC3, address); // JP
        self.at = address;
    }

    /// Reads into A.
    pub fn read(&mut self, address: u16) {
        self.with_word(0x3A, address); // LD A,(nn)
    }

    /// Writes A.
    pub fn store(&mut self, address: u16) {
        self.with_word(0x32, address); // LD (nn),A
    }

    pub fn write(&mut self, address: u16, data: u8) {
        self.code(&[0x3E, data]); // LD A,n
        self.store(address);
    }

    /// Calls `address` with carry set.
    pub fn call(&mut self, address: u16) {
        self.code(&[0x37]); // SCF
        self.with_word(0xCD, address); // CALL
    }

    /// Copies a block, at about 2400 bytes a frame.
    pub fn copy(&mut self, from: u16, to: u16, length: u16) {
        self.with_word(0x21, from); // LD HL,nn
        self.with_word(0x11, to); // LD DE,nn
        self.with_word(0x01, length); // LD BC,nn
        self.code(&[0xED, 0xB0]); // LDIR
    }

    /// Waits for the end of the frame.
    pub fn end_frame(&mut self) {
        self.code(&[0xD7]); // RST $10
        self.frames += 1;
    }

    /// Ends the program with a loop that kicks the watchdog and counts its laps.
    pub fn finish(&mut self) {
        let lap = self.at;
        self.store(0x50C0);
        self.code(&[0x23]); // INC HL
        self.with_word(0xC3, lap); // JP
    }
}
