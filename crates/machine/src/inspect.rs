//! Looking inside a machine, for a debugger. Nothing here has a side effect.

use pacboard_memmap::Select;
use pacboard_wsg::Voice;

use crate::{Instruction, Kick, Machine, Model, Picture, Use};

impl Machine {
    /// Whose behaviour it follows.
    pub fn model(&self) -> Model {
        self.board.settings.model
    }

    /// The instruction at `address`.
    pub fn instruction(&self, address: u16) -> Instruction {
        Instruction::decode(address, |address| self.peek(address))
    }

    /// The address of the instruction that ended the latest run.
    pub fn last_instruction(&self) -> u16 {
        self.cpu.last_instruction()
    }

    /// Whether the next step takes an interrupt.
    pub fn takes_interrupt(&self) -> bool {
        self.board.irq && self.cpu.accepts_interrupt() && !self.reset_due
    }

    /// Whether nothing will happen before the next frame: the CPU is halted, or held in reset.
    pub fn is_idle(&self) -> bool {
        self.board.watchdog.holds_reset()
            || self.cpu.is_halted() && !self.reset_due && !self.takes_interrupt()
    }

    /// Frames since the watchdog was kicked.
    pub fn watchdog_count(&self) -> u8 {
        self.board.watchdog.count()
    }

    /// Whether the watchdog runs out at the end of this frame, unless it is kicked first.
    pub fn watchdog_is_due(&self) -> bool {
        !self.is_bare_cpu() && self.board.watchdog.clone().vblank()
    }

    /// The latest kick since the program started.
    pub fn last_kick(&self) -> Option<Kick> {
        self.last_kick
    }

    /// The lowest address that reaches the same thing as `address`, when used in this way.
    pub fn first_mirror(&self, address: u16, kind: Use) -> u16 {
        match (address & 0x5000, kind, Select::of_write(address)) {
            _ if self.is_bare_cpu() => address,
            (0x0000 | 0x1000, ..) => self.board.memory.first_rom_mirror(address),
            (0x4000, ..) => address & 0x4FFF,
            (_, Use::Write, Select::Latch(_)) => address & 0x5007,
            (_, Use::Write, Select::Watchdog) => 0x50C0,
            (_, Use::Write, _) => address & 0x50FF,
            _ => address & 0x50C0,
        }
    }

    /// Whether it is a CPU with 64 KiB of RAM, and no board.
    pub fn is_bare_cpu(&self) -> bool {
        self.flat.is_some()
    }

    /// The screen as far as the beam has drawn it, with the last frame beyond that.
    pub fn picture_so_far(&self) -> Picture {
        let mut video = self.board.video.clone();
        video.catch_up(self.ram(), self.now);
        video.picture().clone()
    }

    /// `5060-506F`, which the CPU cannot read.
    pub fn sprite_positions(&self) -> [u8; 16] {
        self.board.video.sprite_positions()
    }

    /// Whether sprite `n` is ever drawn. The board leaves out 0 and 7.
    pub fn shows_sprite(&self, n: usize) -> bool {
        self.board.video.shows_sprite(n)
    }

    /// The top left corner of sprite `n` in the upright picture. It can be off the left or right.
    pub fn sprite_corner(&self, n: usize) -> (i32, i32) {
        self.board.video.sprite_corner(n)
    }

    /// A pixel of a tile, upright, as `0x00RRGGBB`.
    pub fn tile_pixel(&self, code: u8, colour: u8, x: usize, y: usize) -> u32 {
        self.board.video.tile_pixel(code, colour, x, y)
    }

    /// A pixel of a sprite, upright, unless it is clear. `attributes` is the byte at `4FF0 + 2n`.
    pub fn sprite_pixel(&self, attributes: u8, colour: u8, x: usize, y: usize) -> Option<u32> {
        self.board.video.sprite_pixel(attributes, colour, x, y)
    }

    /// The palette index of one of a colour's four pens, and what that looks like.
    pub fn pen(&self, colour: u8, pen: usize) -> (u8, u32) {
        self.board.video.pen(colour, pen)
    }

    /// The sound chip's settings.
    pub fn voices(&self) -> [Voice; 3] {
        self.board.wsg.voices()
    }
}
