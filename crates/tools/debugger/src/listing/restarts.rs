//! What follows an `rst`. The original puts arguments and jump tables there.
//!
//! A restart has a habit if all its uses that have shown one agree. The user's note overrules that.

use std::collections::{BTreeMap, BTreeSet};

use pacboard_machine::{Instruction, Machine};
use pacboard_session::Session;
use pacboard_symbols::Inline;

use super::Evidence;

/// More bytes than this after an `rst` are likelier a text, whose length varies.
const MOST_ARGUMENTS: u16 = 8;
/// A table is indexed by one byte, doubled.
pub(super) const LONGEST_TABLE: u16 = 128;

/// Where `instruction` goes, if it is an `rst`.
pub(super) fn restart_of(instruction: &Instruction) -> Option<u16> {
    match *instruction.bytes() {
        [opcode] if opcode & 0xC7 == 0xC7 => Some((opcode & 0x38).into()),
        _ => None,
    }
}

/// What each restart takes, unless that is nothing or is not known.
pub(super) fn habits(session: &Session, evidence: &Evidence) -> BTreeMap<u16, Inline> {
    let machine = session.machine();
    let targets = BTreeSet::from_iter(evidence.indirect_jumps.iter().map(|jump| jump.to));
    let mut seen = BTreeMap::<u16, Vec<Inline>>::new();
    // What is in RAM, or has been assembled, may not be what ran there.
    let is_unchanged = |&site: &u16| {
        (machine.holds_program(site) || machine.is_bare_cpu())
            && !evidence.assembled.contains_key(&site)
    };
    for site in (0..u16::MAX).filter(|&site| evidence.skimmer.has_run(site)).filter(is_unchanged) {
        if let Some(restart) = restart_of(&machine.instruction(site)) {
            seen.entry(restart).or_default().extend(shown_at(site, machine, evidence, &targets));
        }
    }
    let agreed = |(restart, uses): (u16, Vec<Inline>)| {
        let first = *uses.first()?;
        uses.iter().all(|&other| other == first).then_some((restart, first))
    };
    let mut habits = BTreeMap::from_iter(seen.into_iter().filter_map(agreed));
    habits.retain(|_, inline| *inline != Inline::Bytes(0));
    habits.extend(&session.symbols().own_notes().restarts);
    habits
}

/// What the `rst` at `site` has been seen to take. `targets` are those of all indirect jumps.
fn shown_at(
    site: u16,
    machine: &Machine,
    evidence: &Evidence,
    targets: &BTreeSet<u16>,
) -> Option<Inline> {
    let skimmer = &evidence.skimmer;
    let start = site + 1;
    let passed_over = (start..u16::MAX).take_while(|&address| !skimmer.has_run(address));
    let length = passed_over.take(2 * usize::from(LONGEST_TABLE)).count() as u16;
    let was_taken = |entry: u16| {
        skimmer.was_read(entry)
            && skimmer.was_read(entry + 1)
            && targets.contains(&machine.peek_word(entry))
    };
    // Further on, a table that is only nearby could be taken for its own.
    let is_entry = |&entry: &u16| machine.holds_program(machine.peek_word(entry));
    let entries = (0..length / 2).map(|index| start + 2 * index);
    let is_table = entries.take_while(|it| machine.is_bare_cpu() || is_entry(it)).any(was_taken);
    let are_arguments =
        length <= MOST_ARGUMENTS && (start..start + length).all(|at| skimmer.was_read(at));
    if is_table {
        Some(Inline::Table)
    } else {
        are_arguments.then_some(Inline::Bytes(length as u8))
    }
}
