//! Zip and 7z archives, through `verify` and `load`.
//!
//! A changed archive nearly always fails a checksum. So an input may also be a list of files,
//! which is packed properly, to reach what is done with an archive's contents.

use std::fs;
use std::io::{Cursor, Write};

use sevenz_rust2::{ArchiveEntry, ArchiveWriter};
use zip::CompressionMethod::{self, Deflated, Stored};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::rig::{self, CATALOG, MANIFEST, Scratch};

type Files<'a> = [(&'a str, Vec<u8>)];

/// In a list of files, this comes before each name, and a zero after it.
const NEXT_FILE: u8 = 0xA5;

pub fn seeds() -> Vec<Vec<u8>> {
    let set = rig::chips();
    let chip = |name: &str| set.iter().find(|chip| chip.0 == name).unwrap().1.clone();
    let (palette, lookup) = (chip("82s123.7f"), chip("82s126.4a"));
    let oddments = [
        ("a/twice.7f", palette.repeat(2)),
        ("a/joined.bin", [&palette[..], &lookup].concat()),
        ("b/stuck.4a", lookup.iter().map(|byte| byte | 4).collect()),
        ("b/7f.hex", crate::hex::encode(0, &palette)),
        ("inner.zip", b"PK".into()),
        ("manifest.tsv", MANIFEST.into()),
    ];
    let mut seeds = Vec::new();
    for files in [&set[..], &oddments, &oddments[..1]] {
        seeds.extend([zip(files, Stored), zip(files, Deflated), seven_zip(files), list(files)]);
    }
    for name in ["encrypted", "encrypted-names"] {
        let path = rig::in_project(&format!("crates/tools/roms/tests/roms/archives/{name}.7z"));
        seeds.push(fs::read(path).unwrap());
    }
    seeds
}

/// Zips whose entries are packed with bzip2, LZMA and Zstandard.
pub fn compression_seeds() -> Vec<Vec<u8>> {
    let path = |name| rig::in_project(&format!("crates/tools/roms/tests/roms/archives/{name}.zip"));
    ["bzip2", "lzma", "zstd"].map(|name| fs::read(path(name)).unwrap()).into()
}

pub fn run(input: &[u8]) {
    let mut archive = input.to_vec();
    match input {
        [NEXT_FILE, list @ ..] => {
            let files = list.split(|&byte| byte == NEXT_FILE).map(rig::halves);
            let named =
                |(name, bytes): (_, &[u8])| Some((str::from_utf8(name).ok()?, bytes.into()));
            archive = zip(&Vec::from_iter(files.filter_map(named)), Stored);
        }
        [b'7', b'z', ..] => _ = repair_seven_zip(&mut archive),
        _ => {}
    }
    let scratch = Scratch::new();
    rig::verify_and_load(&scratch.file("set.zip", &archive), &CATALOG);
}

/// Corrects the checksums of the index and of the header that points to it.
fn repair_seven_zip(archive: &mut [u8]) -> Option<()> {
    let (header, rest) = archive.split_first_chunk_mut::<32>()?;
    let field = |at: usize| u64::from_le_bytes(*header[at..].first_chunk().unwrap()) as usize;
    let index = crc32fast::hash(rest.get(field(12)..)?.get(..field(20))?);
    header[28..].copy_from_slice(&index.to_le_bytes());
    let pointer = crc32fast::hash(&header[12..]);
    header[8..12].copy_from_slice(&pointer.to_le_bytes());
    Some(())
}

fn list(files: &Files) -> Vec<u8> {
    let file =
        |(name, bytes): &(&str, Vec<u8>)| [&[NEXT_FILE], name.as_bytes(), &[0], bytes].concat();
    files.iter().flat_map(file).collect()
}

fn zip(files: &Files, method: CompressionMethod) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        // The writer refuses a name that it has had already.
        if archive.start_file(name, SimpleFileOptions::DEFAULT.compression_method(method)).is_ok() {
            archive.write_all(bytes).unwrap();
        }
    }
    archive.finish().unwrap().into_inner()
}

fn seven_zip(files: &Files) -> Vec<u8> {
    let mut archive = ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    for (name, bytes) in files {
        archive.push_archive_entry(ArchiveEntry::new_file(name), Some(&bytes[..])).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
