//! `pacboard disasm`.

use anyhow::{anyhow, bail};
use pacboard_debugger::{Debugger, row};
use pacboard_session::{Program, Session};

use crate::args::DisasmArgs;
use crate::launch::Loader;
use crate::terminal;

pub fn disasm(args: &DisasmArgs) -> anyhow::Result<()> {
    let loader = Loader::new(&args.chips)?;
    let loaded = loader.load_aloud(args.roms.as_deref())?;
    let (first, last) = match &loaded.program {
        Program::Cpm(code) => (0x100, 0xFF + code.len()),
        Program::Board(roms) => (
            args.chips.origin.unwrap_or(0),
            roms.program.iter().rposition(|&byte| byte != 0xFF).unwrap_or(0),
        ),
        _ => (0, 0xFFFF),
    };
    let session = Session::new(
        loaded.setup(&Default::default(), &Default::default())?,
        loader.symbols(&loaded, true)?,
    )?;
    let debugger = Debugger::new(session, None);
    let address = |flag: &str, text: &Option<String>| {
        text.as_ref()
            .map(|text| {
                debugger
                    .address(&pacboard_files::printable(text))
                    .map_err(|error| anyhow!("--{flag}: {error}"))
            })
            .transpose()
    };
    let from = address("from", &args.from)?.unwrap_or(first);
    let to = address("to", &args.to)?.unwrap_or(if usize::from(from) <= last {
        last as u16
    } else {
        from.saturating_add(0xFF)
    });
    if to < from {
        bail!("--to ${to:04X} comes before --from ${from:04X}. Swap them");
    }

    let (machine, symbols) = (debugger.session().machine(), debugger.session().symbols());
    let mut next = Some(from);
    while let Some(address) = next.filter(|&address| address <= to && !terminal::is_closed()) {
        if let Some(symbol) = symbols.at(address) {
            let meaning = if symbol.meaning.is_empty() {
                String::new()
            } else {
                format!("  ; {}", symbol.meaning)
            };
            terminal::println(&format!("{}:{meaning}", symbol.name));
        }
        let mut row = row(machine, symbols, address);
        // A label inside an instruction shows that these bytes were data.
        if let Some(length) = (1..row.bytes.len())
            .find(|&offset| symbols.at(address.wrapping_add(offset as u16)).is_some())
        {
            row.bytes.truncate(length);
            row.text = format!(
                "defb {}",
                Vec::from_iter(row.bytes.iter().map(|byte| format!("${byte:02X}"))).join(",")
            );
            row.cost = "data".into();
        }
        terminal::println(&format!("  {row}"));
        next = address.checked_add(row.bytes.len() as u16);
    }
    Ok(())
}
