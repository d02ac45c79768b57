//! A report as JSON.

use pacboard_boot::{Boot, Check, Verdict};
use pacboard_roms::{Checksums, ChipReport, Diagnosis, Fault, OtherRead, Report, Status};
use serde_json::{Value, json};

pub fn report(report: &Report, boot: Option<&Result<Boot, String>>) -> Value {
    let mut object = json!({
        "set": report.set,
        "complete": report.complete,
        "chips": Vec::from_iter(report.chips.iter().map(chip)),
        "path": report.path,
        "notes": report.notes,
        "unrelated": report.unrelated,
    });
    match boot {
        None => {}
        Some(Ok(boot)) => {
            let checks = Vec::from_iter(boot.checks.iter().map(check));
            object["boot"] =
                json!({"passed": boot.passed(), "frames": boot.frames, "checks": checks});
        }
        Some(Err(cause)) => object["boot"] = json!({"passed": false, "error": cause}),
    }
    object
}

fn chip(chip: &ChipReport) -> Value {
    json!({
        "name": chip.name,
        "status": match chip.status {
            Status::Good => "good",
            Status::Bad => "bad",
            Status::Missing => "missing",
        },
        "source": chip.source,
        "crc32": chip.hashes.map(|hashes| crc32(hashes.crc32)),
        "sha1": chip.hashes.map(|hashes| hex::encode(hashes.sha1)),
        "sha256": chip.hashes.map(|hashes| hex::encode(hashes.sha256)),
        "diagnosis": chip.diagnosis.as_ref().map(diagnosis),
        "socket": chip.socket,
        "size": chip.hashes.map(|hashes| hashes.size),
        "sum": chip.hashes.map(|hashes| format!("{:04x}", hashes.sum)),
        "treatment": chip.treatment,
        "expected": chip.expected.map(expected),
        "misplaced": chip.misplaced,
        "other_reads": Vec::from_iter(chip.other_reads.iter().map(other_read)),
    })
}

fn crc32(crc32: u32) -> String {
    format!("{crc32:08x}")
}

fn expected(checksums: Checksums) -> Value {
    json!({
        "crc32": checksums.crc32.map(crc32),
        "sha1": checksums.sha1.map(hex::encode),
        "sha256": checksums.sha256.map(hex::encode),
    })
}

fn other_read(read: &OtherRead) -> Value {
    json!({
        "source": read.source,
        "status": if read.diagnosis.is_some() { "bad" } else { "good" },
        "crc32": crc32(read.hashes.crc32),
        "sha1": hex::encode(read.hashes.sha1),
        "treatment": read.treatment,
        "diagnosis": read.diagnosis.as_ref().map(diagnosis),
    })
}

fn diagnosis(diagnosis: &Diagnosis) -> Value {
    let ones = |mask: u32| Vec::from_iter((0..u32::BITS).filter(|bit| (mask >> bit) & 1 == 1));
    let mut object = match diagnosis.fault {
        Fault::StuckDataBit(bit) => json!({"bit": bit}),
        Fault::StuckDataBits(mask) => json!({"bits": ones(mask.into())}),
        Fault::StuckAddressLine(line) | Fault::HalfBlank(line) => json!({"line": line}),
        Fault::StuckAddressLines(mask) => json!({"lines": ones(mask)}),
        Fault::SwappedDataLines(low, high) | Fault::BridgedDataLines(low, high) => {
            json!({"bits": [low, high]})
        }
        Fault::SwappedAddressLines(low, high) => json!({"lines": [low, high]}),
        Fault::ChangedByte(offset) => json!({"offset": offset}),
        Fault::ChangedBits(first, second) => json!({"offsets": [first, second]}),
        _ => json!({}),
    };
    object["kind"] = diagnosis.fault.name().into();
    object["proved"] = diagnosis.repaired.is_some().into();
    object["text"] = diagnosis.text.as_str().into();
    object
}

fn check(check: &Check) -> Value {
    json!({
        "name": check.name,
        "expectation": check.expectation,
        "verdict": match check.verdict {
            Verdict::Passed => "passed",
            Verdict::Failed => "failed",
            Verdict::NotRun => "not-run",
        },
        "detail": check.detail,
    })
}
