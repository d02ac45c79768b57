//! Finding the chip that each patch is for, and changing it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pacboard_files::{Files, printable, shown};

use super::bps::{self, Bps};
use super::finding::{self, Patch};
use super::{ChipSet, PatchProblem, ips};
use crate::known::set::Chip;
use crate::known::sockets;
use crate::writing::export::{files_of, set_for};
use crate::{Error, names};

impl ChipSet {
    /// Applies the patch at `path`: an IPS or BPS file, FBNeo's `.dat`, a folder or archive of
    /// those, or `CHIP=FILE`. If any part is refused, nothing changes.
    ///
    /// Returns the names of the chips that it is for. The files that it came from join `read`.
    pub fn apply(
        &mut self,
        files: &Files,
        path: &Path,
        read: &mut Vec<PathBuf>,
    ) -> Result<Vec<String>, Error> {
        // A patch may have been made from an export, which can be cut into other chips.
        let exported = Self { set: set_for(&self.roms).clone(), ..self.clone() };
        let cuts = [&*self, &exported];
        let mut changes = Vec::<(&Self, &Chip, Vec<u8>)>::new();
        for patch in finding::find(files, path, read)? {
            let (cut, chip, new) = patched_chip(&patch, &cuts).map_err(|it| it.at(&patch.path))?;
            match changes.iter().find(|(_, other, _)| other.name == chip.name) {
                // One hack is often given in two formats.
                Some((_, _, earlier)) if *earlier == new => {}
                Some(_) => return Err(PatchProblem::SeveralForChip(chip.name.clone()).at(path)),
                None => changes.push((cut, chip, new)),
            }
        }
        let mut roms = self.roms.clone();
        for (cut, chip, new) in &changes {
            let mut patched = Self { roms, ..(*cut).clone() };
            patched.replace(chip, new);
            roms = patched.roms;
        }
        let names = changes.iter().map(|(_, chip, _)| chip.name.clone()).collect();
        self.roms = roms;
        Ok(names)
    }

    fn replace(&mut self, chip: &Chip, new: &[u8]) {
        // A later chip may cover a part of this one.
        let files = files_of(&self.set, &self.roms);
        let later = self.set.chips.iter().zip(files).skip_while(|(it, _)| *it != chip).skip(1);
        _ = chip.load(new, &mut self.roms);
        for (other, (_, file)) in later.filter(|(other, _)| !other.is_timing_prom()) {
            _ = other.load(&file, &mut self.roms);
        }
        let origin = self.roms.origin.as_mut().filter(|it| self.set.is_called(&it.set));
        for (name, file) in origin.into_iter().flat_map(|it| &mut Arc::make_mut(it).files) {
            if *name == chip.name {
                *file = new.into();
            }
        }
    }
}

/// The chip that `patch` is for, among the first of `cuts` that has it, and what it is to hold.
fn patched_chip<'a>(
    patch: &Patch,
    cuts: &[&'a ChipSet],
) -> Result<(&'a ChipSet, &'a Chip, Vec<u8>), PatchProblem> {
    let chips_of =
        |&cut: &&'a ChipSet| cut.chips().into_iter().map(move |(chip, old)| (cut, chip, old));
    let mut chips = Vec::from_iter(cuts.iter().flat_map(chips_of));
    let set = cuts[0].name().to_owned();
    let path = shown(&patch.path);
    let name = patch.chip.as_deref().unwrap_or(names::stem(&path));
    // Blank chips have one checksum, so the name counts even where there is a checksum.
    chips.sort_by_key(|(_, chip, _)| likeness(chip, name).unwrap_or(u8::MAX));
    let named = chips.first().filter(|(_, chip, _)| likeness(chip, name).is_some());
    if let (Some(chip), None) = (&patch.chip, named) {
        return Err(PatchProblem::NoSuchChip { chip: printable(chip), set });
    }

    if patch.bytes.starts_with(bps::SIGNATURE) {
        let bps = Bps::parse(&patch.bytes)?;
        let has_crc =
            |old: &[u8], crc32| old.len() == bps.source_size && crc32fast::hash(old) == crc32;
        if let Some((_, chip, _)) = chips.iter().find(|it| has_crc(&it.2, bps.target_crc32))
            && named.is_none_or(|(_, named, _)| named.name == chip.name)
            && bps.source_crc32 != bps.target_crc32
        {
            return Err(PatchProblem::Applied(chip.name.clone()));
        }
        let is_meant = |chip: &Chip| patch.chip.is_none() || likeness(chip, name).is_some();
        let mut sources =
            chips.iter().filter(|it| has_crc(&it.2, bps.source_crc32) && is_meant(it.1));
        let Some((cut, chip, old)) = sources.next() else {
            return Err(PatchProblem::OtherChips { format: "a BPS", crc32: bps.source_crc32, set });
        };
        if likeness(chip, name).is_none() && sources.any(|(_, it, _)| !it.shares_socket(chip)) {
            return Err(PatchProblem::Unclear(chip.name.clone()));
        }
        return Ok((cut, chip, bps.apply(old)?));
    }

    let Some((cut, chip, old)) = named else {
        let example = cuts[0].set.chips.first().map(|chip| chip.name.clone()).unwrap_or_default();
        return Err(PatchProblem::Unnamed { set, example });
    };
    let new = ips::apply(&patch.bytes, old)?;
    match patch.crc32.filter(|&crc32| crc32 != crc32fast::hash(old)) {
        Some(_) if new == *old => Err(PatchProblem::Applied(chip.name.clone())),
        Some(crc32) => Err(PatchProblem::OtherChips { format: "an IPS", crc32, set }),
        None => Ok((cut, chip, new)),
    }
}

/// How plainly `name` is that of `chip`, if it may be. The least is the plainest.
fn likeness(chip: &Chip, name: &str) -> Option<u8> {
    let (own, name) = (chip.name.to_lowercase(), name.to_lowercase());
    let is_boundary = |rest: &str| !rest.ends_with(|it: char| it.is_ascii_alphanumeric());
    if names::is_chip_name(&name, &own) {
        Some(0)
    } else if name.strip_suffix(&own).is_some_and(is_boundary) {
        Some(1)
    } else {
        chip.label().filter(|label| sockets::mentions(&name, label)).map(|_| 2)
    }
}
