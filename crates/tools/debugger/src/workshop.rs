//! Writing code and bytes into the program.

use std::collections::{BTreeMap, BTreeSet};

use pacboard_machine::{Region, RomByte, Use};
use pacboard_session::Edit;
use pacboard_symbols::Content;

use crate::assembler::{LINE_LIMIT, Lines, Statement, assemble_lines};
use crate::debugger::clean;
use crate::language::Arguments;
use crate::patches::describe_place;
use crate::{Debugger, Error, Placed, notes};

/// What has been written into this program, so that doing it again goes well.
#[derive(Default)]
pub(crate) struct Workshop {
    /// The address and the lines so far of an `asm` that has yet to have its `end`.
    pub(crate) draft: Option<(u16, Vec<String>)>,
    /// The routines that have been put in spare ROM, by their addresses. Some may have gone since.
    pub(crate) placed: BTreeMap<u16, Placed>,
    pub(crate) balanced_at: BTreeSet<u16>,
}

/// How much a routine takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fit {
    /// Its bytes.
    pub size: usize,
    /// The spare bytes from its address on, unless it is to replace something.
    pub room: Option<usize>,
}

impl std::fmt::Display for Fit {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} byte{}", self.size, if self.size == 1 { "" } else { "s" })?;
        match self.room {
            Some(room) => write!(f, ", with {} left after it", room.saturating_sub(self.size)),
            None => write!(f, ", in place of what is there"),
        }
    }
}

fn is_end(line: &str) -> bool {
    let mut arguments = Arguments::new(line);
    arguments.take("end") && arguments.is_empty()
}

impl Debugger {
    /// Whether `asm` is waiting for more lines, or for `end`.
    pub fn is_in_routine(&self) -> bool {
        self.workshop.draft.is_some()
    }

    /// Gives up the routine that `asm` is reading, if it is, and returns its address.
    pub fn abandon_routine(&mut self) -> Option<u16> {
        self.workshop.draft.take().map(|(address, _)| address)
    }

    /// Takes one line of the routine that `asm` is reading.
    pub(crate) fn continue_routine(&mut self, line: &str) -> Result<(), Error> {
        let Some((address, mut lines)) = self.workshop.draft.take() else { return Ok(()) };
        if is_end(line) {
            return self.write_routine(address, &lines.join("\n"));
        }
        // One line too many is kept, so that `end` refuses it.
        lines.extend((lines.len() <= LINE_LIMIT).then(|| line.into()));
        self.workshop.draft = Some((address, lines));
        Ok(())
    }

    /// How `text` would fit at `address`. Nothing changes.
    pub fn try_routine(&self, address: u16, text: &str) -> Result<Fit, Error> {
        self.assembled(address, text).map(|(_, fit)| fit)
    }

    fn assembled(&self, address: u16, text: &str) -> Result<(Lines, Fit), Error> {
        if text.lines().count() > LINE_LIMIT {
            return Err(Error::TooManyLines(LINE_LIMIT));
        }
        let mut lines: Vec<_> = text.trim_end().lines().map(clean).collect::<Result<_, _>>()?;
        // A routine may be copied from a script into the window's editor.
        lines.pop_if(|last| is_end(last));
        let lines = assemble_lines(&lines, address, &self.session)?;
        let size = lines.statements.iter().map(|statement| statement.bytes.len()).sum();
        self.check_for_memory(address, size)?;
        self.check_for_hidden_patch_at(address, lines.statements.iter().flat_map(Statement::uses))?;
        let room = self.room_at(address);
        match room.into_iter().chain(self.distance_to_routine(address)).min() {
            Some(room) if size > room => Err(Error::NoRoom { address, size, room }),
            _ => Ok((lines, Fit { size, room })),
        }
    }

