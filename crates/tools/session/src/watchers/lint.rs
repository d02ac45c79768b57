//! "Will it work on the real board?" Things that an emulator forgives and the board may not.

use std::collections::HashSet;

use pacboard_machine::{Access, Machine, Map, Marks, Output, Region, Stop, Time, Use, map};
use pacboard_symbols::Symbols;

use super::sprites::{HIDDEN_SPRITES, describe_hidden_sprite, would_show};
use super::{Advance, Jump, Watcher};
use crate::Notice;

/// A program that has gone astray could otherwise trip a lint at every address.
const REPORT_LIMIT: usize = 100;
/// A stack pointer that moves further than this has been set afresh.
const STACK_REACH: u16 = 0x100;
/// How far below the sprite table the arcade game starts its stack.
const STACK_MARGIN: u16 = 0x30;
const RAM_SIZE: usize = (map::RAM.end - map::RAM.start) as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Fault {
    UnwrittenRam,
    RomWrite,
    Hole,
    AbsentSprite(u8),
    StackInVideo,
    StackInSprites,
    Unacknowledged,
    Overrun,
}

impl Fault {
    fn name(self) -> &'static str {
        match self {
            Self::UnwrittenRam => "unwritten-ram",
            Self::RomWrite => "rom-write",
            Self::Hole => "hole",
            Self::AbsentSprite(_) => "absent-sprite",
            Self::StackInVideo | Self::StackInSprites => "stack",
            Self::Unacknowledged => "unacknowledged",
            Self::Overrun => "overrun",
        }
    }
}

/// One lint, at one instruction.
#[derive(Clone, Debug)]
pub struct Finding {
    fault: Fault,
    pc: u16,
    /// What the instruction touched, where that matters.
    address: u16,
    frame: u64,
    map: &'static Map,
}

impl Finding {
    /// A line that gives the lint's name, the place, the frame and what to do.
    pub fn describe(&self, symbols: &Symbols) -> String {
        let place = describe_code(self.pc, symbols);
        let address = symbols.describe(self.address);
        let range =
            |range: &std::ops::Range<u16>| format!("${:04X}-${:04X}", range.start, range.end - 1);
        let usual_stack = self.map.work_ram.end - STACK_MARGIN;
        let stack = |victim| {
            format!(
                "{place} pushes to {address}, so the stack has run into {victim}. Start it at ${usual_stack:04X}"
            )
        };
        let text = match self.fault {
            Fault::UnwrittenRam => format!(
                "{place} reads {address}, which was never written. Real RAM powers up as anything: clear it first"
            ),
            Fault::RomWrite => format!(
                "{place} writes to ROM at {address}. The write is lost: keep variables at {}",
                range(&self.map.work_ram)
            ),
            Fault::Hole if self.map.hole.is_empty() => {
                format!("{place} touches {address}. No chip is there")
            }
            Fault::Hole => format!(
                "{place} touches {address}, in the hole at {}. No chip is there",
                range(&self.map.hole)
            ),
            Fault::AbsentSprite(sprite) => format!("{place} {}", describe_hidden_sprite(sprite)),
            Fault::StackInVideo => stack("video RAM"),
            Fault::StackInSprites => stack("the sprite table"),
            Fault::Unacknowledged => format!(
                "the interrupt taken to {place} is never acknowledged. Write 0 and then 1 to ${:04X} in its handler",
                self.map.latch.start
            ),
            Fault::Overrun => format!(
                "the interrupt handler at {place} overruns the frame. Move some of its work outside it"
            ),
        };
        format!("lint {}: frame {}: {text}", self.fault.name(), self.frame)
    }
}

/// An instruction's address, with its label and source line where they are known.
fn describe_code(pc: u16, symbols: &Symbols) -> String {
    match symbols.sources().around(pc) {
        Some((file, line)) => format!("{}, {}:{line},", symbols.describe(pc), file.name),
        None => symbols.describe(pc),
    }
}

#[derive(Clone, Copy)]
struct Handler {
    address: u16,
    /// Where its return address is.
    sp: u16,
}

#[derive(Clone)]
pub(crate) struct Lint {
    is_written: [bool; RAM_SIZE],
    /// Each fault with its instruction, or with none if it is reported only once.
    reported: HashSet<(Fault, Option<u16>)>,
    /// The instruction that last moved each sprite.
    sprite_movers: [Option<u16>; map::SPRITE_COUNT],
    /// The address of a handler whose interrupt is still pending.
    unacknowledged: Option<u16>,
    running_handler: Option<Handler>,
    findings: Vec<Finding>,
}

impl Watcher for Lint {
    fn mark(&self, machine: &Machine, marks: &mut Marks) {
        marks.set(0, Use::Interrupt);
        for address in 0..=u16::MAX {
            marks.set(address, Use::Write);
            if !matches!(machine.region(address), Region::Rom | Region::Registers) {
                marks.set(address, Use::Read);
                marks.set(address, Use::Execute);
            }
        }
    }

