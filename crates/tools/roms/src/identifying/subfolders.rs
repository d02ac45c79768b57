//! Tells apart the dumps of several boards that lie in one source, a folder to each.

use std::collections::{BTreeMap, BTreeSet};

use crate::identifying::image::{Image, is_uniform};
use crate::known::{board, sockets};
use crate::reading::dump::Dump;
use crate::{Catalog, names};

/// A folder with chips for fewer sockets is a part of a board, or a few more reads.
const LEAST_SOCKETS: usize = 5;

/// A folder's files, with those of the folders in it that are not boards themselves.
#[derive(Default)]
struct Folder<'a> {
    dumps: Vec<usize>,
    /// The region and offset of each socket that the files are for.
    sockets: BTreeSet<(&'a str, usize)>,
    /// The CRCs of the known chips that are whole files in the folder itself.
    chips: Vec<u32>,
}

impl Folder<'_> {
    fn is_board(&self) -> bool {
        let sockets = &self.sockets;
        let program = sockets.iter().filter(|(region, _)| *region == board::PROGRAM).count();
        sockets.len() >= LEAST_SOCKETS && (1..sockets.len()).contains(&program)
    }
}

/// The path of each folder that must be checked alone, and the indexes of its dumps.
pub(crate) fn find(
    dumps: &[Dump],
    images: &[Image],
    catalog: &Catalog,
) -> Vec<(String, Vec<usize>)> {
    if dumps.iter().all(|dump| dump.folder() == dumps[0].folder()) {
        return Vec::new();
    }
    let mut folders = folders(dumps, images, catalog);
    let family = family_folders(&folders, catalog);

    let mut boards = Vec::new();
    // A folder's path sorts after its parent's.
    while let Some((path, folder)) = folders.pop_last() {
        if folder.is_board() {
            boards.push((path, folder.dumps));
        } else if !path.is_empty() {
            let parent = folders.entry(without_last_part(path)).or_default();
            parent.dumps.extend(folder.dumps);
            parent.sockets.extend(folder.sockets);
        }
    }
    if boards.len() < 2 {
        return Vec::new();
    }
    boards.retain(|(path, _)| !family.contains(path));
    boards.into_iter().rev().map(|(path, dumps)| (path.into(), dumps)).collect()
}

/// The folders of a merged or split collection, which share their chips. A clone's folder has the
/// clone's name, and none of the chips that are in its parent's.
fn family_folders<'a>(folders: &BTreeMap<&'a str, Folder>, catalog: &Catalog) -> Vec<&'a str> {
    let mut family = Vec::new();
    for (&path, folder) in folders {
        let Some(set) = catalog.sets().find(|set| set.is_called(names::file_name(path))) else {
            continue;
        };
        let outer = without_last_part(path);
        let beside = format!("{}{}", &path[..path.len() - set.name.len()], set.parent);
        let parent = folders.get_key_value(&*beside).or_else(|| folders.get_key_value(outer));
        if let Some((&parent_path, parent)) = parent
            && !set.parent.is_empty()
            && !folder.chips.iter().any(|chip| parent.chips.contains(chip))
        {
            family.extend([path, parent_path]);
        }
    }
    family
}

fn folders<'a>(
    dumps: &'a [Dump],
    images: &[Image],
    catalog: &'a Catalog,
) -> BTreeMap<&'a str, Folder<'a>> {
    let mut folders = BTreeMap::<_, Folder>::new();
    for (index, dump) in dumps.iter().enumerate() {
        let folder = folders.entry(without_last_part(&dump.path)).or_default();
        folder.dumps.push(index);
        folder.sockets.extend(sockets::place_of(&dump.name, &[]).map(|it| (it.region, it.offset)));
    }
    for image in images.iter().filter(|image| !is_uniform(&image.bytes)) {
        let folder = folders.entry(without_last_part(&image.first_dump(dumps).path)).or_default();
        folder.chips.extend(image.is_plain(dumps).then_some(image.hashes.crc32));
        let owner = catalog.owners(image.hashes).next();
        folder.sockets.extend(owner.map(|(_, chip)| (chip.region.as_str(), chip.offset)));
    }
    folders
}

fn without_last_part(path: &str) -> &str {
    let folder = &path[..path.len() - names::file_name(path).len()];
    folder.strip_suffix(['/', '\\']).unwrap_or(folder)
}
