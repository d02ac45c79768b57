//! Memory as people read it: instructions and data, with labels, costs and the hardware's names.

mod code_map;
pub(crate) mod hardware;
mod names;
mod restarts;
mod row;
mod source;
mod space;

use std::collections::BTreeMap;

use pacboard_machine::{Region, Use};
use pacboard_session::Session;
use pacboard_symbols::{Content, Inline};

use code_map::Piece;
pub(crate) use code_map::{CodeMap, Evidence, Jump, memory_addresses};
pub use names::address_name;
pub(crate) use names::{address_of_made_up_name, describe_code, describe_data};
pub use row::{Row, hex_bytes, row};

/// A constant below this is more often a count than an address.
const LEAST_POINTER: u16 = 0x100;
/// This many equal bytes are filling, and make one row.
const LEAST_FILL: usize = 16;

/// An instruction that uses an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference {
    /// Where the instruction is.
    pub from: u16,
    /// What it does.
    pub how: How,
}

/// What an instruction does with an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the names say it")]
pub enum How {
    Calls,
    Jumps,
    Reads,
    Writes,
    /// It loads a register with that number.
    Points,
}

/// ROM and RAM as rows of code and data. Mirrors are left out.
#[derive(Clone, Copy)]
pub struct Listing<'a> {
    pub(crate) session: &'a Session,
    pub(crate) evidence: &'a Evidence,
    pub(crate) map: &'a CodeMap,
}

impl Listing<'_> {
    /// How many rows there are.
    pub fn row_count(&self) -> usize {
        self.map.pieces.len()
    }

    /// The position of the row that holds `address` or its first mirror, or else of the one before.
    pub fn index_of(&self, address: u16) -> usize {
        let first = self.first_mirror(address);
        self.map.pieces.partition_point(|piece| piece.address <= first).saturating_sub(1)
    }

    /// The row at a position. Past the end, it is the last.
    pub fn row(&self, index: usize) -> Row {
        self.row_of(self.map.pieces[index.min(self.row_count() - 1)])
    }

    /// A row that starts at `address`, even if that is in a mirror or inside another row.
    pub fn row_at(&self, address: u16) -> Row {
        let piece = self.map.pieces[self.index_of(address)];
        let offset = usize::from(self.first_mirror(address).wrapping_sub(piece.address));
        self.row_of(if offset < piece.length {
            Piece { address, length: piece.length - offset, ..piece }
        } else {
            Piece { address, length: 1, content: Content::Code }
        })
    }

    /// The label at `address`, or a name such as `sub_1234` if a row there is referred to.
    pub fn label(&self, address: u16) -> Option<String> {
        let symbol = self.session.symbols().at(address);
        symbol.map(|symbol| symbol.name.clone()).or_else(|| self.made_up_name(address))
    }

    /// The name of the routine or table that `address` is in: the nearest label or called address.
    pub fn routine_around(&self, address: u16) -> Option<String> {
        let is_start = |at: u16| {
            let mut references = self.map.references.get(&at).into_iter().flatten();
            self.session.symbols().at(at).is_some() || references.any(|it| it.how == How::Calls)
        };
        // Filling ends a routine, though a new one may be in it.
        let earlier = self.map.pieces[..=self.index_of(address)].iter().rev();
        let mut pieces =
            earlier.take_while(|it| it.content == Content::Code || it.length < LEAST_FILL);
        self.label(pieces.find(|piece| is_start(piece.address))?.address)
    }

    /// What each restart takes from the bytes after its uses.
    pub(crate) fn restarts(&self) -> &BTreeMap<u16, Inline> {
        &self.map.restarts
    }

    /// Whether an instruction at `address` has run.
    pub(crate) fn has_run(&self, address: u16) -> bool {
        self.evidence.skimmer.has_run(address)
    }

    /// The instructions that name `address`, or have jumped there through a register.
    pub fn references(&self, address: u16) -> Vec<Reference> {
        let machine = self.session.machine();
        let mut references = Vec::new();
        for kind in [Use::Read, Use::Write] {
            let all = self.map.references.get(&machine.first_mirror(address, kind));
            let is_of_kind = |it: &&Reference| (it.how == How::Writes) == (kind == Use::Write);
            references.extend(all.into_iter().flatten().filter(is_of_kind));
        }
        references.sort_unstable();
        references.dedup();
        references
    }

    /// `$0123 (lose_life+4)  writes  dec (hl)`.
    pub fn describe_reference(&self, reference: &Reference) -> String {
        let verb = match reference.how {
            How::Calls => "calls",
            How::Jumps => "jumps",
            How::Reads => "reads",
            How::Writes => "writes",
            How::Points => "points",
        };
        let row = self.row_of(Piece { address: reference.from, length: 1, content: Content::Code });
        format!("{}  {verb:6}  {}", self.session.symbols().describe(reference.from), row.text)
    }

    fn first_mirror(&self, address: u16) -> u16 {
        self.session.machine().first_mirror(address, Use::Execute)
    }

    fn made_up_name(&self, address: u16) -> Option<String> {
        let how = self.map.references.get(&address)?.iter().map(|it| it.how).min()?;
        let piece = self.map.pieces[self.index_of(address)];
        let is_rom = self.session.machine().region(address) == Region::Rom;
        let is_useful = match how {
            How::Calls | How::Jumps => {
                is_rom || self.session.machine().is_bare_cpu() || self.has_run(address)
            }
            How::Reads | How::Points => is_rom && piece.content != Content::Code,
            How::Writes => false,
        };
        (is_useful && piece.address == address).then(|| names::made_up_name(address, how))
    }

    fn row_of(&self, Piece { address, length, content }: Piece) -> Row {
        let (machine, symbols) = (self.session.machine(), self.session.symbols());
        let mut row = if content == Content::Code {
            Row::of_instruction(machine, symbols, address, |word| self.made_up_name(word))
        } else {
            let bytes = (address..=u16::MAX).take(length).map(|at| machine.peek(at));
            Row::of_data(symbols, address, bytes.collect(), content)
        };
        if content == Content::Words
            && let Some(word) = row.target.filter(|&word| word >= LEAST_POINTER)
            && let Some(name) = self.label(word)
        {
            row.text = format!("defw {name}");
        }
        row.label = self.label(address);
        let is_vouched_for = match content {
            Content::Code => symbols.sources().starting_at(address).is_some(),
            _ => length >= LEAST_FILL,
        };
        if self.map.is_guessed[usize::from(self.first_mirror(address))] && !is_vouched_for {
            row.cost.push('?');
        }
        row
    }
}
