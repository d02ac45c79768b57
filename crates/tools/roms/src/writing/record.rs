//! Records a source's chips as a manifest.

use std::path::{Path, PathBuf};

use pacboard_files::{Files, printable, shown};

use crate::identifying::fitting::{Filling, Fitting};
use crate::identifying::survey::Survey;
use crate::known::manifest;
use crate::known::set::{Chip, Set};
use crate::{Catalog, Checksums, Error, Hashes, Source, Unfit};

/// A source's chips as they are now.
#[derive(Clone, Debug)]
pub struct Record {
    set: Set,
    hashes: Vec<Hashes>,
    /// The known set that the chips are a faulty dump of, if they are.
    pub faulty_dump_of: Option<String>,
    /// Every file that was read to make it, except manifests.
    pub files: Vec<PathBuf>,
    /// The manifests that were found automatically.
    pub manifests: Vec<PathBuf>,
}

/// A manifest that a [`Record`] is to be added to.
pub struct OldManifest {
    path: String,
    text: String,
    sets: Vec<Set>,
}

impl OldManifest {
    /// Reads the one at `path`.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let (text, path) = (Files::DISK.read_text(path, manifest::TEXT_LIMIT)?, shown(path));
        Ok(Self { sets: manifest::parse(&path, &text, &[])?, path, text })
    }
}

impl Record {
    /// Records the chips as a set called `name`, or else after the source. A file whose socket
    /// cannot be told is recorded without one.
    pub fn new(source: &Source, catalog: &Catalog, name: Option<&str>) -> Result<Self, Error> {
        let known_name = name.filter(|&name| catalog.choose(Some(name)).is_ok());
        let survey = Survey::new(source, catalog, known_name)?;
        let fitting = survey.choose()?;
        let same_set = fitting.as_ref().filter(|fitting| {
            fitting.is_sound() && name.is_none_or(|name| fitting.set.is_called(name))
        });
        let mut set = match same_set {
            Some(fitting) => Set { chips: Vec::new(), ..fitting.set.clone() },
            None => Set {
                name: name.map_or(survey.name.clone(), printable),
                board: fitting.as_ref().map(|fitting| fitting.set.board).unwrap_or_default(),
                controls: fitting.as_ref().map(|fitting| fitting.set.controls).unwrap_or_default(),
                turn: fitting.as_ref().map(|fitting| fitting.set.turn).unwrap_or_default(),
                ..Set::default()
            },
        };
        if let Some(fitting) = &fitting {
            for (chip, filling) in fitting.filled() {
                check(fitting, chip, filling)?;
                let mut chip = Chip { checksums: checksums(filling.image.hashes), ..chip.clone() };
                if same_set.is_none() && filling.image.is_plain(&survey.dumps) {
                    chip.name.clone_from(&fitting.file(filling).name);
                }
                set.chips.push(chip);
            }
        }
        // Where sockets are empty, the other files may well be their chips.
        if fitting.as_ref().is_none_or(|fitting| fitting.missing().next().is_some()) {
            let used = fitting.as_ref().map(Fitting::used).unwrap_or_default();
            let spare = survey.spare(&used).filter(|dump| dump.bytes.len().is_power_of_two());
            set.chips.extend(spare.map(|dump| Chip {
                name: dump.name.clone(),
                size: dump.bytes.len(),
                checksums: checksums(Hashes::of(&dump.bytes)),
                ..Chip::default()
            }));
        }
        if set.chips.is_empty() {
            return Err(survey.nothing_found());
        }
        let seated = fitting.iter().flat_map(Fitting::filled).map(|it| it.1.image.hashes);
        let hashes = seated.chain(survey.images.iter().map(|image| image.hashes)).collect();
        let faulty = fitting.filter(|fitting| fitting.knows_program() && !fitting.is_sound());
        Ok(Self {
            set,
            hashes,
            faulty_dump_of: faulty.map(|fitting| fitting.set.name.clone()),
            files: survey.files(),
            manifests: survey.manifests.clone(),
        })
    }

    /// The name of the recorded set.
    pub fn name(&self) -> &str {
        &self.set.name
    }

    /// A manifest of this one set.
    pub fn text(&self) -> Result<String, Error> {
        self.checked(manifest::text_of(std::slice::from_ref(&self.set)))
    }

    /// The text of `old`, with this set in place of any that has its name.
    pub fn added_to(&self, old: &OldManifest) -> Result<String, Error> {
        self.checked(manifest::update(&old.path, &old.text, &self.set)?)
    }

    /// The first chip whose checksums [`added_to`](Self::added_to) would take out of `old`.
    pub fn chip_lost_from<'a>(&self, old: &'a OldManifest) -> Option<&'a str> {
        let namesakes = old.sets.iter().filter(|set| set.is_called(&self.set.name));
        let is_kept = |chip: &Chip| self.hashes.iter().any(|hashes| chip.agrees(hashes));
        namesakes.flat_map(|set| &set.chips).find(|chip| !is_kept(chip)).map(|chip| &*chip.name)
    }

    /// It is better to refuse now than to write what cannot be read back.
    fn checked(&self, text: String) -> Result<String, Error> {
        manifest::parse(&format!("the new manifest of {}", self.set.name), &text, &[])?;
        Ok(text)
    }
}

fn checksums(hashes: Hashes) -> Checksums {
    Checksums {
        crc32: Some(hashes.crc32),
        sha1: Some(hashes.sha1),
        sha256: Some(hashes.sha256),
        md5: None,
    }
}

/// Refuses what cannot be the socket's chip.
fn check(fitting: &Fitting, chip: &Chip, filling: &Filling) -> Result<(), Error> {
    let size = filling.image.bytes.len();
    let cause = match filling.rival {
        Some(rival) => Unfit::Rival(fitting.dumps[rival].path.clone()),
        None if size != chip.size => Unfit::BadRead { length: size, size: chip.size },
        None => return Ok(()),
    };
    Err(Error::Unfit { path: fitting.file(filling).path.clone(), cause })
}
