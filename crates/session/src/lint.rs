//! "Will it work on the real board?" Things that an emulator forgives and the board may not.

use std::collections::HashSet;

use pacboard_machine::{Access, Machine, Marks, Stop, Use};
use pacboard_symbols::Symbols;

/// A program that has gone astray could otherwise trip a lint at every address.
const REPORT_LIMIT: usize = 100;
/// A stack pointer that moves further than this has been set afresh.
const STACK_REACH: u16 = 0x100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    UnwrittenRam,
    RomWrite,
    Hole,
    AbsentSprite,
    StackInVideo,
    Unacknowledged,
    Overrun,
}

/// One lint, at one instruction.
#[derive(Clone, Debug)]
pub struct Finding {
    kind: Kind,
    pc: u16,
    address: u16,
    frame: u64,
}

impl Finding {
    /// A line that gives the lint's name, the place, the frame and what to do.
    pub fn describe(&self, symbols: &Symbols) -> String {
        let (place, address) = (symbols.describe(self.pc), symbols.describe(self.address));
        let (name, text) = match self.kind {
            Kind::UnwrittenRam => (
                "unwritten-ram",
                format!(
                    "{place} reads {address}, which was never written. Real RAM powers up as anything: clear it first"
                ),
            ),
            Kind::RomWrite => (
                "rom-write",
                format!(
                    "{place} writes to ROM at {address}. The write is lost: keep variables at $4C00-$4FEF"
                ),
            ),
            Kind::Hole => (
                "hole",
                format!("{place} touches {address}, in the hole at $4800-$4BFF. No chip is there"),
            ),
            Kind::AbsentSprite => (
                "absent-sprite",
                format!(
                    "{place} shows sprite {}, which the board never draws. Use sprites 1-6",
                    self.address
                ),
            ),
            Kind::StackInVideo => (
                "stack",
                format!(
                    "{place} pushes to {address}, so the stack has run into {}. Start it at $4FC0",
                    if self.address & 0xFFF < 0x800 { "video RAM" } else { "the sprite table" }
                ),
            ),
            Kind::Unacknowledged => (
                "unacknowledged",
                format!(
                    "the interrupt taken to {place} is never acknowledged. Write 0 and then 1 to $5000 in its handler"
                ),
            ),
            Kind::Overrun => (
                "overrun",
                format!(
                    "the interrupt handler at {place} overruns the frame. Move some of its work outside it"
                ),
            ),
        };
        format!("lint {name}: frame {}: {text}", self.frame)
    }
}

#[derive(Clone)]
pub(crate) struct Lint {
    written: [bool; 0x1000],
    reported: HashSet<(Kind, u16)>,
    /// Who last moved or dressed sprites 0 and 7.
    sprite_writers: [Option<u16>; 2],
    /// The address of a handler whose interrupt is still pending.
    unacknowledged: Option<u16>,
    /// The address of the running handler, and where its return address is.
    handler: Option<(u16, u16)>,
    findings: Vec<Finding>,
}

impl Lint {
    /// With `all_written`, the past is unknown and RAM gets the benefit of the doubt.
    pub(crate) fn new(all_written: bool) -> Self {
        let (reported, sprite_writers, unacknowledged, handler, findings) = Default::default();
        Self {
            written: [all_written; _],
            reported,
            sprite_writers,
            unacknowledged,
            handler,
            findings,
        }
    }

    pub(crate) fn mark(marks: &mut Marks) {
        marks.set(0, Use::Interrupt);
        for address in 0..=0xFFFF {
            marks.set(address, Use::Write);
            if address & 0x5000 == 0x4000 {
                marks.set(address, Use::Read);
                marks.set(address, Use::Execute);
            }
        }
    }