    /// Assembles `text` at `address`, and makes notes of its labels. An error changes nothing.
    pub fn write_routine(&mut self, address: u16, text: &str) -> Result<(), Error> {
        // Its room depends on all that the program has read.
        while self.survey() {}
        let (Lines { statements, labels, warnings }, fit) = self.assembled(address, text)?;
        if statements.is_empty() {
            return Err(Error::EmptyRoutine);
        }
        for warning in warnings {
            self.output.note(format!("warning: {warning}"));
        }
        self.count_change();
        self.workshop.placed = self.placed_routines();
        let earlier = self.workshop.placed.get(&address).map(|it| (it.filler, it.size));
        let (filler, old_size) = earlier.unwrap_or((self.session.machine().peek(address), 0));
        self.warn_of_moved_labels(address, old_size, &labels);
        let remark = self.write_code(address, statements);
        let end = address.wrapping_add(fit.size as u16);
        // What is left of an earlier version would be published with this one.
        self.write_bytes(end, &vec![filler; old_size.saturating_sub(fit.size)])?;
        if fit.room.is_some() {
            let routine = Placed { size: fit.size, filler, text: text.into(), is_tweaked: false };
            self.workshop.placed.insert(address, routine);
        }
        self.note_labels(address, old_size, labels);
        self.output.note(format!("Assembled at ${address:04X}: {fit}."));
        remark.into_iter().for_each(|remark| self.output.note(remark));
        Ok(())
    }

    /// Code outside the `old_size` bytes at `start` goes on naming the places that its labels had.
    /// And no label moves, or is left out, without a word.
    fn warn_of_moved_labels(&mut self, start: u16, old_size: usize, labels: &[(String, u16)]) {
        let is_in = |start: u16, size: usize, at: u16| usize::from(at.wrapping_sub(start)) < size;
        let mut warnings = Vec::new();
        for (name, new) in labels {
            let symbols = self.session.symbols();
            let Some(old) = symbols.value(name).filter(|old| old != new) else { continue };
            let (start, size) = if symbols.own_notes().labels.get(&old) != Some(name) {
                warnings.push(format!(
                    "warning: the program has {name} at ${old:04X}, so it is ${new:04X} only \
                    inside this routine"
                ));
                continue;
            } else if is_in(start, old_size, old) {
                (start, old_size)
            } else {
                warnings.push(format!("The label {name} has moved here from ${old:04X}."));
                // The routine that had it may go on using that place, as it would a `loop`.
                let around = self.workshop.placed.iter().find(|(at, it)| is_in(**at, it.size, old));
                around.map_or((old, 0), |(&start, routine)| (start, routine.size))
            };
            let uses = self.listing().references(old).into_iter().map(|it| it.from);
            warnings.extend(uses.filter(|&from| !is_in(start, size, from)).map(|from| {
                format!(
                    "warning: {name} has moved to ${new:04X}, and the instruction at ${from:04X} \
                    still names ${old:04X}. Assemble it again"
                )
            }));
        }
        warnings.into_iter().for_each(|warning| self.output.note(warning));
    }

    /// Refuses `writes` that would change a patch which is switched off. The user cannot see that
    /// in the listing, and may have no other copy.
    pub(crate) fn check_for_hidden_patch(
        &self,
        writes: impl IntoIterator<Item = (RomByte, u8)>,
    ) -> Result<(), Error> {
        let mut writes = writes.into_iter().peekable();
        // Listing the patches reads the whole journal, and a script may write to RAM in each frame.
        if writes.peek().is_none() {
            return Ok(());
        }
        let hidden = self.hidden_bytes();
        let is_lost =
            |(place, data): &(RomByte, u8)| hidden.get(place).is_some_and(|it| it != data);
        let lost = writes.find(is_lost);
        lost.map_or(Ok(()), |(place, _)| Err(Error::PatchIsOff(describe_place(place))))
    }

    /// The same, for bytes from `start` on, each with how the CPU takes it.
    pub(crate) fn check_for_hidden_patch_at(
        &self,
        start: u16,
        bytes: impl Iterator<Item = (u8, Use)>,
    ) -> Result<(), Error> {
        let machine = self.session.machine();
        let write =
            |(offset, (byte, kind))| machine.patch_for(start.wrapping_add(offset), byte, kind);
        self.check_for_hidden_patch((0..=u16::MAX).zip(bytes).filter_map(write))
    }

