//! What the CPU does on its bus, cycle by cycle. It is found by replaying, so a run pays nothing.

mod pins;
mod vcd;

use std::collections::VecDeque;

use pacboard_machine::{Access, Machine, Output, Region, Time, Use, map};
use pacboard_session::{Probe, Session, Step};

pub use pins::{Pins, TILE_TSTATES};
pub(crate) use vcd::Vcd;

use crate::listing::{hardware, row};
use crate::running::LONGEST_INSTRUCTION;

/// What a machine cycle is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CycleKind {
    /// M1: an opcode is read, and then a row of memory is refreshed.
    Fetch,
    /// Memory is read.
    Read,
    /// Memory is written.
    Write,
    /// A port is read.
    Input,
    /// A port is written.
    Output,
    /// An interrupt's vector is read, and then a row of memory is refreshed.
    Acknowledge,
    /// The CPU works by itself, or is held in reset.
    Internal,
}

impl CycleKind {
    /// In lower case.
    pub fn name(self) -> &'static str {
        ["fetch", "read", "write", "input", "output", "acknowledge", "internal"][self as usize]
    }

    /// The kind of an access, and its T-states without waits.
    fn of(kind: Use) -> (Self, u64) {
        match kind {
            Use::Execute | Use::Fetch => (Self::Fetch, 4),
            Use::Read => (Self::Read, 3),
            Use::Write => (Self::Write, 3),
            Use::Input => (Self::Input, 4),
            Use::Output => (Self::Output, 4),
            Use::Interrupt => (Self::Acknowledge, 6),
        }
    }
}

/// One machine cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    /// What it is for.
    pub kind: CycleKind,
    /// Its first T-state.
    pub start: Time,
    /// Its length, with the waits.
    pub tstates: u64,
    /// The wait states that the board has added.
    pub waits: u64,
    /// The address or port. In an internal cycle, it is what was left on the pins.
    pub address: u16,
    /// The byte that moved, if one did.
    pub data: Option<u8>,
    /// I and R, which a fetch or an acknowledge ends by showing.
    refresh: u16,
}

impl Cycle {
    /// The chip that answers it on `machine`'s board, or nothing for an internal cycle.
    pub fn chip(&self, machine: &Machine) -> String {
        let (address, is_plain) = (self.address, *machine.map() == map::PAC_MAN);
        let name = match (self.kind, machine.region(address)) {
            (CycleKind::Internal, _) => "",
            (CycleKind::Fetch | CycleKind::Read | CycleKind::Write, _) if machine.is_bare_cpu() => {
                "RAM"
            }
            _ if machine.is_bare_cpu() => "no chip",
            (CycleKind::Input, _) => "ports",
            (CycleKind::Output | CycleKind::Acknowledge, _) => "vector latch",
            (CycleKind::Write, Region::Rom) | (_, Region::Hole) => "no chip",
            (_, Region::Rom) if is_plain && !machine.has_rom_banks() => {
                let socket = machine.first_mirror(address, Use::Read) >> 12;
                ["ROM 6E", "ROM 6F", "ROM 6H", "ROM 6J"].get(usize::from(socket)).unwrap_or(&"ROM")
            }
            (_, Region::Rom) => "ROM",
            (_, Region::TileCodes) => "tile RAM",
            (_, Region::TileColours) => "colour RAM",
            (_, Region::WorkRam | Region::Sprites) => "work RAM",
            (kind, Region::Registers) => register_chip(machine, address, kind == CycleKind::Write),
        };
        name.into()
    }

    /// Its kind, address, data, T-states and waits, and the chip, under [`HEADING`].
    fn line(&self, machine: &Machine) -> String {
        let Self { kind, tstates, waits, address, .. } = *self;
        let moved = self.data.map(|data| format!("${address:04X}    ${data:02X}"));
        let (kind, moved, chip) = (kind.name(), moved.unwrap_or_default(), self.chip(machine));
        format!("  {kind:11}  {moved:13}  {tstates:8}  {waits:5}  {chip}").trim_end().into()
    }
}

const HEADING: &str = "  cycle        address  data  T-states  waits  chip";

fn register_chip(machine: &Machine, address: u16, is_written: bool) -> &'static str {
    let kind = if is_written { Use::Write } else { Use::Read };
    let (map, first) = (machine.map(), machine.first_mirror(address, kind));
    match first {
        _ if !is_written => hardware::name(map, first, kind).unwrap_or("no chip"),
        _ if map.latch.contains(&first) => "output latch",
        _ if map.sound.contains(&first) => "sound chip",
        _ if map.sprite_positions.contains(&first) => "sprite positions",
        _ if first == map.watchdog => "watchdog",
        _ => map.more_registers.iter().find(|it| it.0 == first).map_or("no chip", |it| it.1),
    }
}

