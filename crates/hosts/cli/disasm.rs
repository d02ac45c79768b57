//! `pacboard disasm`.

use std::ops::RangeInclusive;

use anyhow::{anyhow, bail};
use pacboard_debugger::Debugger;
use pacboard_files::printable;
use pacboard_machine::Region;

use crate::args::DisasmArgs;
use crate::{launch, terminal};

/// How long the program is run, to see what is code. Many start with a self-test of some seconds.
const FRAMES_EXPLORED: u64 = 1200;
/// How much is listed from an address outside the program.
const SHORT_LISTING: u16 = 0x100;
const ERASED: u8 = 0xFF;

pub fn disasm(args: &DisasmArgs) -> anyhow::Result<()> {
    let (loader, loaded) = launch::load(&args.chips.launch_options(), args.roms.as_deref())?;
    let symbols = loader.symbols(&loaded, true)?;
    terminal::notes(&symbols.notes());
    let session = loaded.start(&Default::default(), None, symbols, &mut Vec::new())?;
    let mut debugger = Debugger::new(session, None);
    let addresses = addresses(args, &debugger)?;
    debugger.explore(FRAMES_EXPLORED);

    let listing = debugger.listing();
    if args.source {
        terminal::println(&listing.source(addresses).join("\n"));
        return Ok(());
    }
    let symbols = debugger.session().symbols();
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
    Ok(())
}

fn addresses(args: &DisasmArgs, debugger: &Debugger) -> anyhow::Result<RangeInclusive<u16>> {
    let read = |flag: &str, text: &Option<String>| {
        let address = text.as_ref().map(|text| debugger.address(&printable(text)));
        address.transpose().map_err(|error| anyhow!("--{flag}: {error}"))
    };
    let session = debugger.session();
    let (code, start) = session.setup().program.code();
    // The chips may be scrambled, and Pengo's program goes on past the first 16 KiB.
    let is_rom = |&address: &u16| session.machine().region(address) == Region::Rom;
    let rom =
        Vec::from_iter((start..=u16::MAX).take_while(is_rom).map(|at| session.machine().peek(at)));
    let code = if rom.is_empty() { code } else { &rom };
    // Source has to give every byte. A listing leaves out the empty ROM at each end.
    let (first, length) = if args.source || session.machine().is_bare_cpu() {
        (start, code.len())
    } else {
        let last_used = code.iter().rposition(|&byte| byte != ERASED).unwrap_or(0);
        (args.chips.origin.unwrap_or(start), last_used + 1)
    };
    let last = start + (length - 1) as u16;

    let from = read("from", &args.from)?.unwrap_or(first);
    let default_to = if from <= last { last } else { from.saturating_add(SHORT_LISTING - 1) };
    let to = read("to", &args.to)?.unwrap_or(default_to);
    if to < from {
        bail!("--to ${to:04X} comes before --from ${from:04X}. Swap them");
    }
    Ok(from..=to)
}
