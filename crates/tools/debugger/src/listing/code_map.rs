//! Which bytes are code and which are data.
//!
//! Each kind of evidence claims the bytes that a better kind has left:
//!
//! 1. what the user has assembled, or said;
//! 2. the instructions that have run;
//! 3. the bytes that have been read as data;
//! 4. what can be reached from the start, or from an instruction that has run, past the bytes
//!    that its [`restarts`] take;
//! 5. a guess: the rest is taken for code, unless it is beside data and makes no sense as code.

use std::collections::{BTreeMap, BTreeSet};

use pacboard_machine::{Instruction, Machine, Region, Use};
use pacboard_session::{Session, Skimmer};
use pacboard_symbols::{Content, Inline, Symbols};

use super::restarts::{self, LONGEST_TABLE, restart_of};
use super::{How, LEAST_FILL, LEAST_POINTER, Reference};
use crate::assembler::Statement;

const ADDRESSES: usize = 0x10000;
const BYTES_IN_A_ROW: usize = 4;
const CHARACTERS_IN_A_ROW: usize = 24;
/// A routine has a return, or a jump that is always taken, within this many bytes.
const LONGEST_STRAIGHT_RUN: usize = 512;
/// Opcodes that are far more common as data: NOP, loading a register from itself, and `rst $38`.
const SENSELESS: [u8; 9] = [0x00, 0x40, 0x49, 0x52, 0x5B, 0x64, 0x6D, 0x7F, 0xFF];
/// Where an interrupt goes in mode 1.
const MODE_1_HANDLER: u16 = 0x38;

/// What the program has been seen to do.
pub(crate) struct Evidence {
    pub(crate) skimmer: Skimmer,
    /// Where jumps to the address in a register have gone.
    pub(crate) indirect_jumps: BTreeSet<Jump>,
    /// Each line that the user has assembled, by its address. It counts while its bytes are there.
    pub(crate) assembled: BTreeMap<u16, Statement>,
}

impl Default for Evidence {
    fn default() -> Self {
        Self {
            skimmer: Skimmer::with_reads(),
            indirect_jumps: BTreeSet::new(),
            assembled: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Jump {
    pub(crate) from: u16,
    pub(crate) to: u16,
}

/// Each address of ROM and RAM, without the mirrors.
pub(crate) fn memory_addresses(machine: &Machine) -> impl Iterator<Item = u16> {
    (0..=u16::MAX).filter(|&address| {
        let region = machine.region(address);
        (region == Region::Rom || region.is_ram())
            && machine.first_mirror(address, Use::Read) == address
    })
}

/// The bytes of one row.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) address: u16,
    pub(super) length: usize,
    pub(super) content: Content,
}

pub(crate) struct CodeMap {
    /// In order. Mirrors and hardware registers are left out.
    pub(super) pieces: Vec<Piece>,
    /// By the first mirror of what is referred to.
    pub(super) references: BTreeMap<u16, Vec<Reference>>,
    /// For each address, whether no evidence has claimed it.
    pub(super) is_guessed: Vec<bool>,
    /// What each restart takes from after its uses.
    pub(super) restarts: BTreeMap<u16, Inline>,
}

#[derive(Clone, Copy, PartialEq)]
enum Claim {
    /// It is a mirror, or not memory.
    Outside,
    Free,
    /// An instruction of this length starts here.
    Opcode(u8),
    Operand,
    Data(Content),
}

struct Mapper<'a> {
    machine: &'a Machine,
    symbols: &'a Symbols,
    claims: Vec<Claim>,
    references: BTreeMap<u16, Vec<Reference>>,
    /// Where the instructions that have been claimed can go next.
    leads: Vec<u16>,
    evidence: &'a Evidence,
    restarts: BTreeMap<u16, Inline>,
    /// Where an `rst` has been claimed, and the bytes that it takes have not.
    open_restarts: Vec<(u16, Inline)>,
}

impl CodeMap {
    pub(crate) fn new(session: &Session, evidence: &Evidence) -> Self {
        let (machine, skimmer) = (session.machine(), &evidence.skimmer);
        let memory = Vec::from_iter(memory_addresses(machine));
        let mut mapper = Mapper {
            machine,
            symbols: session.symbols(),
            claims: vec![Claim::Outside; ADDRESSES],
            references: BTreeMap::new(),
            leads: Vec::new(),
            evidence,
            restarts: restarts::habits(session, evidence),
            open_restarts: Vec::new(),
        };
        for &address in &memory {
            mapper.claims[usize::from(address)] = Claim::Free;
        }

        mapper.follow_assembled();
        mapper.follow_notes();
        mapper.claim_instruction(machine.first_mirror(machine.pc(), Use::Execute));
        for &address in memory.iter().filter(|&&address| skimmer.has_run(address)) {
            mapper.claim_instruction(address);
        }
        for &address in memory.iter().filter(|&&address| skimmer.was_read(address)) {
            mapper.claim_data(address, Content::Bytes);
        }
        let (_, start) = session.setup().program.code();
        // A program that was given an origin starts after blank ROM.
        mapper.leads.extend((start..=u16::MAX).find(|&address| machine.peek(address) != 0xFF));
        mapper.leads.extend((machine.registers().im == 1).then_some(MODE_1_HANDLER));
        mapper.follow_leads();
        for jump in &evidence.indirect_jumps {
            mapper.refer(jump.from, How::Jumps, jump.to);
        }
        let is_guessed = mapper.claims.iter().map(|&claim| claim == Claim::Free).collect();
        mapper.guess(&memory);
        let pieces = mapper.pieces();
        Self { pieces, references: mapper.references, is_guessed, restarts: mapper.restarts }
    }
}

impl Mapper<'_> {
    fn claim_at(&self, address: usize) -> Claim {
        self.claims.get(address).copied().unwrap_or(Claim::Outside)
    }

