//! `pacboard disasm`.

use std::ops::RangeInclusive;

use anyhow::{anyhow, bail};
use pacboard_debugger::{Debugger, Listing};
use pacboard_files::printable;
use pacboard_session::Session;

use crate::args::DisasmArgs;
use crate::{launch, terminal};

/// How long the program is run, to see what is code. Many start with a self-test of some seconds.
pub const FRAMES_EXPLORED: u64 = 1200;
/// How much is listed from an address outside the program.
const SHORT_LISTING: u16 = 0x100;
const ERASED: u8 = 0xFF;

pub fn disasm(args: &DisasmArgs) -> anyhow::Result<()> {
    let (loader, loaded) = launch::load(&args.chips.launch_options(), args.roms.as_deref())?;
    let symbols = loader.symbols(&loaded, true)?;
    terminal::notes(&symbols.notes());
    let session = loaded.start(&Default::default(), None, symbols, &mut Vec::new())?;
    let mut debugger = Debugger::new(session, None);
    let ranges = ranges(args, &debugger)?;
    debugger.explore(FRAMES_EXPLORED);

    let listing = debugger.listing();
    for range in ranges.iter().skip(1) {
        let (first, last) = (range.start(), range.end());
        terminal::note(&format!("after a gap, the program goes on at ${first:04X}-${last:04X}"));
    }
    if args.source {
        terminal::println(&listing.source(&ranges).join("\n"));
    } else {
        ranges.into_iter().for_each(|range| list(range, &listing, debugger.session()));
    }
    Ok(())
}

fn list(addresses: RangeInclusive<u16>, listing: &Listing, session: &Session) {
    let symbols = session.symbols();
    let last = *addresses.end();
    let mut next = Some(*addresses.start());
    while let Some(address) = next.filter(|&address| address <= last && !terminal::is_closed()) {
        let row = listing.row_at(address);
        if let Some(label) = &row.label {
            match symbols.at(address).map_or("", |symbol| &symbol.meaning) {
                "" => terminal::println(&format!("{label}:")),
                meaning => terminal::println(&format!("{label}:  ; {meaning}")),
            }
        }
        terminal::println(&format!("  {row}"));
        next = address.checked_add(row.bytes.len() as u16);
    }
}

/// What is to be listed: the program, or the part of memory that the options name.
fn ranges(args: &DisasmArgs, debugger: &Debugger) -> anyhow::Result<Vec<RangeInclusive<u16>>> {
    let read = |flag: &str, text: &Option<String>| {
        let address = text.as_ref().map(|text| debugger.address(&printable(text)));
        address.transpose().map_err(|error| anyhow!("--{flag}: {error}"))
    };
    let session = debugger.session();
    let (_, start) = session.setup().program.code();
    // Source has to give every byte. A listing leaves out the empty ROM at each end.
    let is_whole = args.source || session.machine().is_bare_cpu();
    let first = args.chips.origin.filter(|_| !is_whole).unwrap_or(start);
    let from = read("from", &args.from)?.unwrap_or(first);
    if let Some(to) = read("to", &args.to)? {
        if to < from {
            bail!("--to ${to:04X} comes before --from ${from:04X}. Swap them");
        }
        return Ok(vec![from..=to]);
    }

    let addresses = program_addresses(session);
    let is_used = |&&address: &&u16| is_whole || session.machine().peek(address) != ERASED;
    let mut ranges = Vec::new();
    for stretch in addresses.chunk_by(|&address, &next| address + 1 == next) {
        let last = stretch.iter().rfind(is_used).filter(|&&last| last >= from);
        ranges.extend(last.map(|&last| stretch[0].max(from)..=last));
    }
    if !ranges.first().is_some_and(|range| range.contains(&from)) {
        ranges = vec![from..=from.saturating_add(SHORT_LISTING - 1)];
    }
    Ok(ranges)
}

fn program_addresses(session: &Session) -> Vec<u16> {
    let (machine, (code, start)) = (session.machine(), session.setup().program.code());
    if machine.is_bare_cpu() {
        (start..=u16::MAX).take(code.len()).collect()
    } else {
        (0..=u16::MAX).filter(|&address| machine.holds_program(address)).collect()
    }
}
