//! `pacboard verify`.

use anyhow::bail;
use pacboard_files::shown;
use pacboard_roms::{Catalog, ChipReport, Diagnosis, Fault, Report, Source, Status};
use serde_json::{Value, json};

use crate::args::VerifyArgs;
use crate::terminal::{self, Progress};
use crate::{Outcome, launch};

/// With more sources than this, progress is shown, and unrelated ones get no table.
const MANY: usize = 20;

pub fn verify(args: &VerifyArgs) -> anyhow::Result<Outcome> {
    let (mut catalog, mut set) = (launch::catalog(&args.manifest)?, args.set.as_deref());
    let sources = Source::list(&args.paths)?;
    if let Some(path) = &args.write_manifest {
        let [source] = &sources[..] else {
            bail!("--write-manifest records one set. Name one folder or archive")
        };
        pacboard_files::write(
            path,
            pacboard_roms::manifest_text(source, &catalog, set)?.as_bytes(),
        )?;
        terminal::note(&format!("wrote {}", shown(path)));
        (catalog, set) = (Catalog::default(), None);
        catalog.add_manifest(path)?;
    }

    let is_many = sources.len() > MANY;
    let mut progress = Progress::new("checked", sources.len() as u64);
    let (mut outcome, mut objects) = (Outcome::Success, Vec::new());
    let (mut good, mut faulty, mut unrelated) = (0, 0, 0);
    for (done, source) in (1..).zip(&sources) {
        let reports = pacboard_roms::verify(source, &catalog, set).unwrap_or_else(|error| {
            progress.clear();
            terminal::note(&error.to_string());
            outcome = Outcome::Unusable;
            Vec::new()
        });
        for report in reports {
            // An archive that merely lies in a folder need not be a set. One that is named must be.
            let is_bystander =
                report.set.is_none() && !args.paths.iter().any(|path| path == source.path());
            *if is_bystander {
                &mut unrelated
            } else if report.passed {
                &mut good
            } else {
                &mut faulty
            } += 1;
            if args.json {
                objects.push(to_json(&report).to_string());
            } else if !(is_bystander && is_many) {
                progress.clear();
                print_table(&report);
            }
        }
        if is_many {
            progress.show(done);
        }
    }
    progress.clear();

    if args.json {
        terminal::println(&format!("[{}]", objects.join(",\n")));
    } else if good + faulty + unrelated > 1 {
        terminal::println(&format!(
            "{good} good, {faulty} faulty or unknown, {unrelated} unrelated"
        ));
    }
    Ok(outcome.max(if faulty > 0 || good == 0 { Outcome::Wrong } else { Outcome::Success }))
}

fn status_name(status: Status) -> &'static str {
    match status {
        Status::Good => "good",
        Status::Bad => "bad",
        Status::Missing => "missing",
    }
}

fn print_table(report: &Report) {
    let title =
        if report.title.is_empty() { String::new() } else { format!(" ({})", report.title) };
    let heading = report.set.as_ref().map_or("no known set".into(), |set| format!("{set}{title}"));
    let file = |chip: &ChipReport| {
        let source = chip.source.as_deref().unwrap_or("-");
        source
            .strip_prefix(report.path.trim_end_matches('/'))
            .and_then(|rest| rest.strip_prefix('/'))
            .unwrap_or(source)
            .to_owned()
    };
    let width = report.chips.iter().map(|chip| chip.name.chars().count()).fold(4, usize::max);
    let mut lines = vec![
        format!("{}: {heading}", report.path),
        format!("  Socket  {:width$}  Verdict  CRC32     Sum   File", "Chip"),
    ];
    for chip in &report.chips {
        let (socket, name, verdict) =
            (chip.socket.as_deref().unwrap_or("-"), &chip.name, status_name(chip.status));
        let verdict = if chip.status == Status::Good || report.set.is_none() {
            verdict.replace("bad", "unknown")
        } else {
            verdict.to_uppercase()
        };
        let sums = chip.hashes.map_or(format!("{:8}  {:4}", "-", "-"), |hashes| {
            format!("{:08x}  {:04X}", hashes.crc32, hashes.sum)
        });
        let treatment =
            chip.treatment.as_ref().map_or(String::new(), |treatment| format!(" ({treatment})"));
        lines.push(format!(
            "  {socket:6}  {name:width$}  {verdict:7}  {sums}  {}{treatment}",
            file(chip)
        ));
        if let Some(hashes) = chip.hashes {
            lines.push(format!(
                "          SHA-1   {}\n          SHA-256 {}",
                hex::encode(hashes.sha1),
                hex::encode(hashes.sha256)
            ));
        }
    }
    // Last, where the eye ends up.
    let diagnosed = report.chips.iter().filter_map(|chip| Some((chip, chip.diagnosis.as_ref()?)));
    let telling = diagnosed
        .filter(|(_, diagnosis)| report.set.is_some() || diagnosis.fault != Fault::Unknown);
    lines.extend(telling.map(|(chip, diagnosis)| format!("  {}: {}", chip.name, diagnosis.text)));
    lines.extend(report.notes.iter().map(|note| format!("  {note}")));
    let [good, bad, missing] = [Status::Good, Status::Bad, Status::Missing]
        .map(|status| report.chips.iter().filter(|chip| chip.status == status).count());
    lines.push(match (&report.set, report.complete, report.passed) {
        (None, ..) => {
            "  No chip is known. For a program of your own, --write-manifest records it.".into()
        }
        (_, true, _) => format!("  The set is complete, and all {good} chips are good."),
        (_, _, true) => "  That is good, as far as it goes: it is not a whole set.".into(),
        _ => format!("  The set is faulty: {good} good, {bad} bad, {missing} missing."),
    });
    terminal::println(&(lines.join("\n") + "\n"));
}

fn to_json(report: &Report) -> Value {
    let chip = |chip: &ChipReport| {
        json!({
            "name": chip.name,
            "status": status_name(chip.status),
            "source": chip.source,
            "crc32": chip.hashes.map(|hashes| format!("{:08x}", hashes.crc32)),
            "sha1": chip.hashes.map(|hashes| hex::encode(hashes.sha1)),
            "sha256": chip.hashes.map(|hashes| hex::encode(hashes.sha256)),
            "diagnosis": chip.diagnosis.as_ref().map(diagnosis_json),
            "socket": chip.socket,
            "size": chip.hashes.map(|hashes| hashes.size),
            "sum": chip.hashes.map(|hashes| format!("{:04x}", hashes.sum)),
            "treatment": chip.treatment,
        })
    };
    json!({"set": report.set, "complete": report.complete, "chips": Vec::from_iter(report.chips.iter().map(chip)), "path": report.path, "notes": report.notes})
}

fn diagnosis_json(diagnosis: &Diagnosis) -> Value {
    let mut object = match diagnosis.fault {
        Fault::Blank => json!({"kind": "blank"}),
        Fault::StuckDataBit(bit) => json!({"kind": "stuck-data-bit", "bit": bit}),
        Fault::StuckAddressLine(line) => json!({"kind": "stuck-address-line", "line": line}),
        Fault::SwappedDataLines(low, high) => {
            json!({"kind": "swapped-data-lines", "bits": [low, high]})
        }
        Fault::ChangedByte(offset) => json!({"kind": "changed-byte", "offset": offset}),
        Fault::Truncated => json!({"kind": "truncated"}),
        Fault::OtherSet => json!({"kind": "other-set"}),
        _ => json!({"kind": "unknown"}),
    };
    object["text"] = diagnosis.text.as_str().into();
    object
}