    pub(crate) fn observe(
        &mut self,
        machine: &Machine,
        stop: Stop,
        accesses: &[Access],
        new_frame: bool,
    ) -> Vec<Finding> {
        if stop == Stop::Before {
            self.read(machine, machine.pc(), machine.pc());
        }
        let (pc, sp) = (machine.last_instruction(), machine.sp());
        let writes =
            accesses.iter().filter(|access| access.kind == Use::Write).map(|access| access.address);
        if writes.eq([sp.wrapping_add(1), sp]) {
            let is_shown = |address: &u16| matches!(machine.first_mirror(*address, Use::Write), 0x4000..0x4800 | 0x4FF0..0x5000);
            if let Some(address) = [sp.wrapping_add(1), sp].into_iter().find(is_shown) {
                self.report(machine, Kind::StackInVideo, pc, address);
            }
        }
        for access in accesses {
            match access.kind {
                Use::Read => self.read(machine, pc, access.address),
                Use::Write => self.write(machine, pc, access),
                _ => {
                    self.check_acknowledged(machine);
                    self.unacknowledged = Some(machine.pc());
                    self.handler.get_or_insert((machine.pc(), sp));
                }
            }
        }
        self.handler.take_if(|(_, entry)| entry.wrapping_sub(sp) > STACK_REACH);
        if matches!(stop, Stop::Watchdog(_)) {
            self.forget_interrupt();
        } else if new_frame {
            self.end_frame(machine);
        }
        std::mem::take(&mut self.findings)
    }

    /// The program is no longer where it was, so no handler is running.
    pub(crate) fn forget_interrupt(&mut self) {
        (self.handler, self.unacknowledged) = (None, None);
    }

    fn read(&mut self, machine: &Machine, pc: u16, address: u16) {
        match machine.first_mirror(address, Use::Read) {
            0x4800..0x4C00 => self.report(machine, Kind::Hole, pc, address),
            first @ 0x4000..0x5000 if !self.written[usize::from(first & 0xFFF)] => {
                self.report(machine, Kind::UnwrittenRam, pc, address)
            }
            _ => {}
        }
    }

    fn write(&mut self, machine: &Machine, pc: u16, access: &Access) {
        let first = machine.first_mirror(access.address, Use::Write);
        match first {
            ..0x4000 | 0x8000.. => self.report(machine, Kind::RomWrite, pc, access.address),
            0x4800..0x4C00 => self.report(machine, Kind::Hole, pc, access.address),
            0x4000..0x5000 => self.written[usize::from(first & 0xFFF)] = true,
            0x5000 if access.data & 1 == 0 => self.unacknowledged = None,
            0x5060 | 0x5061 => self.sprite_writers[0] = Some(pc),
            0x506E | 0x506F => self.sprite_writers[1] = Some(pc),
            _ => {}
        }
    }

    fn end_frame(&mut self, machine: &Machine) {
        match self.handler {
            // It is being entered again and again, and the cause has been given.
            Some((handler, _)) if self.reported.contains(&(Kind::Unacknowledged, handler)) => {}
            // It may yet acknowledge.
            Some((handler, _)) => self.report(machine, Kind::Overrun, handler, 0),
            None => self.check_acknowledged(machine),
        }
        for (sprite, writer) in [0, 7].into_iter().zip(self.sprite_writers) {
            let [attributes, colour] = machine.peek_word(0x4FF0 + 2 * sprite).to_le_bytes();
            let is_on_screen =
                (16..=254).contains(&machine.sprite_positions()[2 * usize::from(sprite)]);
            let has_ink = || {
                (0..256)
                    .any(|at| machine.sprite_pixel(attributes, colour, at % 16, at / 16).is_some())
            };
            if let Some(pc) = writer.filter(|_| is_on_screen && has_ink()) {
                self.report(machine, Kind::AbsentSprite, pc, sprite);
            }
        }
    }

    fn check_acknowledged(&mut self, machine: &Machine) {
        if let Some(handler) = self.unacknowledged.take() {
            self.report(machine, Kind::Unacknowledged, handler, 0);
        }
    }

    fn report(&mut self, machine: &Machine, kind: Kind, pc: u16, address: u16) {
        // These are about a sprite or the stack, whichever instruction it is that shows them.
        let subject = match kind {
            Kind::AbsentSprite => address,
            Kind::StackInVideo => address & 0x800,
            _ => pc,
        };
        if self.reported.len() < REPORT_LIMIT && self.reported.insert((kind, subject)) {
            self.findings.push(Finding { kind, pc, address, frame: machine.frame() });
        }
    }
}
