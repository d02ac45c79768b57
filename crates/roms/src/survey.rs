//! Chooses the sets that explain a source best.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use pacboard_files::shown;

use crate::catalog::{Board, Chip, Set};
use crate::fitting::{Evidence, Fitting};
use crate::images::{self, Image};
use crate::leftovers::Repairs;
use crate::pool::Dump;
use crate::source::Kind;
use crate::{Catalog, Error, Source};

/// Where nothing else tells sets apart, these are the likeliest, and their layouts the usual ones.
const USUAL: [&str; 4] = ["pacman", "puckman", "mspacman", "mspacmab"];
/// More than the family has, and few enough that a contrived source is still quick.
const SET_LIMIT: usize = 100;

/// A source that has been read and searched.
pub(crate) struct Survey<'a> {
    pub(crate) source: &'a Source,
    pub(crate) catalog: Cow<'a, Catalog>,
    pub(crate) dumps: Vec<Dump>,
    pub(crate) skipped: Vec<String>,
    /// The source's name, which is often its set's.
    pub(crate) name: String,
    images: Vec<Image>,
    /// The name of the parent set that lies beside the source, and the images of the two together.
    parent: Option<(String, Vec<Image>)>,
    wanted: Option<&'a str>,
}

impl<'a> Survey<'a> {
    /// Reads `source`, with its own manifest and, if it is a split set, its parent.
    pub(crate) fn new(
        source: &'a Source,
        catalog: &'a Catalog,
        wanted: Option<&'a str>,
    ) -> Result<Self, Error> {
        let pool = source.read()?;
        let mut catalog = Cow::Borrowed(catalog);
        for (path, text) in &pool.manifests {
            catalog.to_mut().add_text(path, text)?;
        }
        catalog.choose(wanted)?;
        let images = images::find(&pool.dumps, &catalog);
        let (dumps, skipped, name) = (pool.dumps, pool.skipped, source.name());
        let mut survey =
            Self { source, catalog, dumps, skipped, name, images, parent: None, wanted };
        survey.borrow_from_parent();
        Ok(survey)
    }

    fn borrow_from_parent(&mut self) {
        if self.source.kind == Kind::Files {
            return;
        }
        let best = self.best(&BTreeSet::new()).filter(|best| {
            let is_short = best.filled().count() > 0 && best.empty_sockets().next().is_some();
            is_short && !best.set.parent.is_empty()
        });
        let Some(name) = best.map(|best| best.set.parent.clone()) else { return };
        match self.source.sibling(&name).map(|parent| parent.read()) {
            Some(Ok(pool)) => {
                let borrowed = pool.dumps.into_iter().map(|dump| Dump { borrowed: true, ..dump });
                self.dumps.extend(borrowed);
                self.parent = Some((name, images::find(&self.dumps, &self.catalog)));
            }
            Some(Err(error)) => self.skipped.push(error.to_string()),
            None => {}
        }
    }

    pub(crate) fn path(&self) -> String {
        shown(&self.source.path)
    }

    fn candidates(&self) -> Vec<&Set> {
        self.catalog.choose(self.wanted).unwrap_or_default()
    }

    fn fit<'s>(&'s self, set: &'s Set, taken: &BTreeSet<usize>) -> Fitting<'s> {
        let parent = self.parent.as_ref().filter(|(name, _)| *name == set.parent);
        Fitting::by_checksum(
            set,
            &self.dumps,
            parent.map_or(&self.images, |parent| &parent.1),
            taken,
        )
    }

