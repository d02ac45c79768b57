//! `pacboard export`.

use anyhow::bail;
use pacboard_files::{Files, Gate, shown};
use pacboard_machine::Roms;
use pacboard_roms::{Art, ChipReport, Contents, Report, Source, Status};
use pacboard_session::Program;

use crate::args::ExportArgs;
use crate::{Outcome, launch, terminal};

/// No chip of these boards is larger.
const CHIP_LIMIT: usize = 64 << 10;

pub fn export(args: &ExportArgs) -> anyhow::Result<Outcome> {
    let gate = args.output.gate();
    terminal::warn_of_ignored(&[("--symbols", !args.chips.symbols.is_empty())], "export");
    if args.repair {
        return repair(args, &gate);
    }
    let (_, loaded) = launch::load(&args.chips.launch_options(), Some(&args.roms))?;
    for path in &loaded.files {
        gate.add_input(path);
    }
    let Program::Board(roms) = loaded.program else {
        bail!(
            "{} is a CP/M program, which has no chips. Name a set or a program for the board",
            shown(&args.roms)
        );
    };
    if args.art {
        write_art(&roms, &loaded.made_up, args, &gate)
    } else {
        write_chips(&roms, &loaded.made_up, args, &gate)
    }
}

fn write_chips(
    roms: &Roms,
    made_up: &[Art],
    args: &ExportArgs,
    gate: &Gate,
) -> anyhow::Result<Outcome> {
    refuse_to_spoil(args, gate)?;
    let exported = pacboard_roms::export_to(roms, made_up, &args.dir, gate)?;
    terminal::note(&format!(
        "wrote {} chips to {}, under the names of MAME's {} set",
        exported.chips,
        shown(&args.dir),
        exported.set
    ));
    terminal::notes(exported.remark_on_removed().as_slice());
    if roms.timing.is_none() {
        terminal::note(
            "82s126.3m is a blank that MAME asks for but never reads. On a real board, leave 3M in place",
        );
    }
    Ok(report_left_out(&exported.left_out, args))
}

/// A board that reads badly today must not replace the good dump of another day. Loading does
/// not tell: a set whose whole program is bad loads as someone's own.
fn refuse_to_spoil(args: &ExportArgs, gate: &Gate) -> anyhow::Result<()> {
    if gate.is_forced() || !args.dir.is_dir() {
        return Ok(());
    }
    let Ok(report) = report_on(args) else { return Ok(()) };
    for path in Files::DISK.entries(&args.dir).into_iter().filter(|path| path.is_file()) {
        let Ok(bytes) = Files::DISK.read(&path, CHIP_LIMIT) else { continue };
        let is_spoilt = |chip: &&ChipReport| {
            chip.status == Status::Bad && chip.expected.is_some_and(|it| it.describe(&bytes))
        };
        if let Some(ChipReport { name, .. }) = report.chips.iter().find(is_spoilt) {
            bail!(
                "{} has a good {name}, and {} has not. Add --repair to write only good chips, choose another folder, or add --force",
                shown(&args.dir),
                shown(&args.roms)
            );
        }
    }
    Ok(())
}

fn write_art(
    roms: &Roms,
    made_up: &[Art],
    args: &ExportArgs,
    gate: &Gate,
) -> anyhow::Result<Outcome> {
    let art = pacboard_art::export(roms);
    let is_made_up = |name: &str| made_up.iter().any(|art| name.starts_with(art.name()));
    let (left_out, files): (Vec<_>, Vec<_>) =
        art.iter().map(|(name, bytes)| (*name, &bytes[..])).partition(|it| is_made_up(it.0));
    pacboard_roms::export_files(&files, Contents::Art, &args.dir, gate)?;
    let names = Vec::from_iter(files.iter().map(|&(name, _)| name));
    terminal::note(&format!("wrote {} to {}", names.join(", "), shown(&args.dir)));
    Ok(report_left_out(&Vec::from_iter(left_out.iter().map(|it| it.0)), args))
}

fn report_left_out(names: &[&str], args: &ExportArgs) -> Outcome {
    let source = shown(&args.roms);
    for name in names {
        terminal::note(&format!("left out {name}, as {source} has no whole chip for it"));
    }
    if names.is_empty() { Outcome::Success } else { Outcome::Wrong }
}

/// Writes only chips that have their known checksums, as each may be burnt.
fn repair(args: &ExportArgs, gate: &Gate) -> anyhow::Result<Outcome> {
    let report = report_on(args)?;
    for path in report.files.iter().chain(&args.chips.manifest) {
        gate.add_input(path);
    }
    let chips =
        report.chips.iter().filter_map(|chip| Some((&*chip.name, chip.good_image.as_deref()?)));
    let chips = Vec::from_iter(chips);
    if !chips.is_empty() {
        pacboard_roms::export_files(&chips, Contents::Repairs, &args.dir, gate)?;
    }

    let mut outcome = Outcome::Success;
    let mut repaired = 0;
    for chip in &report.chips {
        let name = &chip.name;
        match (chip.status, &chip.diagnosis) {
            (Status::Good, _) => {}
            (_, Some(diagnosis)) if diagnosis.repaired.is_some() => {
                repaired += 1;
                terminal::note(&format!("repaired {name}. {}", diagnosis.text));
            }
            (_, Some(diagnosis)) => {
                outcome = Outcome::Wrong;
                terminal::note(&format!(
                    "left out {name}, as its fault is not proved. {}",
                    diagnosis.text
                ));
            }
            (_, None) => {
                terminal::note(&format!("left out {name}, which is missing"));
                if !chip.optional {
                    outcome = Outcome::Wrong;
                }
            }
        }
    }
    let folder = shown(&args.dir);
    terminal::note(&match chips.len() {
        0 => "wrote nothing".into(),
        1 => format!("wrote 1 good chip to {folder}; repaired: {repaired}"),
        count => format!("wrote {count} good chips to {folder}; repaired: {repaired}"),
    });
    Ok(outcome)
}

/// The report on the one known set that is to be exported.
fn report_on(args: &ExportArgs) -> anyhow::Result<Report> {
    let path = shown(&args.roms);
    if path.starts_with("builtin:") {
        bail!("{path} is built in, and has nothing to repair. Leave out --repair");
    }
    let catalog = pacboard_launch::catalog(&Files::DISK, &args.chips.manifest)?;
    let mut reports = Vec::new();
    for source in Source::list(&Files::DISK, &[&args.roms])? {
        let found = pacboard_roms::verify(&source, &catalog, args.chips.set.as_deref())?;
        reports.extend(found.into_iter().filter(|report| report.set.is_some()));
    }
    match reports.len() {
        0 => bail!(
            "{path} is no known set, and a repair is proved by a good chip's checksums. Give them with --manifest"
        ),
        1 => Ok(reports.remove(0)),
        count => {
            bail!("{path} holds {count} sets or boards. Name the folder of one, or add --set NAME")
        }
    }
}
