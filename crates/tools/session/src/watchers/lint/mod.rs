//! "Will it work on the real board?" Things that an emulator forgives and the board may not.

mod finding;
mod report;

use std::sync::Arc;

use pacboard_machine::{Access, Machine, Marks, Output, Region, Stop, Time, Use, map};

use super::sprites::{HIDDEN_SPRITES, would_show};
use super::{Advance, Jump, Watcher};
use crate::Notice;
pub use finding::{Allowance, Finding, NotAnAllowance};
use finding::{Fault, Way};
use report::{Cause, Report};

/// A stack pointer that moves further than this has been set afresh.
const STACK_REACH: u16 = 0x100;
const RAM_SIZE: usize = (map::RAM.end - map::RAM.start) as usize;
/// ROM is unfilled where it has this many of a byte in a row. A program may time itself with NOPs.
const UNFILLED: [(u8, usize); 2] = [(0xFF, 4), (0x00, 256)];

#[derive(Clone, Copy)]
struct Handler {
    address: u16,
    /// Where its return address is.
    sp: u16,
}

/// A PUSH to where no stack belongs. It is only a quick write, unless it is popped again.
#[derive(Clone, Copy)]
struct Push {
    pc: u16,
    sp: u16,
    /// The byte that is out of place.
    address: u16,
}

#[derive(Clone)]
pub(crate) struct Lint {
    is_written: [bool; RAM_SIZE],
    /// By address.
    is_unfilled: Arc<[bool]>,
    /// The instruction that last moved each sprite.
    sprite_movers: [Option<u16>; map::SPRITE_COUNT],
    /// The address of a handler whose interrupt is still pending.
    unacknowledged: Option<u16>,
    running_handler: Option<Handler>,
    stray_push: Option<Push>,
    /// The step that ran last: how it could lead elsewhere, its address, and when it ended.
    latest: (Way, u16, Time),
    /// It has jumped to where there is no code, and all that it does follows from that.
    is_astray: bool,
    report: Report,
}

impl Watcher for Lint {
    fn mark(&self, machine: &Machine, marks: &mut Marks) {
        marks.set(0, Use::Interrupt);
        marks.set(0, Use::Execute);
        for address in 0..=u16::MAX {
            let region = machine.region(address);
            marks.set(address, Use::Write);
            if !matches!(region, Region::Rom | Region::Registers) {
                marks.set(address, Use::Read);
            }
            if region != Region::Rom || self.is_unfilled[usize::from(address)] {
                marks.set(address, Use::Execute);
            }
        }
    }

    fn observe(&mut self, advance: &Advance, notices: &mut Vec<Notice>) {
        let machine = advance.machine;
        let is_interrupt = advance.accesses.iter().any(|access| access.kind == Use::Interrupt);
        let (_, _, seen_at) = self.latest;
        if machine.now() != seen_at {
            let way = if is_interrupt { Way::Interrupt } else { Way::Jump };
            self.latest = (way, machine.last_instruction(), machine.now());
        }
        if self.is_astray {
            // Even then, RAM is written.
            for access in advance.accesses.iter().filter(|access| access.kind == Use::Write) {
                self.note_write(machine, access.address);
            }
            self.is_astray = advance.stop != Stop::Before || machine.pc() != 0;
        } else {
            self.check_accesses(advance, is_interrupt);
            if advance.stop == Stop::Before {
                self.check_arrival(advance);
            }
        }
        // A handler has ended once the stack is above its return address, or has been set afresh.
        self.running_handler.take_if(|handler| handler.sp.wrapping_sub(machine.sp()) > STACK_REACH);
        if matches!(advance.stop, Stop::Watchdog(_)) {
            self.jumped(Jump::Reset, machine);
        } else if advance.is_new_frame && !self.is_astray {
            self.end_frame(advance);
        }
        notices.extend(self.report.take_news().map(Notice::Lint));
    }