    /// The sets that are recognised, best first. A merged archive has several.
    pub(crate) fn sets(&self) -> Vec<Fitting<'_>> {
        let first = self.best(&BTreeSet::new());
        if self.wanted.is_some() {
            return Vec::from_iter(first);
        }
        let Some(first) = first.filter(is_recognised) else { return Vec::new() };
        let mut taken = first.used();
        let mut found = vec![first];
        while let Some(next) = self.best(&taken).filter(is_recognised) {
            // One spare chip beside a set does not make a second, broken set.
            let enough = if next.is_sound() { 1 } else { 2 };
            if next.used().difference(&taken).count() < enough || found.len() == SET_LIMIT {
                break;
            }
            taken.extend(next.used());
            found.push(next);
        }
        if found.len() > 1 || !self.is_named_for(found[0].set) {
            self.add_shadowed_sets(&mut found);
        }
        found
    }

    /// Adds the sets that are there file for file, although other sets have claimed every file.
    fn add_shadowed_sets<'s>(&'s self, found: &mut Vec<Fitting<'s>>) {
        let contents = |fitting: &Fitting| -> BTreeSet<[u8; 20]> {
            fitting.filled().map(|(_, filling)| filling.image.hashes.sha1).collect()
        };
        let has_file = |chip: &Chip| {
            let is_it = |image: &Image| chip.agrees(&image.hashes) && image.is_plain(&self.dumps);
            chip.is_optional() || self.images.iter().any(is_it)
        };
        for set in self.candidates().into_iter().filter(|set| set.chips.iter().all(has_file)) {
            let fitting = self.fit(set, &BTreeSet::new());
            let own = contents(&fitting);
            let is_new = found.iter().all(|other| !own.is_subset(&contents(other)));
            if is_new && fitting.is_sound() && found.len() < SET_LIMIT {
                found.push(fitting);
            }
        }
    }

    /// The one set to run: the known set whose program is there, or else the layout that the names fit.
    pub(crate) fn choose(&self) -> Result<Option<Fitting<'_>>, Error> {
        let mut sets = self.sets();
        sets.retain(|fitting| fitting.knows_program() && fitting.set.describes_a_board());
        let preferences: [&dyn Fn(&Fitting) -> bool; 4] = [
            &|fitting| self.is_named_for(fitting.set),
            &|fitting| fitting.set.board != Board::Other,
            &|fitting| fitting.missing().next().is_none(),
            &|fitting| fitting.is_sound(),
        ];
        for preferred in preferences {
            if sets.iter().any(preferred) {
                sets.retain(preferred);
            }
        }
        if sets.len() > 1 {
            let sets = sets.iter().map(|fitting| fitting.set.name.clone()).collect();
            return Err(Error::Ambiguous { path: self.path(), sets });
        }
        Ok(sets.pop().or_else(|| self.layout()))
    }

    /// The layout that the files' names fit best, for a program that is not known.
    fn layout(&self) -> Option<Fitting<'_>> {
        let mut sets = self.candidates();
        sets.retain(|set| set.describes_a_board());
        if self.wanted.is_none() || sets.is_empty() {
            let is_likely = |set: &&Set| {
                let mut program = set.chips.iter().filter(|chip| chip.is_program());
                set.board != Board::Other
                    && set.describes_a_board()
                    && (USUAL.contains(&&*set.name)
                        || program.all(|chip| self.has_file_named(chip)))
            };
            sets = self.catalog.sets.iter().filter(is_likely).collect();
        }
        let fittings = sets.into_iter().map(|set| {
            let mut fitting = self.fit(set, &BTreeSet::new());
            fitting.fill_by_name();
            fitting
        });
        let best = fittings.rev().max_by_key(|fitting| {
            let faults = (wrong_sizes(fitting), fitting.missing().count());
            (fitting.used().len(), Reverse(faults), self.closeness(fitting))
        });
        best.filter(|fitting| fitting.filled().count() > 0)
    }

    /// The set that explains most of the dumps that are not `taken`.
    fn best(&self, taken: &BTreeSet<usize>) -> Option<Fitting<'_>> {
        let reach = |set| {
            let fitting = self.fit(set, taken);
            let explained = fitting.explained.difference(taken).count();
            ((fitting.is_sound() && explained > 0, explained), set)
        };
        let reaches: Vec<_> = self.suspects(taken).into_iter().map(reach).collect();
        let furthest = reaches.iter().map(|(reach, _)| *reach).max()?;
        let mut leaders =
            Vec::from_iter(reaches.into_iter().filter(|(reach, _)| *reach == furthest));
        leaders.truncate(2 * SET_LIMIT);

        // One at a time, as each holds its own copy of the chips.
        let mut repairs = Repairs::default();
        let fittings = leaders.into_iter().rev().map(|(_, set)| {
            let mut fitting = self.fit(set, taken);
            fitting.fill_by_repair(&mut repairs);
            fitting.fill_by_position();
            fitting.fill_by_name();
            if fitting.count(Evidence::Repairable) * 2 >= set.chips.len() {
                fitting.fill_by_elimination(&self.catalog);
            }
            fitting
        });
        fittings.max_by_key(|fitting| {
            let own = fitting.filled().filter(|(_, filling)| !fitting.file(filling).borrowed);
            let sure = own.filter(|(_, filling)| filling.evidence <= Evidence::Name);
            let bytes: usize = sure.map(|(_, filling)| filling.image.bytes.len()).sum();
            let repaired = fitting.count(Evidence::Repairable) - fitting.count(Evidence::Good);
            (is_recognised(fitting), repaired, fitting.used().len(), bytes, self.closeness(fitting))
        })
    }

    /// The sets that are worth fitting to the dumps that are not `taken`.
    fn suspects(&self, taken: &BTreeSet<usize>) -> Vec<&Set> {
        let mut sets = self.candidates();
        let is_fresh = |image: &&Image| image.pieces.iter().any(|piece| !taken.contains(&piece.0));
        let fresh: Vec<_> = self.images.iter().filter(is_fresh).collect();
        if self.wanted.is_some() {
            return sets;
        } else if !fresh.is_empty() {
            let is_there = |chip: &Chip| fresh.iter().any(|image| chip.agrees(&image.hashes));
            sets.retain(|set| set.chips.iter().any(is_there));
        } else if taken.is_empty() {
            // With no good chip to go on, trying to repair every chip of every set suits a file or two.
            let tries_all = self.source.kind == Kind::Files && self.dumps.len() <= 2;
            let is_named = |set: &Set| {
                let program = || set.chips.iter().filter(|chip| chip.is_program());
                program().filter(|chip| self.has_file_named(chip)).count() * 2 >= program().count()
            };
            sets.retain(|set| tries_all || set.custom || self.is_named_for(set) || is_named(set));
        } else {
            sets.clear();
        }
        sets
    }

    fn has_file_named(&self, chip: &Chip) -> bool {
        self.dumps.iter().any(|dump| !dump.borrowed && dump.has_name_of(chip))
    }

    fn is_named_for(&self, set: &Set) -> bool {
        set.name.eq_ignore_ascii_case(&self.name)
    }

    /// What tells apart sets that the checksums do not. Greater is closer.
    fn closeness(&self, fitting: &Fitting) -> impl Ord + use<> {
        let set = fitting.set;
        let named = fitting.filled().filter(|(chip, filling)| {
            !fitting.file(filling).borrowed && fitting.file(filling).has_name_of(chip)
        });
        let treated = fitting.filled().filter(|(_, filling)| !filling.image.is_plain(&self.dumps));
        (
            Reverse(wrong_sizes(fitting)),
            self.is_named_for(set),
            named.count(),
            Reverse(treated.count()),
            set.custom,
            Reverse(fitting.empty_sockets().count()),
            Reverse(USUAL.iter().position(|&usual| usual == set.name).unwrap_or(USUAL.len())),
            set.board != Board::Other,
            set.parent.is_empty(),
        )
    }

    /// The source's own dumps that are not among those `used`.
    pub(crate) fn spare(&self, used: &BTreeSet<usize>) -> Vec<&Dump> {
        let is_spare = |(index, dump): &(usize, &Dump)| !dump.borrowed && !used.contains(index);
        self.dumps.iter().enumerate().filter(is_spare).map(|(_, dump)| dump).collect()
    }

    /// The error for a source in which nothing could be a chip.
    pub(crate) fn nothing_found(&self) -> Error {
        let advice = match (self.skipped.first(), self.dumps.first()) {
            (Some(reason), _) => format!("Left out: {reason}"),
            (None, Some(dump)) => format!(
                "No checksum is known, and no name gives a socket. If {} is a chip, name it after its socket, as in game.6e",
                dump.name
            ),
            (None, None) => {
                "Name a folder or archive with files such as pacman.6e, or try builtin:testcard"
                    .into()
            }
        };
        Error::NoChips { path: self.path(), advice }
    }
}

/// Checksums show that the set is there, or the user's own manifest names its files.
fn is_recognised(fitting: &Fitting) -> bool {
    let enough = if fitting.set.custom { Evidence::Name } else { Evidence::Repairable };
    fitting
        .filled()
        .any(|(_, filling)| filling.evidence <= enough && !fitting.file(filling).borrowed)
}

fn wrong_sizes(fitting: &Fitting) -> usize {
    fitting.filled().filter(|(chip, filling)| chip.size != filling.image.bytes.len()).count()
}