    fn observe(&mut self, advance: &Advance, notices: &mut Vec<Notice>) {
        let machine = advance.machine;
        if advance.stop == Stop::Before {
            self.read(machine, machine.pc(), machine.pc());
        }
        let pc = machine.last_instruction();
        self.check_push(machine, pc, advance.accesses);
        for access in advance.accesses {
            match access.kind {
                Use::Read | Use::Execute => self.read(machine, pc, access.address),
                Use::Write => self.write(machine, pc, access),
                Use::Interrupt => self.enter_handler(machine),
                Use::Fetch | Use::Input | Use::Output => {}
            }
        }
        // A handler has ended once the stack is above its return address, or has been set afresh.
        self.running_handler.take_if(|handler| handler.sp.wrapping_sub(machine.sp()) > STACK_REACH);
        if matches!(advance.stop, Stop::Watchdog(_)) {
            self.jumped(Jump::Reset, machine);
        } else if advance.is_new_frame {
            self.end_frame(machine);
        }
        notices.extend(self.findings.drain(..).map(Notice::Lint));
    }

    fn jumped(&mut self, jump: Jump, machine: &Machine) {
        self.running_handler = None;
        self.unacknowledged = None;
        if jump == Jump::StateLoaded
            && let Some(fresh) = Self::new(machine)
        {
            *self = *fresh;
        }
    }
}

impl Lint {
    /// There is nothing to lint on a bare CPU.
    pub(crate) fn new(machine: &Machine) -> Option<Box<Self>> {
        // After power-on the past is unknown, and RAM gets the benefit of the doubt.
        let has_run = machine.now() > Time(0);
        let lint = Self {
            is_written: [has_run; _],
            reported: HashSet::new(),
            sprite_movers: [None; _],
            unacknowledged: None,
            running_handler: None,
            findings: Vec::new(),
        };
        (!machine.is_bare_cpu()).then(|| Box::new(lint))
    }

    fn check_push(&mut self, machine: &Machine, pc: u16, accesses: &[Access]) {
        let pushed = [machine.sp().wrapping_add(1), machine.sp()];
        let writes = accesses.iter().filter(|access| access.kind == Use::Write);
        if !writes.map(|access| access.address).eq(pushed) {
            return;
        }
        for address in pushed {
            let fault = match machine.region(address) {
                Region::TileCodes | Region::TileColours => Fault::StackInVideo,
                Region::Sprites => Fault::StackInSprites,
                _ => continue,
            };
            return self.report(machine, fault, pc, address);
        }
    }

    fn enter_handler(&mut self, machine: &Machine) {
        self.check_acknowledged(machine);
        self.unacknowledged = Some(machine.pc());
        self.running_handler.get_or_insert(Handler { address: machine.pc(), sp: machine.sp() });
    }

    fn read(&mut self, machine: &Machine, pc: u16, address: u16) {
        let region = machine.region(address);
        if region == Region::Hole {
            self.report(machine, Fault::Hole, pc, address);
        } else if region.is_ram() && !self.is_written[usize::from(address) % RAM_SIZE] {
            self.report(machine, Fault::UnwrittenRam, pc, address);
        }
    }

    fn write(&mut self, machine: &Machine, pc: u16, access: &Access) {
        let address = access.address;
        match machine.region(address) {
            Region::Rom => self.report(machine, Fault::RomWrite, pc, address),
            Region::Hole => self.report(machine, Fault::Hole, pc, address),
            Region::Registers => {
                let register = machine.first_mirror(address, Use::Write);
                let positions = &machine.map().sprite_positions;
                if positions.contains(&register) {
                    let sprite = (register - positions.start) / 2;
                    self.sprite_movers[usize::from(sprite)] = Some(pc);
                }
                if machine.output_at(address) == Some(Output::InterruptEnable)
                    && access.data & 1 == 0
                {
                    self.unacknowledged = None;
                }
            }
            _ => self.is_written[usize::from(address) % RAM_SIZE] = true,
        }
    }

    fn end_frame(&mut self, machine: &Machine) {
        match self.running_handler {
            // It is being entered again and again, and the cause has been given.
            Some(handler)
                if self.reported.contains(&(Fault::Unacknowledged, Some(handler.address))) => {}
            // It may yet acknowledge.
            Some(handler) => self.report(machine, Fault::Overrun, handler.address, 0),
            None => self.check_acknowledged(machine),
        }
        for sprite in HIDDEN_SPRITES {
            if let Some(pc) = self.sprite_movers[usize::from(sprite)]
                && would_show(machine, sprite)
            {
                self.report(machine, Fault::AbsentSprite(sprite), pc, 0);
            }
        }
    }

    fn check_acknowledged(&mut self, machine: &Machine) {
        if let Some(handler) = self.unacknowledged.take() {
            self.report(machine, Fault::Unacknowledged, handler, 0);
        }
    }

    fn report(&mut self, machine: &Machine, fault: Fault, pc: u16, address: u16) {
        // These are about a sprite or the stack, whichever instruction it is that shows them.
        let is_said_once =
            matches!(fault, Fault::AbsentSprite(_) | Fault::StackInVideo | Fault::StackInSprites);
        let instruction = (!is_said_once).then_some(pc);
        if self.reported.len() < REPORT_LIMIT && self.reported.insert((fault, instruction)) {
            self.findings.push(Finding {
                fault,
                pc,
                address,
                frame: machine.frame(),
                map: machine.map(),
            });
        }
    }
}