    /// The labels of the `old_size` bytes at `address` make way. The program's own names stay.
    fn note_labels(&mut self, address: u16, old_size: usize, mut labels: Vec<(String, u16)>) {
        let symbols = self.session.symbols();
        let is_note = |name: &String| symbols.own_notes().labels.values().any(|it| it == name);
        labels.retain(|(name, _)| symbols.value(name).is_none() || is_note(name));
        let mut more = pacboard_symbols::Notes::default();
        // Of two names for one address, the first is the routine's.
        more.labels.extend(labels.into_iter().rev().map(|(name, address)| (address, name)));
        self.change_notes(|all| {
            let is_inside = |at: u16| (1..old_size).contains(&at.wrapping_sub(address).into());
            all.labels.retain(|&at, _| !is_inside(at));
            notes::add_all(all, &more);
        });
    }

    /// Writes `statements` one after another. Returns a warning if they end inside an instruction
    /// whose other bytes will run.
    pub(crate) fn write_code(&mut self, start: u16, statements: Vec<Statement>) -> Option<String> {
        let size = statements.iter().map(|statement| statement.bytes.len()).sum();
        let machine = self.session.machine();
        let is_new_version = self.placed_routines().contains_key(&start);
        let mut replaced = 0;
        while replaced < size && !is_new_version {
            replaced += machine.instruction(start.wrapping_add(replaced as u16)).bytes().len();
        }
        self.note_tweak(start, size);
        let (mut address, mut runs_on) = (start, false);
        for statement in statements {
            let first = address;
            for (byte, kind) in statement.uses() {
                self.write_byte(address, byte, kind);
                address = address.wrapping_add(1);
            }
            let machine = self.session.machine();
            runs_on =
                statement.content == Content::Code && machine.instruction(first).falls_through();
            self.survey.note_assembled(machine.first_mirror(first, Use::Execute), statement);
        }
        (replaced > size && runs_on).then(|| {
            format!(
                "warning: {} of the old instruction's bytes are left at ${address:04X}, and will \
                run. Assemble over them too, for example with `nop`",
                replaced - size,
            )
        })
    }

    /// Writes `bytes` from `address` on, as data. An error changes nothing.
    pub fn write_bytes(&mut self, address: u16, bytes: &[u8]) -> Result<(), Error> {
        self.check_for_hidden_patch_at(address, bytes.iter().map(|&byte| (byte, Use::Read)))?;
        for (offset, &byte) in (0..=u16::MAX).zip(bytes) {
            self.note_tweak(address.wrapping_add(offset), 1);
            self.write_byte(address.wrapping_add(offset), byte, Use::Read);
        }
        self.survey.forget_listing();
        Ok(())
    }

    fn write_byte(&mut self, address: u16, byte: u8, kind: Use) {
        self.session.edit(match self.session.machine().patch_for(address, byte, kind) {
            Some((place, data)) => Edit::Patch(place, data),
            None => Edit::Poke(address, byte),
        });
    }

    /// Refuses `size` bytes from `start`, unless all are ROM or RAM.
    pub(crate) fn check_for_memory(&self, start: u16, size: usize) -> Result<(), Error> {
        let machine = self.session.machine();
        let is_other = |&at: &u16| matches!(machine.region(at), Region::Registers | Region::Hole);
        let is_rom = |at: u16| machine.region(at) == Region::Rom;
        let mut addresses = (start..=u16::MAX).take(size);
        if let Some(address) = addresses.clone().find(is_other) {
            return Err(Error::NotMemory(address));
        }
        let room = addresses.position(|at| is_rom(at) != is_rom(start));
        let room = room.unwrap_or((start..=u16::MAX).len());
        if size > room { Err(Error::NoRoom { address: start, size, room }) } else { Ok(()) }
    }
}