    fn follow_assembled(&mut self) {
        for (&address, statement) in &self.evidence.assembled {
            if !statement.is_at(address, self.machine) {
                continue;
            }
            if statement.content != Content::Code || !self.claim_instruction(address) {
                let is_words = statement.content == Content::Words;
                for at in (address..=u16::MAX).take(statement.bytes.len()) {
                    self.claim_data(at, if is_words { Content::Words } else { Content::Bytes });
                }
            }
        }
    }

    fn follow_leads(&mut self) {
        loop {
            if let Some(lead) = self.leads.pop() {
                let lead = self.machine.first_mirror(lead, Use::Execute);
                if !self.is_erased(lead) {
                    self.claim_instruction(lead);
                }
            } else if let Some((site, inline)) = self.open_restarts.pop() {
                self.claim_inline(site, inline);
            } else {
                return;
            }
        }
    }

    /// Whether the chip is blank from `address` on.
    fn is_erased(&self, address: u16) -> bool {
        self.machine.peek(address) == 0xFF && self.is_filling(address)
    }

    fn is_filling(&self, address: u16) -> bool {
        let mut bytes = (address..=u16::MAX).take(LEAST_FILL).map(|at| self.machine.peek(at));
        self.machine.region(address) == Region::Rom
            && bytes.all(|byte| byte == self.machine.peek(address))
    }

    /// What `instruction` takes from the bytes after it, if it is an `rst` that takes any.
    fn inline_after(&self, instruction: &Instruction) -> Option<Inline> {
        let inline = *self.restarts.get(&restart_of(instruction)?)?;
        (inline != Inline::Bytes(0)).then_some(inline)
    }

    /// Claims the bytes that the `rst` at `site` takes, and notes where it goes on.
    fn claim_inline(&mut self, site: u16, inline: Inline) {
        let start = site.wrapping_add(1);
        let Inline::Bytes(count) = inline else { return self.claim_table(site) };
        for address in (start..=u16::MAX).take(count.into()) {
            self.claim_data(address, Content::Bytes);
        }
        self.leads.push(start.wrapping_add(count.into()));
    }

    /// Nothing says where a table ends, so it goes on for as long as it makes sense. Its entries
    /// are taken for routines only if it has been used.
    fn claim_table(&mut self, site: u16) {
        let skimmer = &self.evidence.skimmer;
        let mut targets = Vec::new();
        for entry in (site.saturating_add(1)..u16::MAX).step_by(2).take(LONGEST_TABLE.into()) {
            let is_open = |at: u16| match self.claim_at(at.into()) {
                Claim::Free => !targets.contains(&at),
                claim => claim == Claim::Data(Content::Bytes) && skimmer.was_read(at),
            };
            let is_named = !targets.is_empty() && self.starts_row(entry.into());
            let target = self.machine.peek_word(entry);
            let is_inside = (site + 1..=entry + 1).contains(&target);
            if !is_open(entry)
                || !is_open(entry + 1)
                || is_named
                || is_inside
                || !self.can_run(target)
            {
                break;
            }
            self.claims[entry.into()..][..2].fill(Claim::Data(Content::Words));
            targets.push(target);
        }
        if skimmer.has_run(site) {
            for target in targets {
                self.refer(site, How::Jumps, target);
                self.leads.push(target);
            }
        }
    }

