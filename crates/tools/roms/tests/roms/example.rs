//! The set that ships in `roms.example`.

use std::path::Path;

use crate::bench::*;

#[test]
fn the_example_verifies_and_loads() {
    let (bench, folder) =
        (Bench::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../roms.example"));
    let report = bench.verify(&folder);
    assert_eq!((report.set.as_deref(), report.chips.len()), (Some("testcard"), 10));
    assert!(report.passed && faulty(&report).is_empty() && report.notes.is_empty());

    let loaded = bench.load(&folder).unwrap();
    assert_eq!(loaded.notes, [""; 0]);
    assert_eq!(loaded.roms.program[..0x1000], std::fs::read(folder.join("testcard.6e")).unwrap());
}
