//! What each note is on, so that it can be found again in another build of the program.
//!
//! An anchored note is a line of four fields with tabs between them: the instruction's bytes in hex,
//! the nearest symbol, the distance from that, and the note as a notes file has it. RAM has no
//! bytes, and there may be no symbol. If the instruction names a symbol, `@NAME` follows its bytes.

use pacboard_session::Session;
use pacboard_symbols::{NotedRange, Notes, Symbols};

use crate::notes::to_lines;

/// One build of a program.
pub(crate) struct Build<'a> {
    session: &'a Session,
    /// Only the build's own names. The user's labels are among what is to be placed.
    symbols: Symbols,
}

impl<'a> Build<'a> {
    pub(crate) fn of(session: &'a Session) -> Self {
        let mut symbols = Symbols::clone(session.symbols());
        symbols.set_own_notes(&Notes::default());
        Self { session, symbols }
    }

    /// The instruction at `address` as the chips have it, in hex.
    fn bytes_at(&self, address: u16) -> String {
        let (code, origin) = self.session.setup().program.code();
        let length = self.session.machine().instruction(address).bytes().len();
        let bytes = code.iter().skip(address.wrapping_sub(origin).into()).take(length);
        bytes.map(|byte| format!("{byte:02X}")).collect()
    }

    /// The symbol that the instruction at `address` names. Each build may have it elsewhere.
    fn operand_at(&self, address: u16) -> Option<String> {
        self.symbols.label(self.session.machine().instruction(address).word()?)
    }

    /// Whether the instruction at `address` is the one that an anchor has.
    fn has_at(&self, address: u16, instruction: &str) -> bool {
        let own = self.bytes_at(address);
        let (bytes, operand) = instruction.split_once('@').unwrap_or((instruction, ""));
        let is_same_kind = own.len() == bytes.len() && own.get(..2) == bytes.get(..2);
        own == bytes || is_same_kind && self.operand_at(address).is_some_and(|it| it == operand)
    }

    /// `note` with its anchor.
    fn anchor(&self, note: &str) -> Option<String> {
        let address = address_of(&Notes::parse(note).ok()?)?;
        let nearest = self.symbols.nearest(address);
        let (name, distance) = nearest.map_or(("", 0), |it| (&it.name, address - it.value));
        let mut instruction = self.bytes_at(address);
        // What is in RAM changes as the program runs.
        if let Some(operand) = self.operand_at(address).filter(|_| !instruction.is_empty()) {
            instruction += &format!("@{operand}");
        }
        Some(format!("{instruction}\t{name}\t{distance}\t{note}"))
    }

    /// The note of `anchored` at its place in this build, if it has one.
    pub(crate) fn place(&self, anchored: &str) -> Option<String> {
        let [bytes, name, distance, note] = Vec::from_iter(anchored.split('\t')).try_into().ok()?;
        let (note, distance) = (Notes::parse(note).ok()?, distance.parse().ok()?);
        let old = address_of(&note)?;
        let by_symbol = self.symbols.value(name).and_then(|value| value.checked_add(distance));
        let fits = |&address: &u16| self.has_at(address, bytes);
        // A routine is still itself when its first instruction has changed.
        let new = by_symbol.filter(|it| distance == 0 || fits(it)).or(Some(old).filter(fits))?;
        to_lines(&moved(note, new)?).pop()
    }
}

/// The note in an anchored line.
pub(crate) fn note_of(anchored: &str) -> &str {
    anchored.rsplit('\t').next().unwrap_or_default()
}

/// Each of `notes` with its anchor in the build that `session` runs.
pub(crate) fn anchor_all(notes: &[String], session: &Session) -> Vec<String> {
    if notes.is_empty() {
        return Vec::new();
    }
    let build = Build::of(session);
    notes.iter().filter_map(|note| build.anchor(note)).collect()
}

/// Where the only note of `notes` is.
fn address_of(notes: &Notes) -> Option<u16> {
    let texts =
        notes.labels.keys().chain(notes.comments.keys()).chain(notes.restarts.keys()).copied();
    texts.chain(notes.ranges.iter().map(|range| range.first)).next()
}

/// The only note of `notes`, at `address`.
fn moved(notes: Notes, address: u16) -> Option<Notes> {
    let move_range = |range: NotedRange| {
        let last = address.checked_add(range.last - range.first)?;
        Some(NotedRange { first: address, last, ..range })
    };
    Some(Notes {
        labels: notes.labels.into_values().map(|name| (address, name)).collect(),
        comments: notes.comments.into_values().map(|text| (address, text)).collect(),
        ranges: notes.ranges.into_iter().map(move_range).collect::<Option<_>>()?,
        restarts: notes.restarts,
    })
}