    fn follow_notes(&mut self) {
        // The later range holds, so it has the first claim.
        for range in self.symbols.own_notes().ranges.iter().rev() {
            for address in range.first..=range.last {
                if range.content != Content::Code || !self.claim_instruction(address) {
                    let is_code = range.content == Content::Code;
                    self.claim_data(address, if is_code { Content::Bytes } else { range.content });
                }
            }
        }
    }

    fn claim_data(&mut self, address: u16, content: Content) {
        let claim = &mut self.claims[usize::from(address)];
        if *claim == Claim::Free {
            *claim = Claim::Data(content);
        }
    }

    /// Claims the instruction at `address`, if its bytes are free. Returns whether they were.
    fn claim_instruction(&mut self, address: u16) -> bool {
        let start = usize::from(address);
        if self.claims[start] != Claim::Free {
            return false;
        }
        let instruction = self.machine.instruction(address);
        let length = instruction.bytes().len();
        if (start..start + length).any(|at| self.claim_at(at) != Claim::Free) {
            return false;
        }
        self.claim_bytes_of(address, &instruction);
        self.note_references(address, &instruction);
        self.leads.extend(instruction.branch_target());
        if let Some(inline) = self.inline_after(&instruction) {
            self.open_restarts.push((address, inline));
        } else if instruction.falls_through() {
            self.leads.push(address.wrapping_add(length as u16));
        }
        true
    }

    fn claim_bytes_of(&mut self, address: u16, instruction: &Instruction) {
        let (start, length) = (usize::from(address), instruction.bytes().len());
        self.claims[start..start + length].fill(Claim::Operand);
        self.claims[start] = Claim::Opcode(length as u8);
    }

    fn note_references(&mut self, from: u16, instruction: &Instruction) {
        if let Some(target) = instruction.branch_target() {
            return self.refer(
                from,
                if instruction.is_call() { How::Calls } else { How::Jumps },
                target,
            );
        }
        let Some(word) = instruction.word() else { return };
        if instruction.uses_address() {
            let how = if instruction.writes_address() { How::Writes } else { How::Reads };
            self.refer(from, how, word);
            if instruction.moves_a_pair() {
                self.refer(from, how, word.wrapping_add(1));
            }
        } else if word >= LEAST_POINTER {
            self.refer(from, How::Points, word);
        }
    }

    fn refer(&mut self, from: u16, how: How, target: u16) {
        let target = match how {
            // A constant is not likely to mean a mirror.
            How::Points => target,
            How::Writes => self.machine.first_mirror(target, Use::Write),
            _ => self.machine.first_mirror(target, Use::Read),
        };
        let from = self.machine.first_mirror(from, Use::Execute);
        self.references.entry(target).or_default().push(Reference { from, how });
    }

    /// Claims all that is left.
    fn guess(&mut self, memory: &[u16]) {
        // Data can pass for code for a few bytes, so only better evidence ends the suspicion.
        let mut is_among_data = false;
        for &address in memory {
            match self.claims[usize::from(address)] {
                Claim::Free => is_among_data = self.guess_at(address, is_among_data),
                Claim::Data(_) => is_among_data = true,
                Claim::Opcode(_) => is_among_data = false,
                Claim::Operand | Claim::Outside => {}
            }
        }
    }

    /// Claims some bytes from `address`. Returns whether the next are among data.
    fn guess_at(&mut self, address: u16, is_among_data: bool) -> bool {
        let start = usize::from(address);
        let is_rom = self.machine.region(address) == Region::Rom;
        if !is_rom && !self.machine.is_bare_cpu() {
            // The board's RAM is listed as code, in case a routine is put there, but what it
            // seems to refer to is ignored.
            match self.obstacle_in_instruction(start) {
                Some(end) => self.claims[start..end].fill(Claim::Data(Content::Bytes)),
                None => self.claim_bytes_of(address, &self.machine.instruction(address)),
            }
            return false;
        }
        let fill = if is_rom { self.fill_length(start, Claim::Free) } else { 0 };
        let is_suspect = is_among_data || self.is_used_as_data(address);
        let data_end = match fill {
            LEAST_FILL.. => Some(start + fill),
            _ if is_suspect => self.end_of_data(start),
            _ => None,
        };
        if let Some(end) = data_end.or_else(|| self.obstacle_in_instruction(start)) {
            self.claims[start..end].fill(Claim::Data(Content::Bytes));
            return true;
        }
        let instruction = self.machine.instruction(address);
        self.claim_bytes_of(address, &instruction);
        if self.is_plausible(&instruction) {
            self.note_references(address, &instruction);
        }
        if let Some(inline) = self.inline_after(&instruction) {
            self.claim_inline(address, inline);
        }
        is_suspect
    }

