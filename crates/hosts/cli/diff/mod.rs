//! `pacboard diff`.

mod report;

use std::path::Path;

use anyhow::{Context, bail};
use pacboard_debugger::Debugger;
use pacboard_files::{Gate, shown};
use pacboard_launch::{Loaded, Loader, Options};
use pacboard_roms::{ChipSet, Contents, PatchFormat};

use crate::args::{self, DiffArgs};
use crate::disasm::FRAMES_EXPLORED;
use crate::{Outcome, launch, terminal};

/// One of the two things that are compared.
struct Side {
    name: String,
    loader: Loader,
    loaded: Loaded,
    /// A CP/M program has none.
    chips: Option<ChipSet>,
}

impl Side {
    fn load(options: &Options, path: &Path, gate: &Gate) -> anyhow::Result<Self> {
        let (loader, loaded) = launch::load(options, Some(path))?;
        loaded.files.iter().for_each(|file| gate.add_input(file));
        Ok(Self { name: shown(path), chips: loader.chip_set(&loaded), loader, loaded })
    }

    /// A debugger at power-on that knows what is code, with the symbols that `named` has.
    fn explored(&self, named: &Self) -> anyhow::Result<Debugger> {
        let symbols = named.loader.symbols(&named.loaded, false)?;
        let session = self.loaded.start(&Default::default(), None, symbols, &mut Vec::new())?;
        let mut debugger = Debugger::new(session, None);
        debugger.explore(FRAMES_EXPLORED);
        Ok(debugger)
    }
}

pub fn diff(args: &DiffArgs) -> anyhow::Result<Outcome> {
    let gate = args.output.gate();
    let mut options = args.chips.launch_options();
    let mut unchanged = options.clone();
    unchanged.chips.patches.clear();
    unchanged.chips.art.clear();
    let old = Side::load(&unchanged, &args.old, &gate)?;
    if options.chips.set.is_none() {
        options.chips.set = set_of_hack(&old, &options, &args.new);
    }
    let new = Side::load(&options, &args.new, &gate)?;
    match &args.out {
        Some(folder) => write(&old, &new, args, folder, &gate).map(|()| Outcome::Success),
        None => report::print(&old, &new),
    }
}

/// A hack's checksums are unknown, and its files' names may fit a set for another board. If they
/// fit the old set too, that is the one.
fn set_of_hack(old: &Side, options: &Options, new: &Path) -> Option<String> {
    let chips = old.chips.as_ref()?;
    let mut options = options.chips.clone();
    options.patches.clear();
    let loader = Loader::new(&options).ok()?;
    let is_settled = loader.load(Some(new)).is_ok_and(|guess| {
        let variant = loader.chip_set(&guess).map(|it| it.roms().variant());
        !guess.is_homebrew() || guess.is_single_file || variant == Some(chips.roms().variant())
    });
    if is_settled || chips.roms().variant().is_usual() {
        return None;
    }
    options.set = Some(chips.name().into());
    Loader::new(&options).ok()?.load(Some(new)).ok().and(options.set)
}

fn write(
    old: &Side,
    new: &Side,
    args: &DiffArgs,
    folder: &Path,
    gate: &Gate,
) -> anyhow::Result<()> {
    let (Some(old_chips), Some(new_chips)) = (&old.chips, &new.chips) else {
        bail!("a CP/M program has no chips to write a patch for. Leave out --out");
    };
    let format = match args.format {
        None | Some(args::PatchFormat::Ips) => PatchFormat::Ips,
        Some(args::PatchFormat::Bps) => PatchFormat::Bps,
        Some(args::PatchFormat::Cheat) => PatchFormat::Cheat,
    };
    let hack = args.chips.patch.last().unwrap_or(&args.new);
    let title = shown(hack.file_stem().map_or(hack, Path::new));
    let files = old_chips.patch_to(new_chips, format, &title);
    let files = files.with_context(|| format!("cannot write a patch for {}", new.name))?;
    if files.is_empty() {
        terminal::note(&format!("wrote nothing, as {} and {} are the same", old.name, new.name));
        return Ok(());
    }
    let named = Vec::from_iter(files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])));
    let removed = pacboard_roms::export_files(&named, Contents::Patch, folder, gate)?;
    let names = Vec::from_iter(named.iter().map(|&(name, _)| name));
    terminal::note(&format!("wrote {} to {}", names.join(", "), shown(folder)));
    if !removed.is_empty() {
        terminal::note(&format!("removed {}, of an earlier patch", removed.join(", ")));
    }
    Ok(())
}
