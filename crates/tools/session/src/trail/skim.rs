//! Learning what a run does, at nearly the speed of a plain run.
//!
//! Every address starts out marked. Once a plain instruction in ROM has run, or a byte of ROM has
//! been read, there is no more to learn there and its mark is taken away. What is left to step
//! through is the calls, returns, waits and interrupts.

use std::collections::{BTreeMap, BTreeSet};

use pacboard_machine::{Access, Machine, Marks, Region, Stop, Time, Use};

use super::{Effect, Step};
use crate::Session;

const ADDRESSES: usize = 0x10000;
const LONGEST_INSTRUCTION: u16 = 4;

/// What [`Session::skim`] has learnt.
#[derive(Clone)]
pub struct Skimmer {
    ran: Vec<bool>,
    notes_reads: bool,
    follows_calls: bool,
    /// For each byte of the program that has been read as data, the first instruction to do so.
    readers: BTreeMap<u16, u16>,
    /// Instructions that read code as data, as a checksum does. What they read proves nothing.
    scanners: BTreeSet<u16>,
    revision: u64,
    marks: Marks,
    /// The practice traps' marks, which have to stay.
    traps: Marks,
    /// How many edits had been made when the marks were laid. Any edit may have changed the code.
    marked_after_edits: Option<usize>,
}

impl Default for Skimmer {
    fn default() -> Self {
        Self {
            ran: vec![false; ADDRESSES],
            notes_reads: false,
            follows_calls: true,
            readers: BTreeMap::new(),
            scanners: BTreeSet::new(),
            revision: 0,
            marks: Marks::default(),
            traps: Marks::default(),
            marked_after_edits: None,
        }
    }
}

impl Skimmer {
    /// One that also notes which bytes of the program are read as data. That is slower.
    pub fn with_reads() -> Self {
        Self { notes_reads: true, ..Self::default() }
    }

    /// One that shows each instruction once, calls too. That is faster.
    pub fn without_calls() -> Self {
        Self { follows_calls: false, ..Self::default() }
    }

    /// Whether an instruction at `address` has run.
    pub fn has_run(&self, address: u16) -> bool {
        self.ran[usize::from(address)]
    }

    /// Whether the byte at `address`, a first mirror, has been read as data.
    pub fn was_read(&self, address: u16) -> bool {
        self.readers.contains_key(&address)
    }

    /// A number that changes when something new has run or been read.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    fn lay_marks(&mut self, session: &Session) {
        let machine = session.machine();
        self.traps = Marks::default();
        session.playhead.traps.mark(&mut self.traps);
        for address in 0..=u16::MAX {
            self.marks.set(address, Use::Execute);
            if self.notes_reads && (machine.is_bare_cpu() || machine.region(address) == Region::Rom)
            {
                self.marks.set(address, Use::Read);
            }
        }
        self.marked_after_edits = Some(session.playhead.edits_made);
    }

    fn note_instruction(&mut self, step: &Step, machine: &Machine, has_banks: bool) {
        if !self.has_run(step.pc) {
            self.ran[usize::from(step.pc)] = true;
            self.ran[usize::from(machine.first_mirror(step.pc, Use::Execute))] = true;
            self.revision += 1;
        }
        let is_always_plain = || {
            matches!(step.effect, Effect::Plain)
                && !has_banks
                && machine.region(step.pc) == Region::Rom
        };
        if (!self.follows_calls || is_always_plain()) && !self.traps.has(step.pc, Use::Execute) {
            self.marks.clear(step.pc, Use::Execute);
        }
    }

    fn note_read(&mut self, address: u16, machine: &Machine) {
        let reader = machine.last_instruction();
        let offset = address.wrapping_sub(reader);
        let is_operand = offset < LONGEST_INSTRUCTION
            && usize::from(offset) < machine.instruction(reader).bytes().len();
        let first = machine.first_mirror(address, Use::Read);
        if is_operand {
            self.marks.clear(address, Use::Read);
        } else if self.has_run(first) {
            self.note_scanner(reader);
        } else if !self.scanners.contains(&reader) {
            self.readers.entry(first).or_insert(reader);
            self.revision += 1;
            self.marks.clear(address, Use::Read);
        }
    }

    fn note_scanner(&mut self, scanner: u16) {
        if self.scanners.insert(scanner) {
            self.revision += 1;
            for (address, _) in self.readers.extract_if(.., |_, reader| *reader == scanner) {
                self.marks.set(address, Use::Read);
            }
        }
    }
}

impl Session {
    /// Like [`walk`](Self::walk), but much faster: `visit` may not be shown instructions that
    /// cannot open or close a call. Nobody else hears of this run, so use it on a fork.
    pub fn skim(
        &mut self,
        end: Time,
        skimmer: &mut Skimmer,
        mut visit: impl FnMut(&Step, &Machine),
    ) {
        // Some boards can show other code at an address that has been seen.
        let has_banks = self.machine().has_rom_banks();
        let mut accesses = Vec::new();
        self.finish_reset();
        while self.now() < end {
            let step = Step::next_of(self.machine());
            self.run_to_mark(self.step_end().min(end), skimmer, &mut accesses);
            if self.now() == step.time {
                continue;
            }
            let machine = self.machine();
            if step.is_instruction() {
                skimmer.note_instruction(&step, machine, has_banks);
            }
            visit(&step, machine);

            // An interrupt can only come at one of the board's events, or one instruction after EI.
            // A run stops at both, so no interrupt is passed over.
            let next_is_marked = skimmer.marks.has(machine.pc(), Use::Execute);
            let may_run_on = step.effect != Effect::InterruptControl
                && !machine.is_idle()
                && !machine.takes_interrupt();
            if may_run_on && !next_is_marked {
                self.run_to_mark(end.min(machine.next_event()), skimmer, &mut accesses);
            }
        }
    }

    fn run_to_mark(&mut self, end: Time, skimmer: &mut Skimmer, accesses: &mut Vec<Access>) {
        if skimmer.marked_after_edits != Some(self.playhead.edits_made) {
            skimmer.lay_marks(self);
        }
        let stop = self.playhead.run(end, Some(&skimmer.marks), accesses);
        for access in accesses.iter() {
            skimmer.note_read(access.address, self.machine());
        }
        if matches!(stop, Stop::Watchdog(_)) {
            self.finish_reset();
        }
        self.playhead.follow_journal();
    }
}