    fn is_used_as_data(&self, address: u16) -> bool {
        let is_use = |reference: &Reference| matches!(reference.how, How::Reads | How::Points);
        self.references.get(&address).is_some_and(|references| references.iter().all(is_use))
    }

    /// If the bytes from `start` make no sense as a routine, how far they are taken for data.
    fn end_of_data(&self, start: usize) -> Option<usize> {
        let mut at = start;
        let end = loop {
            match self.claim_at(at) {
                Claim::Free if at - start < LONGEST_STRAIGHT_RUN => {}
                Claim::Opcode(_) | Claim::Outside => return None,
                _ => break at,
            }
            if let Some(obstacle) = self.obstacle_in_instruction(at) {
                break obstacle;
            }
            let instruction = self.machine.instruction(at as u16);
            at += instruction.bytes().len();
            if !self.is_plausible(&instruction) {
                break at;
            }
            match self.inline_after(&instruction) {
                Some(Inline::Bytes(count)) => at += usize::from(count),
                None if instruction.falls_through() => {}
                _ => return None,
            }
        };
        let label = (start + 1..end).find(|&at| self.symbols.at(at as u16).is_some());
        Some(label.unwrap_or(end))
    }

    /// Whether a jump to `target` would make sense.
    fn can_run(&self, target: u16) -> bool {
        match self.claim_at(target.into()) {
            Claim::Opcode(_) => true,
            Claim::Free if self.machine.is_bare_cpu() => true,
            Claim::Free => self.machine.region(target) == Region::Rom && !self.is_filling(target),
            Claim::Outside | Claim::Operand | Claim::Data(_) => false,
        }
    }

    /// Whether a programmer might have written it.
    fn is_plausible(&self, instruction: &Instruction) -> bool {
        let is_senseless = matches!(instruction.bytes(), [opcode] if SENSELESS.contains(opcode));
        !is_senseless
            && instruction.is_usual_encoding()
            && instruction.branch_target().is_none_or(|target| self.can_run(target))
    }

    /// Where an instruction at `start` would cover a label, or a byte that is claimed.
    fn obstacle_in_instruction(&self, start: usize) -> Option<usize> {
        let length = self.machine.instruction(start as u16).bytes().len();
        (start + 1..start + length)
            .find(|&at| self.claim_at(at) != Claim::Free || self.symbols.at(at as u16).is_some())
    }

    /// Whether a row has to start here, so that its name or comment can be shown.
    fn starts_row(&self, address: usize) -> bool {
        let address = address as u16;
        self.references.contains_key(&address)
            || self.symbols.at(address).is_some()
            || self.symbols.comment(address).is_some()
    }

    /// How many bytes from `start` have this claim and are the same, with no name among them.
    fn fill_length(&self, start: usize, claim: Claim) -> usize {
        let byte = self.machine.peek(start as u16);
        let goes_on = |&at: &usize| {
            self.claim_at(at) == claim
                && self.machine.peek(at as u16) == byte
                && !self.starts_row(at)
        };
        1 + (start + 1..).take_while(goes_on).count()
    }

    fn pieces(&self) -> Vec<Piece> {
        let mut pieces = Vec::new();
        let mut start = 0;
        while start < ADDRESSES {
            let (length, content) = match self.claims[start] {
                Claim::Opcode(length) => (length.into(), Content::Code),
                Claim::Data(content) => (self.data_length(start, content), content),
                Claim::Outside | Claim::Free | Claim::Operand => {
                    start += 1;
                    continue;
                }
            };
            pieces.push(Piece { address: start as u16, length, content });
            start += length;
        }
        pieces
    }

    fn data_length(&self, start: usize, content: Content) -> usize {
        let claim = Claim::Data(content);
        let most = match content {
            // The second byte of a word is often referred to, and that does not split it.
            Content::Words => return if self.claim_at(start + 1) == claim { 2 } else { 1 },
            Content::Text => CHARACTERS_IN_A_ROW,
            Content::Bytes | Content::Code => match self.fill_length(start, claim) {
                fill @ LEAST_FILL.. => return fill,
                _ => BYTES_IN_A_ROW,
            },
        };
        let goes_on = |&at: &usize| self.claim_at(at) == claim && !self.starts_row(at);
        1 + (start + 1..start + most).take_while(goes_on).count()
    }
}
