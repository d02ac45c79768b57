//! Looking inside a machine, for a debugger. Nothing here has a side effect.

use pacboard_video::Video;
use pacboard_wsg::Voice;

use crate::kits::Kit;
use crate::{BeamLine, BeamSide, Instruction, Kick, Machine, Model, Picture, Time, Timing, Use};

impl Machine {
    /// Whose behaviour it follows.
    pub fn model(&self) -> Model {
        self.board().behaviour.model
    }

    /// Which edition of the board's timing it follows.
    pub fn timing(&self) -> Timing {
        self.board().behaviour.timing
    }

    /// The instruction at `address`.
    pub fn instruction(&self, address: u16) -> Instruction {
        let has_prefix = matches!(self.peek_opcode(address), 0xCB | 0xDD | 0xED | 0xFD);
        Instruction::decode(address, |at| match at.wrapping_sub(address) {
            0 => self.peek_opcode(at),
            1 if has_prefix => self.peek_opcode(at),
            _ => self.peek(at),
        })
    }

    /// The address of the instruction that ended the latest run.
    pub fn last_instruction(&self) -> u16 {
        self.cpu.last_instruction()
    }

    /// Whether the next step takes an interrupt.
    pub fn takes_interrupt(&self) -> bool {
        self.board().irq && self.cpu.accepts_interrupt() && !self.reset_due
    }

    /// Whether the board holds /INT low, even if the CPU has yet to see that.
    pub fn requests_interrupt(&self) -> bool {
        self.board().irq || self.board().irq_due.is_some()
    }

    /// Whether the CPU is halted or held in reset, so that nothing will happen before the
    /// [`next_event`](Self::next_event).
    pub fn is_idle(&self) -> bool {
        self.board().watchdog.holds_reset()
            || self.cpu.is_halted() && !self.reset_due && !self.takes_interrupt()
    }

    /// When the board next acts by itself. That is the next frame, unless the CPU has yet to see
    /// this frame's interrupt, or a watchdog timer runs out sooner.
    pub fn next_event(&self) -> Time {
        self.board().next_event()
    }

    /// Whether the byte that the CPU reads at an address in ROM can change as it runs.
    pub fn has_rom_banks(&self) -> bool {
        matches!(self.hardware.kit, Kit::Epos(_))
            || self.board().memory.rom().plain_bytes().is_empty()
    }

    /// Frames since the watchdog was kicked.
    pub fn watchdog_count(&self) -> u8 {
        self.board().watchdog.count()
    }

    /// The frames without a kick after which the program starts again.
    pub fn watchdog_limit(&self) -> u8 {
        self.board().watchdog.limit()
    }

    /// Whether the watchdog runs out by the end of this frame, unless it is kicked first.
    pub fn watchdog_is_due(&self) -> bool {
        let mut watchdog = self.board().watchdog.clone();
        !self.is_bare_cpu() && (watchdog.vblank() || watchdog.times_out(self.board().next_vblank))
    }

    /// The latest kick since the program started.
    pub fn last_kick(&self) -> Option<Kick> {
        self.last_kick
    }

    /// The lowest address that reaches the same thing as `address`, when used in this way.
    pub fn first_mirror(&self, address: u16, kind: Use) -> u16 {
        match self.flat {
            Some(_) => address,
            None => self.hardware.kit.get().first_mirror(self.board(), address, kind),
        }
    }

    /// Whether it is a CPU with 64 KiB of RAM, and no board.
    pub fn is_bare_cpu(&self) -> bool {
        self.flat.is_some()
    }

    /// The screen as far as the beam has drawn it, with the last frame beyond that.
    pub fn picture_so_far(&self) -> Picture {
        let mut video = self.board().video.clone();
        video.catch_up(self.ram(), self.now);
        video.picture().clone()
    }

    /// The line of the picture that the beam is drawing, unless it is in vertical blank.
    pub fn beam_line(&self) -> Option<BeamLine> {
        self.board().video.beam_line(self.now)
    }

    /// Which side of the beam the tile at `address` is on for a write that arrives `at` a time, if
    /// it is a tile of the screen and the board's timing is known.
    pub fn beam_side(&self, address: u16, at: Time) -> Option<BeamSide> {
        let offset = self.first_mirror(address, Use::Write).checked_sub(self.map().ram.start)?;
        self.video().beam_side(offset.into(), at)
    }

    /// The video circuit, for its tiles, sprites, pens and banks.
    pub fn video(&self) -> &Video {
        &self.board().video
    }

    /// The sound chip's settings.
    pub fn voices(&self) -> [Voice; 3] {
        self.board().wsg.voices()
    }
}