    fn jumped(&mut self, jump: Jump, machine: &Machine) {
        self.running_handler = None;
        self.unacknowledged = None;
        self.stray_push = None;
        self.is_astray = false;
        self.latest = (Way::Start, 0, machine.now());
        if jump == Jump::StateLoaded
            && let Some(fresh) = self.fresh(machine)
        {
            *self = *fresh;
        }
    }
}

impl Lint {
    /// There is nothing to lint on a bare CPU.
    pub(crate) fn new(machine: &Machine, allowed: &[Allowance]) -> Option<Box<Self>> {
        if machine.is_bare_cpu() {
            return None;
        }
        // After power-on the past is unknown, and RAM gets the benefit of the doubt.
        let has_run = machine.now() > Time(0);
        Some(Box::new(Self {
            is_written: [has_run; _],
            is_unfilled: unfilled(machine),
            sprite_movers: [None; _],
            unacknowledged: None,
            running_handler: None,
            stray_push: None,
            latest: (Way::Start, 0, machine.now()),
            is_astray: false,
            report: Report::new(allowed),
        }))
    }

    /// One that allows the same, and has seen nothing yet.
    pub(crate) fn fresh(&self, machine: &Machine) -> Option<Box<Self>> {
        Self::new(machine, &self.report.allowed)
    }

    /// Looks at the instruction that comes next.
    fn check_arrival(&mut self, advance: &Advance) {
        let (machine, to) = (advance.machine, advance.machine.pc());
        let region = machine.region(to);
        let has_code = match region {
            // A patch or another bank may have filled it since.
            Region::Rom => !self.is_unfilled[usize::from(to)] || !is_filler(machine.peek(to)),
            _ => region.is_ram() && self.is_written[usize::from(to) % RAM_SIZE],
        };
        if has_code {
            return;
        }
        let (mut way, from, _) = self.latest;
        let next = from.wrapping_add(machine.instruction(from).bytes().len() as u16);
        if way == Way::Jump && to == next {
            way = Way::RunningOn;
        }
        // An interrupt comes at any instruction.
        let cause = if way == Way::Interrupt { Cause::Address(to) } else { Cause::Code(from) };
        let fault = Fault::WildJump(way, region);
        self.is_astray = self.report.add(advance, fault, from, to, &[cause]);
        self.running_handler = None;
        self.unacknowledged = None;
    }

    fn check_accesses(&mut self, advance: &Advance, is_interrupt: bool) {
        let (machine, pc) = (advance.machine, advance.machine.last_instruction());
        let is_stack = self.check_stack(advance, is_interrupt);
        for access in advance.accesses {
            match access.kind {
                Use::Read | Use::Write => self.check_access(advance, pc, access, is_stack),
                Use::Interrupt => {
                    self.check_acknowledged(advance);
                    self.unacknowledged = Some(machine.pc());
                    let handler = Handler { address: machine.pc(), sp: machine.sp() };
                    self.running_handler.get_or_insert(handler);
                }
                _ => {}
            }
        }
    }

    /// Returns whether the step has pushed or popped.
    fn check_stack(&mut self, advance: &Advance, is_interrupt: bool) -> bool {
        let (machine, pc) = (advance.machine, advance.machine.last_instruction());
        let addresses =
            |kind| advance.accesses.iter().filter(move |it| it.kind == kind).map(|it| it.address);
        let sp = machine.sp();
        let pushed = [sp.wrapping_add(1), sp];
        let overflow = if addresses(Use::Write).eq(pushed) {
            let address = pushed.into_iter().find(|&at| machine.region(at) != Region::WorkRam);
            self.stray_push = address.map(|address| Push { pc, sp, address });
            let is_push = matches!(
                machine.instruction(pc).bytes(),
                [0xC5 | 0xD5 | 0xE5 | 0xF5] | [0xDD | 0xFD, 0xE5]
            );
            self.stray_push.take_if(|_| is_interrupt || !is_push)
        } else if addresses(Use::Read).eq([sp.wrapping_sub(2), sp.wrapping_sub(1)]) {
            self.stray_push.take().filter(|push| push.sp == sp.wrapping_sub(2))
        } else {
            return false;
        };
        if let Some(Push { pc, address, .. }) = overflow {
            let fault = Fault::Stack(machine.region(address));
            self.report.add(advance, fault, pc, address, &[Cause::Stack]);
        }
        true
    }

