//! What `pacboard verify` says of the user's files, for the page's table.

use pacboard_files::shown;
use pacboard_roms::{Catalog, ChipReport, Report, Source, verify};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::dropped::Dropped;
use crate::emulator::Emulator;

#[wasm_bindgen]
impl Dropped {
    /// A list of reports, as JSON. `Report` in `site/js/report.js` describes one.
    ///
    /// Files that cannot be checked get none. Opening them says why, if they cannot be run either.
    pub fn verify(&self) -> String {
        let options = self.options();
        let paths = Vec::from_iter(options.roms);
        let sources = Source::list(&options.chips.files, &paths).unwrap_or_default();
        let (catalog, set) = (Catalog::default(), options.chips.set.as_deref());
        let reports = sources.iter().flat_map(|source| verify(source, &catalog, set)).flatten();
        let related = reports.filter(|report| !report.unrelated);
        Value::from_iter(related.map(|report| to_json(&report))).to_string()
    }
}

#[wasm_bindgen]
impl Emulator {
    /// What has been loaded, as JSON. `Loaded` in `site/js/report.js` describes it.
    pub fn loaded(&self) -> String {
        let launch = self.player.launch();
        let symbols = self.session().symbols().files().iter().map(|path| shown(path));
        json!({
            "title": launch.title(),
            "isHomebrew": launch.loaded().is_homebrew(),
            "symbols": Value::from_iter(symbols),
            "notes": launch.notes(),
        })
        .to_string()
    }
}

fn to_json(report: &Report) -> Value {
    let chip = |chip: &ChipReport| {
        json!({
            "socket": chip.socket,
            "name": chip.name,
            "verdict": report.verdict(chip),
            "crc32": chip.hashes.map(|hashes| format!("{:08x}", hashes.crc32)),
            "sha1": chip.hashes.map(|hashes| hex::encode(hashes.sha1)),
            "size": chip.hashes.map(|hashes| hashes.size),
            "sum": chip.hashes.map(|hashes| format!("{:04x}", hashes.sum)),
            "sha256": chip.hashes.map(|hashes| hex::encode(hashes.sha256)),
            "expected": chip.expected.map(|expected| json!({
                "crc32": expected.crc32.map(|crc32| format!("{crc32:08x}")),
                "sha1": expected.sha1.map(hex::encode),
                "sha256": expected.sha256.map(hex::encode),
            })),
            "file": chip.source.as_ref().map(|path| report.file(path, chip.treatment.as_deref())),
        })
    };
    json!({
        "path": report.path,
        "set": report.set,
        "title": report.title,
        "passed": report.passed,
        "chips": Value::from_iter(report.chips.iter().map(chip)),
        "findings": report.findings(),
        "conclusion": report.conclusion(),
    })
}
