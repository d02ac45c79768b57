//! `verify --write-manifest`.

use std::path::Path;

use anyhow::bail;
use pacboard_files::{Files, Kind, is_same_file, is_standard_output, shown};
use pacboard_roms::{Catalog, OldManifest, Record, Source};

use crate::args::VerifyArgs;
use crate::terminal;

/// What the chips are then checked against.
pub struct Recorded {
    pub catalog: Catalog,
    pub set: String,
}

/// Writes the manifest. If it takes standard output, there is no room for a report.
pub fn write(
    args: &VerifyArgs,
    path: &Path,
    sources: &[Source],
    catalog: &Catalog,
) -> anyhow::Result<Option<Recorded>> {
    let [source] = sources else {
        bail!("--write-manifest records one set. Name one folder or archive")
    };
    let is_shown = is_standard_output(path);
    if is_shown && (args.json || args.brief || args.boot) {
        bail!(
            "the manifest and the report would both go to standard output. Give the manifest a file"
        );
    }
    let record = Record::new(source, catalog, args.set.as_deref())?;
    let gate = args.output.gate();
    for input in record.files.iter().chain(&args.paths).chain(&args.symbols) {
        gate.add_input(input);
    }
    let manifests = || args.manifest.iter().chain(&record.manifests);
    for manifest in manifests() {
        gate.add_updatable_input(manifest, Kind::Manifest);
    }
    gate.claim(path, Kind::Manifest)?;

    let is_there = !is_shown && path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
    let is_read = manifests().any(|manifest| is_same_file(manifest, path));
    let text = match is_there.then(|| OldManifest::read(path)) {
        None => record.text()?,
        Some(Ok(old)) => match record.chip_lost_from(&old) {
            Some(chip) if !gate.is_forced() => bail!(
                "{} has other checksums for {chip} of {}. Record these chips under another --set, or add --force to replace them",
                shown(path),
                record.name()
            ),
            _ => record.added_to(&old)?,
        },
        Some(Err(_)) if gate.is_forced() && !is_read => record.text()?,
        Some(Err(error)) => {
            bail!("{error}. Or choose another name, or add --force to replace the whole file")
        }
    };
    gate.write(path, Kind::Manifest, text.as_bytes())?;
    if let Some(set) = &record.faulty_dump_of {
        terminal::note(&format!(
            "warning: these chips differ from those of {set}, and are recorded as they are"
        ));
    }
    if is_shown {
        return Ok(None);
    }
    terminal::note(&format!("wrote {}", shown(path)));
    let alone = Files::in_memory([(path.into(), record.text()?.into())]);
    let catalog = pacboard_launch::catalog(&alone, &[path.into()])?;
    Ok(Some(Recorded { catalog, set: record.name().into() }))
}