    fn check_access(&mut self, advance: &Advance, pc: u16, access: &Access, is_stack: bool) {
        let (machine, address) = (advance.machine, access.address);
        let region = machine.region(address);
        let fault = match (region, access.kind) {
            (Region::Hole, _) => Fault::Hole,
            (Region::Rom, Use::Write) => Fault::RomWrite,
            (Region::Registers, Use::Write) => return self.note_register(machine, pc, access),
            (_, Use::Write) => return self.note_write(machine, address),
            _ if region.is_ram() && !self.is_written[usize::from(address) % RAM_SIZE] => {
                Fault::UnwrittenRam
            }
            _ => return,
        };
        if !is_stack || fault == Fault::UnwrittenRam {
            self.report.add(
                advance,
                fault,
                pc,
                address,
                &[Cause::Code(pc), Cause::Address(address)],
            );
        } else if !self.report.has("stack", Cause::Stack) {
            self.report.add(advance, fault, pc, address, &[Cause::Stack]);
        }
    }

    fn note_write(&mut self, machine: &Machine, address: u16) {
        if machine.region(address).is_ram() {
            self.is_written[usize::from(address) % RAM_SIZE] = true;
        }
    }

    fn note_register(&mut self, machine: &Machine, pc: u16, access: &Access) {
        let register = machine.first_mirror(access.address, Use::Write);
        let positions = &machine.map().sprite_positions;
        if positions.contains(&register) {
            let sprite = (register - positions.start) / 2;
            self.sprite_movers[usize::from(sprite)] = Some(pc);
        }
        if machine.output_at(access.address) == Some(Output::InterruptEnable)
            && access.data & 1 == 0
        {
            self.unacknowledged = None;
        }
    }

    fn end_frame(&mut self, advance: &Advance) {
        match self.running_handler.map(|handler| handler.address) {
            // It is being entered again and again, and the cause has been given.
            Some(handler) if self.report.has("unacknowledged", Cause::Code(handler)) => {}
            // It may yet acknowledge.
            Some(handler) => {
                self.report.add(advance, Fault::Overrun, handler, 0, &[Cause::Code(handler)]);
            }
            None => self.check_acknowledged(advance),
        }
        for sprite in HIDDEN_SPRITES {
            if let Some(pc) = self.sprite_movers[usize::from(sprite)]
                && would_show(advance.machine, sprite)
            {
                self.report.add(
                    advance,
                    Fault::AbsentSprite(sprite),
                    pc,
                    0,
                    &[Cause::Sprite(sprite)],
                );
            }
        }
    }

    fn check_acknowledged(&mut self, advance: &Advance) {
        if let Some(handler) = self.unacknowledged.take() {
            self.report.add(advance, Fault::Unacknowledged, handler, 0, &[Cause::Code(handler)]);
        }
    }
}

fn is_filler(byte: u8) -> bool {
    UNFILLED.iter().any(|&(filler, _)| filler == byte)
}

/// For each address, whether it is in a stretch of ROM that the program never filled.
fn unfilled(machine: &Machine) -> Arc<[bool]> {
    let rom_byte = |at| (machine.region(at) == Region::Rom).then(|| machine.peek(at));
    let bytes = Vec::from_iter((0..=u16::MAX).map(rom_byte));
    let runs = bytes.chunk_by(|byte, next| byte == next).flat_map(|run| {
        let is_long = |&(filler, least)| run[0] == Some(filler) && run.len() >= least;
        std::iter::repeat_n(UNFILLED.iter().any(is_long), run.len())
    });
    runs.collect()
}
