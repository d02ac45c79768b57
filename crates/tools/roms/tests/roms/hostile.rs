//! Broken and oversized archives, and awkward folders.

use pacboard_roms::Status;

use crate::bench::*;

/// Checks that both verifying and loading refuse an archive, and name it.
#[track_caller]
fn assert_archive_refused(name: &str, bytes: &[u8], cause: &str) {
    let bench = Bench::new();
    let path = bench.file(name, bytes);
    assert_refused(bench.reports(&[&path]), &[name, cause]);
    assert_refused(bench.load(&path), &[name, cause]);
}

/// Each place in a zip archive at which a local or central header has the field at `local`.
fn zip_fields(archive: &[u8], local: usize) -> Vec<usize> {
    let field = |(at, magic): (usize, &[u8])| match magic {
        b"PK\x03\x04" => Some(at + local),
        b"PK\x01\x02" => Some(at + local + 2),
        _ => None,
    };
    archive.windows(4).enumerate().filter_map(field).collect()
}

#[test]
fn truncated_archives() {
    let files = set("pacman").files();
    for (name, bytes) in [("a.zip", zip(&files)), ("a.7z", seven_zip(&files))] {
        for length in [1, 6, 31, 32, 5000, bytes.len() - 30] {
            assert_archive_refused(name, &bytes[..length], "cut short");
        }
    }
}

#[test]
fn a_corrupt_archive_never_gives_wrong_chips() {
    let (set, mut rng) = (set("pacman"), fastrand::Rng::with_seed(1));
    let bench = Bench::knowing(std::slice::from_ref(&set));
    for (name, whole) in [("a.zip", zip(&set.files())), ("a.7z", seven_zip(&set.files()))] {
        let mut refused = 0;
        for _ in 0..150 {
            let mut bytes = whole.clone();
            let reach = if rng.bool() { 600 } else { whole.len() };
            bytes[whole.len() - rng.usize(1..=reach)] ^= rng.u8(1..);
            match bench.reports(&[bench.file(name, &bytes)]) {
                Ok(reports) => {
                    assert!(reports[0].chips.iter().all(|chip| chip.status != Status::Bad))
                }
                Err(_) => refused += 1,
            }
        }
        assert!(refused > 50, "{name}: {refused}");
    }
}

#[test]
fn encrypted_archives() {
    let mut bytes = zip(&set("pacman").files());
    zip_fields(&bytes, 6).into_iter().for_each(|flags| bytes[flags] |= 1);
    assert_archive_refused("a.zip", &bytes, "encrypted");
    // Made by `7z a -psecret`, without and with `-mhe`.
    assert_archive_refused("a.7z", include_bytes!("archives/encrypted.7z"), "encrypted");
    assert_archive_refused("a.7z", include_bytes!("archives/encrypted-names.7z"), "encrypted");
}

#[test]
fn nested_archives() {
    let inner = vec![("inner.zip".into(), zip(&set("pacman").files()))];
    assert_archive_refused("a.zip", &zip(&inner), "inside an archive");
    assert_archive_refused("a.7z", &seven_zip(&inner), "inside an archive");
}

#[test]
fn archives_that_expand_hugely() {
    let zeros = |count, size| Files::from_iter((0..count).map(|n| (format!("{n}"), vec![0; size])));
    let mut large = zip(&zeros(1, 2 << 20));
    assert_archive_refused("a.zip", &large, "too large for a chip");
    for size in zip_fields(&large, 22) {
        large[size..size + 4].copy_from_slice(&4096_u32.to_le_bytes());
    }
    assert_archive_refused("a.zip", &large, "damaged");
    assert_archive_refused("a.zip", &zip(&zeros(33, 1 << 20)), "more than 32 MiB");
    assert_archive_refused("a.zip", &zip(&zeros(4097, 0)), "more than 4096 files");
    // 40 MiB of zeros, packed by `7z a`.
    assert_archive_refused("a.7z", include_bytes!("archives/zeros.7z"), "more than 32 MiB");
}

#[test]
fn a_7z_index_that_expands_hugely() {
    let mut bytes = b"7z\xBC\xAF\x27\x1C\0\x04".to_vec();
    let index = b"\x17\x06\0\x01\x09\x01\0\x07\x0B\x01\0\x01\x21\x21\x01\x10\x0C\xF0\0\0\0\x08\0\0";
    let place = [0, index.len() as u64].map(u64::to_le_bytes).concat();
    let start = [&place[..], &crc32fast::hash(index).to_le_bytes()].concat();
    bytes.extend([&crc32fast::hash(&start).to_le_bytes()[..], &start, index].concat());
    assert_archive_refused("a.7z", &bytes, "more than 4096 files");
}

#[test]
fn an_unusual_compression_method() {
    const PPMD: u8 = 98;
    let mut bytes = zip(&set("pacman").files());
    zip_fields(&bytes, 8).into_iter().for_each(|method| bytes[method] = PPMD);
    assert_archive_refused("a.zip", &bytes, "Unpack it");
}

#[test]
fn control_characters_in_names_are_spelt_out() {
    let (set, bench) = (set("pacman"), Bench::knowing(&[set("pacman")]));
    let mut files = set.files();
    files[0].1.pop();
    files.extend([("spare".into(), vec![1, 2]), ("inner.zip".into(), vec![])]);
    files.iter_mut().for_each(|file| file.0.insert_str(0, "\x1B[2J\u{9B}\u{202E}\n "));
    let path = bench.file("a.zip", &zip(&files));
    let report = bench.verify(&path);
    let chips = report.chips.into_iter().flat_map(|chip| chip.source);
    let refusal =
        bench.load(&path).unwrap_err().to_string().replace("\n  ", "").replace("\nDump", "");
    for text in chips.chain(report.notes).chain([refusal]) {
        assert!(
            text.contains(r"\x1B[2J") && text.chars().all(|c| (' '..='~').contains(&c)),
            "{text:?}"
        );
    }
}

#[cfg(unix)]
#[test]
fn links_that_loop_dangle_or_lead_to_a_device_are_left_out() {
    use std::os::unix::fs::symlink;

    let (set, bench) = (set("pacman"), Bench::knowing(&[set("pacman")]));
    let folder = bench.folder(&set.files());
    for (link, target) in
        [("up", "."), ("self", "self"), ("gone", "nowhere"), ("null", "/dev/null")]
    {
        symlink(target, folder.join(link)).unwrap();
    }
    let notes = bench.assert_is(&folder, &set).notes.join("\n");
    for words in ["dump/up is a link that loops", "dump/self", "dump/gone"] {
        assert!(notes.contains(words), "{notes}");
    }
    assert_refused(bench.load(&folder.join("self")), &["cannot read", "self"]);
    assert_refused(bench.load(&folder.join("null")), &["device or pipe"]);
}

#[cfg(unix)]
#[test]
fn a_chip_that_cannot_be_read_is_named() {
    use std::os::unix::fs::PermissionsExt;

    let bench = Bench::new();
    let folder = bench.folder(&set("pacman").files());
    let chip = folder.join("pacman.6h");
    std::fs::set_permissions(&chip, PermissionsExt::from_mode(0o000)).unwrap();
    // Root can read anything, but not past the size limit.
    let cause = match std::fs::write(&chip, vec![0; 2 << 20]) {
        Ok(()) => "over the limit",
        Err(_) => "permission is denied",
    };
    assert_refused(bench.load(&folder), &["socket 6H) is missing", "left out", cause]);
}
