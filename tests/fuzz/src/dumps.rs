//! One chip's file, raw or typed out or as S-records, through every diagnosis and repair.

use pacboard_files::Files;
use pacboard_roms::Source;

use crate::rig::{self, CATALOG};

fn proms() -> impl Iterator<Item = Vec<u8>> {
    rig::chips().into_iter().map(|(_, bytes)| bytes).filter(|bytes| bytes.len() <= 256)
}

pub fn seeds() -> Vec<Vec<u8>> {
    let forms = |prom: Vec<u8>| {
        let column = String::from_iter(prom.iter().map(|byte| format!("{byte:X}\r\n")));
        let row = String::from_iter(prom.iter().map(|byte| format!("0x{byte:02x}, ")));
        [
            column.into(),
            format!("# PROM\n0000: {row}").into(),
            prom.iter().map(|it| !it).collect(),
            prom,
        ]
    };
    proms().flat_map(forms).collect()
}

pub fn run(input: &[u8]) {
    for name in ["testcard.7f", "testcard.4a"] {
        let sources = Source::list(&Files::in_memory([(name.into(), input.into())]), &[name]);
        let Some(sources) = rig::accepted(sources) else { return };
        let reports = rig::accepted(pacboard_roms::verify(&sources[0], &CATALOG, Some("testcard")));
        for chip in reports.iter().flatten().flat_map(|report| &report.chips) {
            chip.diagnosis.iter().for_each(|diagnosis| rig::assert_printable(&diagnosis.text));
            if let Some(image) = &chip.good_image {
                let expected = chip.expected.and_then(|checksums| checksums.crc32);
                assert_eq!(Some(crc32fast::hash(image)), expected, "a repair is wrong");
            }
        }
    }
}

/// A line that starts with `!` and a type digit has its length and checksum worked out for it.
pub fn s_record_seeds() -> Vec<Vec<u8>> {
    let file =
        |prom: Vec<u8>| format!("!00000\n!10000{}\n!50001\n!90000", hex::encode(&prom[..32]));
    let others =
        ["Leader\nS104000011EA\nS9030000FC\n\x1A", "!201000022\n!3FFFFFFFF3344\n!700000000"];
    proms().map(file).chain(others.map(String::from)).map(String::into_bytes).collect()
}

pub fn run_s_records(input: &[u8]) {
    let lines = input.split(|&byte| byte == b'\n');
    let lines = lines.map(|line| s_record(line).unwrap_or(line.into()));
    run(&Vec::from_iter(lines).join(&b'\n'));
}

fn s_record(line: &[u8]) -> Option<Vec<u8>> {
    let [b'!', kind, digits @ ..] = line else { return None };
    let fields = hex::decode(digits).ok()?;
    let length = (fields.len() + 1) as u8;
    let sum = fields.iter().fold(length, |sum, &byte| sum.wrapping_add(byte));
    Some(format!("S{}{length:02X}{}{:02X}", char::from(*kind), hex::encode(fields), !sum).into())
}
