//! Chooses the sets that explain a source best.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use pacboard_files::shown;

use crate::catalog::{Board, Set};
use crate::fitting::{Evidence, Fitting, has_name};
use crate::images::{self, Image};
use crate::source::{Dump, Kind, stem};
use crate::{Catalog, Error, Source};

/// Where nothing else tells sets apart, these are the likeliest, and their layouts the usual ones.
const USUAL: [&str; 4] = ["pacman", "puckman", "mspacman", "mspacmab"];

/// A source that has been read and searched.
pub(crate) struct Survey<'a> {
    pub(crate) source: &'a Source,
    pub(crate) catalog: Cow<'a, Catalog>,
    pub(crate) dumps: Vec<Dump>,
    pub(crate) skipped: Vec<String>,
    images: Vec<Image>,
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
        for (path, text) in pool.manifests.iter().take(64) {
            catalog.to_mut().add_text(path, text)?;
        }
        catalog.choose(wanted)?;
        let images = images::find(&pool.dumps, &catalog);
        let mut survey =
            Self { source, catalog, dumps: pool.dumps, skipped: pool.skipped, images, wanted };
        survey.borrow_from_parent();
        Ok(survey)
    }

    fn borrow_from_parent(&mut self) {
        if self.source.kind == Kind::Files || self.images.is_empty() {
            return;
        }
        let best = self
            .best(self.candidates(), &BTreeSet::new())
            .filter(|best| best.empty_sockets().next().is_some());
        let parent = best.map(|best| &best.set.parent).filter(|parent| !parent.is_empty());
        match parent.and_then(|parent| self.source.sibling(parent)).map(|parent| parent.read()) {
            Some(Ok(pool)) => {
                self.dumps
                    .extend(pool.dumps.into_iter().map(|dump| Dump { borrowed: true, ..dump }));
                self.images = images::find(&self.dumps, &self.catalog);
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

    /// The sets that are recognised, best first. A merged archive has several.
    pub(crate) fn sets(&self) -> Vec<Fitting<'_>> {
        let mut found: Vec<Fitting> = Vec::new();
        let mut taken = BTreeSet::new();
        while let Some(best) = self.best(self.candidates(), &taken) {
            let fresh: BTreeSet<_> = best
                .used()
                .filter(|&dump| !taken.contains(&dump) && !self.dumps[dump].borrowed)
                .collect();
            let is_worth_listing = match found.is_empty() {
                true => self.wanted.is_some() || self.is_recognised(&best),
                // One spare chip beside a set does not make a second, broken set.
                false => {
                    self.is_recognised(&best) && fresh.len() >= if best.is_sound() { 1 } else { 2 }
                }
            };
            if !is_worth_listing {
                break;
            }
            taken.extend(fresh);
            found.push(best);
            if self.wanted.is_some() {
                break;
            }
        }
        found
    }

    /// The layout that the files' names fit best, for a program that is not known.
    pub(crate) fn layout(&self) -> Option<Fitting<'_>> {
        let mut sets = self.candidates();
        let named = |set: &Set| {
            set.chips
                .iter()
                .filter(|chip| chip.is_program())
                .all(|chip| self.dumps.iter().any(|dump| has_name(dump, chip)))
        };
        sets.retain(|set| {
            self.wanted.is_some()
                || USUAL.contains(&set.name.as_str())
                || set.board != Board::Other && named(set)
        });
        let fittings = sets.into_iter().map(|set| {
            let mut fitting =
                Fitting::by_checksum(set, &self.dumps, &self.images, &BTreeSet::new());
            fitting.fill_by_name();
            fitting
        });
        fittings.max_by_key(|fitting| {
            let used = fitting.used().collect::<BTreeSet<_>>().len();
            (used, self.closeness(fitting))
        })
    }

    /// Checksums show that the set is there, or the user's own manifest names its files.
    fn is_recognised(&self, fitting: &Fitting) -> bool {
        let enough = if fitting.set.custom { Evidence::Name } else { Evidence::Repairable };
        let own =
            |filling: &&crate::fitting::Filling| !filling.image.first_dump(&self.dumps).borrowed;
        fitting.sockets.iter().flatten().filter(own).any(|filling| filling.evidence <= enough)
    }

    /// The set that explains most of the dumps that are not `taken`.
    fn best<'s>(&'s self, mut sets: Vec<&'s Set>, taken: &BTreeSet<usize>) -> Option<Fitting<'s>> {
        let fresh = |image: &Image| {
            image
                .pieces
                .iter()
                .any(|piece| !taken.contains(&piece.0) && !self.dumps[piece.0].borrowed)
        };
        if self.wanted.is_none() && self.images.iter().any(fresh) {
            let images: Vec<_> = self.images.iter().filter(|image| fresh(image)).collect();
            sets.retain(|set| {
                set.chips.iter().any(|chip| {
                    images.iter().any(|image| {
                        chip.crc32 == Some(image.hashes.crc32) || chip.agrees(&image.hashes)
                    })
                })
            });
        } else if self.wanted.is_none() {
            // With no good chip to go on, trying to repair every chip of every set suits a file or two.
            let exhaustive = self.source.kind == Kind::Files && self.dumps.len() <= 2;
            sets.retain(|set| taken.is_empty() && (exhaustive || set.custom));
        }

        let mut fittings: Vec<_> = sets
            .into_iter()
            .map(|set| Fitting::by_checksum(set, &self.dumps, &self.images, taken))
            .collect();
        let reach = |fitting: &Fitting| {
            let explained = fitting.explained.difference(taken).count();
            (fitting.is_sound() && explained > 0, explained)
        };
        let furthest = fittings.iter().map(reach).max()?;
        fittings.retain(|fitting| reach(fitting) == furthest);
        for fitting in &mut fittings {
            fitting.fill_by_repair();
            fitting.fill_by_name();
            if fitting.count(Evidence::Repairable) * 2 >= fitting.set.chips.len() {
                fitting.fill_by_elimination(&self.catalog);
            }
        }
        fittings.into_iter().rev().max_by_key(|fitting| {
            let proved = fitting
                .sockets
                .iter()
                .flatten()
                .filter(|filling| filling.evidence <= Evidence::Repairable);
            let repaired =
                proved.clone().filter(|filling| filling.evidence == Evidence::Repairable).count();
            let bytes: usize = proved
                .filter(|filling| !filling.image.first_dump(&self.dumps).borrowed)
                .map(|filling| filling.image.bytes.len())
                .sum();
            (bytes, repaired, self.is_recognised(fitting), self.closeness(fitting))
        })
    }

    /// What tells apart sets that the checksums do not. Greater is closer.
    fn closeness(&self, fitting: &Fitting) -> impl Ord + use<> {
        let filled = || fitting.chips().filter_map(|(chip, filling)| Some((chip, &filling?.image)));
        let set = fitting.set;
        (
            Reverse(filled().filter(|(chip, image)| chip.size != image.bytes.len()).count()),
            filled().filter(|(chip, image)| has_name(image.first_dump(&self.dumps), chip)).count(),
            set.name.eq_ignore_ascii_case(stem(&self.path())),
            Reverse(filled().filter(|(_, image)| !image.is_plain(&self.dumps)).count()),
            set.custom,
            Reverse(fitting.empty_sockets().count()),
            Reverse(USUAL.iter().position(|&usual| usual == set.name).unwrap_or(USUAL.len())),
            set.board != Board::Other,
            set.parent.is_empty(),
        )
    }

    /// The error for a source in which nothing could be a chip.
    pub(crate) fn nothing_found(&self) -> Error {
        let advice = match self.skipped.first() {
            Some(reason) => format!("Left out: {reason}"),
            None => {
                "Name a folder or archive with files such as pacman.6e, or try builtin:testcard"
                    .into()
            }
        };
        Error::NoChips { path: self.path(), advice }
    }
}