/// One step of the CPU, as its pins show it.
#[derive(Clone, Debug)]
pub struct BusStep {
    /// When it starts, and what it is.
    pub step: Step,
    /// Its cycles, with no time between them.
    pub cycles: Vec<Cycle>,
    is_halted: bool,
    /// /INT was low as it began.
    is_requested: bool,
    /// The latch let VBLANK pull /INT low as it began.
    is_enabled: bool,
    /// When it wrote to that bit of the latch, and what.
    enabling: Option<(Time, bool)>,
}

impl BusStep {
    /// Makes `probe`'s next step.
    pub(crate) fn take(probe: &mut Probe) -> Self {
        let machine = probe.machine();
        let (registers, is_requested) = (machine.registers(), machine.requests_interrupt());
        let is_enabled = machine.output(Output::InterruptEnable);
        let mut accesses = Vec::new();
        let step = probe.step(&mut accesses);
        let enables = |access: &&Access| {
            access.kind == Use::Write
                && probe.machine().output_at(access.address) == Some(Output::InterruptEnable)
        };
        Self {
            step,
            cycles: cycles_of(&step, &accesses, [registers.i, registers.r], probe.now()),
            is_halted: registers.halt && !step.is_interrupt,
            is_requested,
            is_enabled,
            enabling: accesses.iter().rfind(enables).map(|it| (it.lands(), it.data & 1 == 1)),
        }
    }

    /// Its length, with the waits.
    pub fn tstates(&self) -> u64 {
        self.cycles.iter().map(|cycle| cycle.tstates).sum()
    }

    /// The last `count` steps of `session` that history has, oldest first. Each comes with its
    /// instruction, as that was then.
    pub fn recent(session: &Session, count: usize) -> Vec<(Self, String)> {
        let Time(now) = session.now();
        let start = Time(now.saturating_sub(LONGEST_INSTRUCTION * (count as u64 + 1)));
        let mut past = session.fork_before(start);
        past.run_until(start, &mut ());
        let (mut probe, mut steps) = (past.probe(), VecDeque::new());
        while probe.now() < session.now() {
            let text = row(probe.machine(), session.symbols(), probe.machine().pc()).text;
            let taken = Self::take(&mut probe);
            let text = match taken.step {
                Step { is_interrupt: true, .. } => "(interrupt)".into(),
                Step { is_idle: true, .. } => "(waiting)".into(),
                _ => text,
            };
            steps.push_back((taken, text));
        }
        steps.split_off(steps.len().saturating_sub(count)).into()
    }

    /// What `cycles` says of it. `text` is its instruction.
    pub(crate) fn describe(&self, text: &str, machine: &Machine) -> Vec<String> {
        let (Step { time: Time(start), pc, .. }, tstates) = (self.step, self.tstates());
        let title = format!("{pc:04X}  {text}: {tstates} T-states, from {start}");
        let rows = self.cycles.iter().map(|cycle| cycle.line(machine));
        [title, HEADING.into()].into_iter().chain(rows).collect()
    }
}

/// The cycles of a step that made `accesses` and ended at `end`. Any other time was internal.
fn cycles_of(step: &Step, accesses: &[Access], [i, mut r]: [u8; 2], end: Time) -> Vec<Cycle> {
    let mut cycles = Vec::new();
    let (mut reached, mut left_on_pins) = (step.time, step.pc);
    let idle = |start: Time, until: Time, address| {
        let (kind, tstates) = (CycleKind::Internal, until.0 - start.0);
        (tstates > 0).then_some(Cycle {
            kind,
            start,
            tstates,
            waits: 0,
            address,
            data: None,
            refresh: 0,
        })
    };
    for &Access { kind, address, data, start, waits } in accesses {
        cycles.extend(idle(reached, start, left_on_pins));
        let (kind, length) = CycleKind::of(kind);
        let address = if kind == CycleKind::Acknowledge { step.pc } else { address };
        let (waits, refresh) = (u64::from(waits), u16::from_be_bytes([i, r]));
        let tstates = length + waits;
        cycles.push(Cycle { kind, start, tstates, waits, address, data: Some(data), refresh });
        (reached, left_on_pins) = (start + tstates, address);
        if matches!(kind, CycleKind::Fetch | CycleKind::Acknowledge) {
            // R counts in its low seven bits.
            (left_on_pins, r) = (refresh, r & 0x80 | r.wrapping_add(1) & 0x7F);
        }
    }
    cycles.extend(idle(reached, end, left_on_pins));
    cycles
}
