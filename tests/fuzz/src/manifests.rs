//! Manifests and `sha256sum` lists, and then the test card's chips as they describe them.

use std::sync::LazyLock;

use pacboard_files::Files;
use pacboard_roms::{Catalog, OldManifest, Record, Source};
use sha2::{Digest, Sha256};

use crate::rig::{self, MANIFEST, Scratch};

static KNOWN: LazyLock<Catalog> = LazyLock::new(Catalog::default);

pub fn seeds() -> Vec<Vec<u8>> {
    let sums = |line: fn(&str, String) -> String| {
        let sha256 = |bytes: &[u8]| hex::encode(Sha256::digest(bytes));
        rig::chips().iter().map(|(name, bytes)| line(name, sha256(bytes))).collect()
    };
    // With only its CRCs, more of a manifest is worth changing.
    let short = MANIFEST.lines().map(|row| {
        let cells = Vec::from_iter(row.split('\t'));
        [0, 1, 5, 6, 7, 8, 9, 11].map(|column| cells[column]).join(",") + "\n"
    });
    let short = String::from_iter(short);
    let texts = [
        MANIFEST.into(),
        short.replace("plain", "aux").replace("0x3000", "0x9000"),
        short.replace("plain", "high-rom").replace(",,", ",pacman,"),
        short.replace("plain", "other"),
        short,
        "Title;;\n\n\"CRC-32\";File ;SIZE;Set;Offset\n86f94b5b;a.7f;32,00;a;0\n1;b;4.096E+03"
            .into(),
        sums(|name, hash| format!("{hash} *{name}\n")),
        sums(|name, hash| format!("SHA256 ({name}) = {hash}\n")),
    ];
    texts.map(String::into_bytes).into()
}

pub fn run(input: &[u8]) {
    let (scratch, mut catalog) = (Scratch::new(), KNOWN.clone());
    if rig::accepted(catalog.add_manifest(&Files::DISK, &scratch.file("list.txt", input))).is_none()
    {
        return;
    }
    for (name, bytes) in rig::chips() {
        scratch.file(name, &bytes);
    }
    rig::verify_and_load(&scratch.0, &catalog);
    let source = &Source::list(&Files::DISK, &[&scratch.0]).unwrap()[0];
    if let Some(record) = rig::accepted(Record::new(source, &catalog, None)) {
        rig::accepted(record.text());
        let old = OldManifest::read(&scratch.0.join("list.txt"));
        rig::accepted(old.and_then(|old| record.added_to(&old)));
    }
}
