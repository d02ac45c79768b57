//! `pacboard export`.

use anyhow::bail;
use pacboard_files::{Files, Gate, shown};
use pacboard_machine::Roms;
use pacboard_roms::{Art, Contents, Report, Source, Status};
use pacboard_session::Program;

use crate::args::ExportArgs;
use crate::{Outcome, launch, terminal};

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
        write_art(&roms, args, &gate).map(|()| Outcome::Success)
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
    for name in &exported.left_out {
        terminal::note(&format!(
            "left out {name}, as {} has no whole chip for it",
            shown(&args.roms)
        ));
    }
    Ok(if exported.left_out.is_empty() { Outcome::Success } else { Outcome::Wrong })
}

/// A board that reads badly today must not replace the good dump of another day.
fn refuse_to_spoil(args: &ExportArgs, gate: &Gate) -> anyhow::Result<()> {
    if gate.is_forced() || !args.dir.is_dir() {
        return Ok(());
    }
    let (Ok(new), Ok(old)) = (report_on(&args.roms, args), report_on(&args.dir, args)) else {
        return Ok(());
    };
    let is_good = |report: &Report, name: &str| {
        report.chips.iter().any(|chip| chip.name == name && chip.status == Status::Good)
    };
    let is_worse = |name: &&str| is_good(&old, name) && !is_good(&new, name);
    match new.chips.iter().map(|chip| &*chip.name).find(is_worse) {
        Some(name) if new.set == old.set => bail!(
            "{} has a good {name}, and {} has not. Add --repair to write only good chips, choose another folder, or add --force",
            shown(&args.dir),
            shown(&args.roms)
        ),
        _ => Ok(()),
    }
}

fn write_art(roms: &Roms, args: &ExportArgs, gate: &Gate) -> anyhow::Result<()> {
    let art = pacboard_art::export(roms);
    let files = Vec::from_iter(art.iter().map(|(name, bytes)| (*name, bytes.as_slice())));
    pacboard_roms::export_files(&files, Contents::Art, &args.dir, gate)?;
    let names = Vec::from_iter(files.iter().map(|&(name, _)| name));
    terminal::note(&format!("wrote {} to {}", names.join(", "), shown(&args.dir)));
    Ok(())
}

/// Writes only chips that have their known checksums, as each may be burnt.
fn repair(args: &ExportArgs, gate: &Gate) -> anyhow::Result<Outcome> {
    let report = report_on(&args.roms, args)?;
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

/// The report on the one known set in `source`.
fn report_on(source: &std::path::Path, args: &ExportArgs) -> anyhow::Result<Report> {
    let path = shown(source);
    if path.starts_with("builtin:") {
        bail!("{path} is built in, and has nothing to repair. Leave out --repair");
    }
    let catalog = pacboard_launch::catalog(&Files::DISK, &args.chips.manifest)?;
    let mut reports = Vec::new();
    for source in Source::list(&Files::DISK, &[source])? {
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
