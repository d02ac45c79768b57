//! Stand-in sets, and a scratch folder to lay them out in.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use pacboard_builtin::artwork;
use pacboard_machine::{Roms, Variant};
use pacboard_roms::{Catalog, ChipReport, Error, Loaded, Report, Source, Status};
use sha2::Digest;

pub const KNOWN_SETS: &str = include_str!("../../known-sets.tsv");

pub const DISK: pacboard_files::Files = pacboard_files::Files::DISK;

/// Names and contents.
pub type Files = Vec<(String, Vec<u8>)>;

#[derive(Clone)]
pub struct Chip {
    pub name: String,
    pub region: String,
    pub offset: usize,
    pub bytes: Vec<u8>,
    /// Its cell in the `load` column.
    pub steps: String,
}

#[derive(Clone)]
pub struct Set {
    pub name: String,
    pub parent: String,
    pub board: String,
    pub chips: Vec<Chip>,
}

/// The sets that MAME lists under Puck Man and Ms. Pac-Man, as [`every_set`] has them.
pub fn family() -> Vec<Set> {
    let is_kin = |name: &str| ["puckman", "mspacman"].contains(&name);
    every_set().into_iter().filter(|set| is_kin(&set.name) || is_kin(&set.parent)).collect()
}

/// The 156 sets with random bytes in their chips. Sets share a stand-in where they share a chip.
pub fn every_set() -> Vec<Set> {
    let is_logic =
        |row: &&str| ["\tplds\t", "\tepos_pal", "\tgdp02_prom\t"].iter().any(|it| row.contains(it));
    let mut sets: Vec<Set> = Vec::new();
    for row in KNOWN_SETS.lines().skip(1).filter(|row| !is_logic(row)) {
        let cells: Vec<_> = row.split('\t').collect();
        let [name, parent, _, _, _, region, offset, size, file, crc32, _, board, steps, _, _] =
            cells[..]
        else {
            panic!("{row}")
        };
        if sets.last().is_none_or(|set| set.name != name) {
            let (name, parent, board) = (name.into(), parent.into(), board.into());
            sets.push(Set { name, parent, board, chips: Vec::new() });
        }
        let mut bytes = random(u64::from_str_radix(crc32, 16).unwrap(), size.parse().unwrap());
        if bytes.len() == 256 {
            bytes.iter_mut().for_each(|byte| *byte &= 0x0F);
        }
        let offset = usize::from_str_radix(&offset[2..], 16).unwrap();
        let chip =
            Chip { name: file.into(), region: region.into(), offset, bytes, steps: steps.into() };
        sets.last_mut().unwrap().chips.push(chip);
    }
    sets
}

pub fn set(name: &str) -> Set {
    every_set().into_iter().find(|set| set.name == name).unwrap()
}

pub fn random(seed: u64, size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

impl Set {
    pub fn files(&self) -> Files {
        self.chips.iter().map(|chip| (chip.name.clone(), chip.bytes.clone())).collect()
    }

    /// The chips that `parent` does not have.
    pub fn files_beyond(&self, parent: &Set) -> Files {
        let mut files = self.files();
        files.retain(|file| parent.chips.iter().all(|chip| chip.bytes != file.1));
        files
    }

    pub fn sha256sums(&self) -> String {
        let line = |chip: &Chip| format!("{}  {}\n", sha256(&chip.bytes), chip.name);
        self.chips.iter().map(line).collect()
    }

    pub fn can_run(&self) -> bool {
        Variant::named(&self.board).is_some()
    }

    /// Checks that each chip's bytes are where MAME's table puts them. Those that are loaded in
    /// steps, and Pengo's, are left to the comparison with MAME itself.
    pub fn assert_in(&self, roms: &Roms) {
        assert_eq!(roms.variant().name(), self.board, "{}", self.name);
        let mut program = roms.program.to_vec();
        program.resize(0x8000, 0);
        let chips = roms.chips();
        match (&*self.board, chips[1].len()) {
            ("aux", _) => {
                program.extend([chips[1], &[0; 0x800], chips[2], &[0; 0x1000], chips[3]].concat());
            }
            (board, _) if board == "jrpacman" || board.starts_with("pengo") => return,
            (_, 0x4000) => program.extend(chips[1]),
            _ => {}
        }
        for chip in self.chips.iter().filter(|chip| chip.steps.is_empty()) {
            let region = match &*chip.region {
                "maincpu" => program.clone(),
                "gfx1" => [roms.video.tiles, roms.video.sprites].concat(),
                "proms" => [&roms.video.palette[..], &roms.video.lookup].concat(),
                _ => [roms.waveforms, roms.timing.unwrap_or([0; _])].concat(),
            };
            let is_there = region[chip.offset..].starts_with(&chip.bytes);
            assert!(is_there, "{} of {}", chip.name, self.name);
        }
    }
}

pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(sha2::Sha256::digest(bytes))
}

pub fn manifest(sets: &[Set]) -> String {
    let mut text = String::from("set\tparent\tboard\tregion\toffset\tsize\tfile\tcrc32\tsha1\n");
    for Set { name: set, parent, board, chips } in sets {
        for Chip { name, region, offset, bytes, .. } in chips {
            let (size, crc32) = (bytes.len(), crc32fast::hash(bytes));
            let sha1 = hex::encode(sha1::Sha1::digest(bytes));
            text += &format!("{set}\t{parent}\t{board}\t{region}\t{offset:#06x}\t{size}\t");
            text += &format!("{name}\t{crc32:08x}\t{sha1}\n");
        }
    }
    text
}

/// The same files under names that give nothing away, in another order.
pub fn anonymous(mut files: Files, seed: u64) -> Files {
    fastrand::Rng::with_seed(seed).shuffle(&mut files);
    files
        .into_iter()
        .enumerate()
        .map(|(index, file)| (format!("read{index}.bin"), file.1))
        .collect()
}

/// `bytes` as Intel HEX data records.
pub fn hex_records(address: usize, bytes: &[u8]) -> String {
    let record = |(index, data): (usize, &[u8])| {
        let at = address + 16 * index;
        let mut record = [&[data.len() as u8, (at >> 8) as u8, at as u8, 0], data].concat();
        record.push(record.iter().fold(0_u8, |sum, &byte| sum.wrapping_sub(byte)));
        format!(":{}\r\n", hex::encode_upper(record))
    };
    bytes.chunks(16).enumerate().map(record).collect()
}

pub const HEX_END: &str = ":00000001FF\r\n";

pub fn intel_hex(address: usize, bytes: &[u8]) -> Vec<u8> {
    (hex_records(address, bytes) + HEX_END).into()
}

pub fn zip(files: &Files) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn seven_zip(files: &Files) -> Vec<u8> {
    let mut archive = sevenz_rust2::ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    let entries = files.iter().map(|file| sevenz_rust2::ArchiveEntry::new_file(&file.0));
    let contents = files.iter().map(|file| sevenz_rust2::SourceReader::new(&file.1[..]));
    archive.push_archive_entries(entries.collect(), contents.collect()).unwrap();
    archive.finish().unwrap().into_inner()
}

pub fn load(path: &Path, catalog: &Catalog, set: Option<&str>) -> Result<Loaded, Error> {
    pacboard_roms::load(&DISK, path, catalog, set, &artwork(), None)
}

/// A scratch folder and a catalog.
pub struct Bench {
    root: tempfile::TempDir,
    pub catalog: Catalog,
}

impl Bench {
    /// With the built-in sets only, to which every stand-in is unknown.
    pub fn new() -> Self {
        Self { root: tempfile::tempdir().unwrap(), catalog: Catalog::default() }
    }

    pub fn knowing(sets: &[Set]) -> Self {
        Self::with_manifest(&manifest(sets)).unwrap()
    }

    pub fn with_manifest(text: &str) -> Result<Self, Error> {
        let mut bench = Self::new();
        let path = bench.file("mine.tsv", text.as_bytes());
        bench.catalog.add_manifest(&DISK, &path).map(|()| bench)
    }

    pub fn file(&self, name: &str, bytes: &[u8]) -> PathBuf {
        let path = self.root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    /// A new folder that holds `files`.
    pub fn folder(&self, files: &Files) -> PathBuf {
        let folder = tempfile::tempdir_in(&self.root).unwrap().keep().join("dump");
        fs::create_dir(&folder).unwrap();
        for (name, bytes) in files {
            self.file(folder.join(name).to_str().unwrap(), bytes);
        }
        folder
    }

    pub fn reports(&self, paths: &[impl AsRef<Path>]) -> Result<Vec<Report>, Error> {
        let mut reports = Vec::new();
        for source in Source::list(&DISK, paths)? {
            reports.extend(pacboard_roms::verify(&source, &self.catalog, None)?);
        }
        Ok(reports)
    }

    /// The only report on `path`.
    pub fn verify(&self, path: &Path) -> Report {
        let mut reports = self.reports(&[path]).unwrap();
        assert_eq!(reports.len(), 1, "{:?}", Vec::from_iter(reports.iter().map(|r| &r.set)));
        reports.remove(0)
    }

    pub fn load(&self, path: &Path) -> Result<Loaded, Error> {
        load(path, &self.catalog, None)
    }

    /// Checks that `path` verifies and loads as `set`.
    pub fn assert_is(&self, path: &Path, set: &Set) -> Report {
        let report = self.verify(path);
        assert_eq!((report.set.as_ref(), faulty(&report)), (Some(&set.name), vec![]));
        assert!(report.complete && report.passed);
        let loaded = self.load(path).unwrap();
        assert_eq!(loaded.set.as_ref(), Some(&set.name));
        set.assert_in(&loaded.roms);
        report
    }
}

/// The chips that are not good.
pub fn faulty(report: &Report) -> Vec<(&str, Status)> {
    let faulty = report.chips.iter().filter(|chip| chip.status != Status::Good);
    faulty.map(|chip| (&*chip.name, chip.status)).collect()
}

pub fn chip<'a>(report: &'a Report, name: &str) -> &'a ChipReport {
    report.chips.iter().find(|chip| chip.name == name).unwrap()
}

/// Checks that `result` is an error whose message has each of `words`.
#[track_caller]
pub fn assert_refused<T>(result: Result<T, Error>, words: &[&str]) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} not in: {message}");
}
