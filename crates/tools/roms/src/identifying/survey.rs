//! Chooses the sets that explain a source best.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::PathBuf;

use pacboard_files::shown;

use crate::identifying::fitting::{Evidence, Fitting, Indexes};
use crate::identifying::image::{Image, Piece};
use crate::identifying::leftovers::{LONE_FILES, Repairs};
use crate::identifying::reads::{LEAST_VOTERS, list, resembles};
use crate::identifying::{search, subfolders};
use crate::known::catalog::Shelf;
use crate::known::set::{Chip, Set};
use crate::reading::dump::Dump;
use crate::reading::pool::Skipped;
use crate::reading::source::Form;
use crate::{Catalog, Clue, Error, Source, names};

/// Where nothing else tells sets apart, these are the likeliest, and their layouts the usual ones.
const USUAL: [&str; 4] = ["pacman", "puckman", "mspacman", "mspacmab"];
/// More than the family has, and few enough that a contrived source is still quick.
const SET_LIMIT: usize = 200;
/// How many of the files that are no chips an error names.
const STRAYS_SHOWN: usize = 4;

/// A source, or one board's folder in it, that has been read and searched.
pub(crate) struct Survey<'a> {
    pub(crate) source: &'a Source,
    /// With the sets of the source's own manifests.
    pub(crate) catalog: Catalog,
    /// Where those manifests are.
    pub(crate) manifests: Vec<PathBuf>,
    pub(crate) dumps: Vec<Dump>,
    pub(crate) skipped: Vec<Skipped>,
    strays: Vec<String>,
    pub(crate) path: String,
    /// The last part of the path, which is often the set's name.
    pub(crate) name: String,
    /// The known chips in the source's own dumps.
    pub(crate) images: Vec<Image>,
    parent: Option<Parent>,
    repairs: RefCell<Repairs>,
    wanted: Option<&'a str>,
}

/// The parent set that lies beside a split set.
struct Parent {
    name: String,
    /// The known chips in the two together.
    images: Vec<Image>,
}

/// What tells apart sets that the checksums do not, weightiest first. Greater is closer.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Closeness {
    wrong_sizes: Reverse<usize>,
    source_has_its_name: bool,
    files_with_its_names: usize,
    treated_files: Reverse<usize>,
    is_users_own: bool,
    empty_sockets: Reverse<usize>,
    place_among_usual: Reverse<usize>,
    can_run: bool,
    has_usual_board: bool,
    is_parent: bool,
}

/// How well a set explains a source, weightiest first. Greater is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    is_recognised: bool,
    repaired_chips: usize,
    used_files: usize,
    sure_bytes: usize,
    closeness: Closeness,
}

impl<'a> Survey<'a> {
    /// Reads `source`, with its own manifest and, if it is a split set, its parent.
    pub(crate) fn new(
        source: &'a Source,
        catalog: &Catalog,
        wanted: Option<&'a str>,
    ) -> Result<Self, Error> {
        Ok(Self::alone(source, catalog, wanted)?.with_parent())
    }

    /// Like [`new`](Self::new), with a survey for each board that has a folder of its own. What
    /// is in none of those comes first.
    pub(crate) fn of_each_board(
        source: &'a Source,
        catalog: &Catalog,
        wanted: Option<&'a str>,
    ) -> Result<(Self, Vec<Self>), Error> {
        let mut rest = Self::alone(source, catalog, wanted)?;
        let folders = subfolders::find(&rest.dumps, &rest.images, &rest.catalog);
        if folders.is_empty() {
            return Ok((rest.with_parent(), Vec::new()));
        }
        let mut dumps = Vec::from_iter(rest.dumps.drain(..).map(Some));
        let board = |(path, indexes): (String, Vec<usize>)| {
            let dumps = Vec::from_iter(indexes.into_iter().filter_map(|index| dumps[index].take()));
            Self {
                source,
                catalog: rest.catalog.clone(),
                manifests: rest.manifests.clone(),
                images: search::find(&dumps, &rest.catalog),
                dumps,
                skipped: Vec::new(),
                strays: Vec::new(),
                name: names::stem(&path).into(),
                path,
                parent: None,
                repairs: RefCell::default(),
                wanted,
            }
        };
        let boards = folders.into_iter().map(board).collect();
        rest.dumps = dumps.into_iter().flatten().collect();
        rest.images = search::find(&rest.dumps, &rest.catalog);
        Ok((rest.with_parent(), boards))
    }

    fn alone(
        source: &'a Source,
        catalog: &Catalog,
        wanted: Option<&'a str>,
    ) -> Result<Self, Error> {
        let pool = source.read()?;
        let beside = source.manifest_beside();
        let mut catalog = source.with_manifest_beside(catalog)?;
        let mut manifests = Vec::from_iter(beside.map(PathBuf::from));
        for manifest in pool.manifests {
            if beside.is_none_or(|beside| !shown(beside).eq_ignore_ascii_case(&manifest.path)) {
                catalog.add(Shelf::parse(&manifest.path, &manifest.text)?);
                manifests.push(manifest.file);
            }
        }
        catalog.choose(wanted)?;
        Ok(Self {
            source,
            images: search::find(&pool.dumps, &catalog),
            catalog,
            manifests,
            dumps: pool.dumps,
            skipped: pool.skipped,
            strays: pool.strays,
            path: shown(&source.path),
            name: source.name(),
            parent: None,
            repairs: RefCell::default(),
            wanted,
        })
    }

    fn with_parent(mut self) -> Self {
        let Some(name) = self.needed_parent() else { return self };
        match self.source.sibling(&name).map(|parent| parent.read()) {
            Some(Ok(pool)) => {
                let borrowed =
                    pool.dumps.into_iter().map(|dump| Dump { is_borrowed: true, ..dump });
                self.dumps.extend(borrowed);
                self.parent =
                    Some(Parent { name, images: search::find(&self.dumps, &self.catalog) });
            }
            Some(Err(error)) => {
                self.skipped.push(Skipped { reason: error.to_string(), may_hold_chips: false });
            }
            None => {}
        }
        self
    }

    /// The name of the parent, if the source is a clone that lacks some chips.
    fn needed_parent(&self) -> Option<String> {
        if self.source.form == Form::Files {
            return None;
        }
        let best = self.best(&Indexes::new())?;
        let is_short = best.filled().count() > 0 && best.empty_sockets().next().is_some();
        (is_short && !best.set.parent.is_empty()).then(|| best.set.parent.clone())
    }

    fn candidates(&self) -> Vec<&Set> {
        self.catalog.choose(self.wanted).unwrap_or_default()
    }

    fn fit<'s>(&'s self, set: &'s Set, taken: &Indexes) -> Fitting<'s> {
        let parent = self.parent.as_ref().filter(|parent| parent.name == set.parent);
        let images = parent.map_or(&self.images, |parent| &parent.images);
        Fitting::by_checksum(set, &self.dumps, images, taken)
    }

    /// The sets that are recognised, best first. A merged archive has several.
    pub(crate) fn sets(&self) -> Vec<Fitting<'_>> {
        let first = self.best(&Indexes::new());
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
        let contents = |fitting: &Fitting| {
            BTreeSet::from_iter(fitting.filled().map(|(_, filling)| filling.image.hashes.sha1))
        };
        let has_file = |chip: &Chip| {
            let is_it = |image: &Image| chip.agrees(&image.hashes) && image.is_plain(&self.dumps);
            chip.is_optional() || self.images.iter().any(is_it)
        };
        for set in self.candidates().into_iter().filter(|set| set.chips.iter().all(has_file)) {
            let fitting = self.fit(set, &Indexes::new());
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
            &|fitting| fitting.set.board.can_run(),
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
            return Err(Error::Ambiguous { path: self.path.clone(), sets });
        }
        Ok(sets.pop().or_else(|| self.layout()))
    }

    /// The layout that the files' names fit best, for a program that is not known.
    fn layout(&self) -> Option<Fitting<'_>> {
        let mut sets = if self.wanted.is_some() { self.candidates() } else { Vec::new() };
        sets.retain(|set| set.describes_a_board());
        if sets.is_empty() {
            let is_likely = |set: &&Set| {
                set.board.can_run()
                    && (USUAL.contains(&&*set.name)
                        || set.program().all(|chip| self.has_file_named(chip)))
                    && set.describes_a_board()
            };
            sets = self.catalog.sets().filter(is_likely).collect();
        }
        let fittings = sets.into_iter().map(|set| {
            let mut fitting = self.fit(set, &Indexes::new());
            fitting.fill_by_name();
            fitting
        });
        let best = fittings.rev().max_by_key(|fitting| {
            let faults = (wrong_sizes(fitting), fitting.missing().count());
            // Jump Shot's files are called 6e, 6f and so on, and so are those of much homebrew.
            let is_plausible = fitting.set.is_usual() || self.is_named_for(fitting.set);
            (fitting.used().len(), Reverse(faults), is_plausible, self.closeness(fitting))
        });
        best.filter(|fitting| fitting.filled().count() > 0)
    }

    /// The set that explains most of the dumps that are not `taken`.
    fn best(&self, taken: &Indexes) -> Option<Fitting<'_>> {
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
        let mut repairs = self.repairs.borrow_mut();
        let fittings = leaders.into_iter().rev().map(|(_, set)| {
            let mut fitting = self.fit(set, taken);
            fitting.fill_by_vote(&mut repairs);
            fitting.fill_by_repair(&mut repairs);
            fitting.fill_by_position();
            fitting.fill_by_name();
            if fitting.count(Evidence::Repairable) * 2 >= set.chips.len() {
                fitting.fill_by_elimination(&self.catalog);
            }
            fitting
        });
        fittings.max_by_key(|fitting| self.merit(fitting))
    }

    fn merit(&self, fitting: &Fitting) -> Merit {
        let own = fitting.filled().filter(|(_, filling)| !fitting.file(filling).is_borrowed);
        let sure = own.filter(|(_, filling)| filling.evidence <= Evidence::Name);
        Merit {
            is_recognised: is_recognised(fitting),
            repaired_chips: fitting.count(Evidence::Repairable) - fitting.count(Evidence::Good),
            used_files: fitting.used().len(),
            sure_bytes: sure.map(|(_, filling)| filling.image.bytes.len()).sum(),
            closeness: self.closeness(fitting),
        }
    }

    /// The sets that are worth fitting to the dumps that are not `taken`.
    fn suspects(&self, taken: &Indexes) -> Vec<&Set> {
        let mut sets = self.candidates();
        let is_fresh =
            |image: &&Image| image.pieces.iter().any(|piece| !taken.contains(&piece.dump));
        let fresh: Vec<_> = self.images.iter().filter(is_fresh).collect();
        if self.wanted.is_some() {
            return sets;
        } else if !fresh.is_empty() {
            let is_there = |chip: &Chip| fresh.iter().any(|image| chip.agrees(&image.hashes));
            sets.retain(|set| set.chips.iter().any(is_there));
        } else if taken.is_empty() {
            // With no good chip to go on, a file or two may be any chip of their size, damaged.
            let is_lone = self.source.form == Form::Files && self.dumps.len() <= LONE_FILES;
            let sizes = if is_lone { self.chip_sizes_that_fit() } else { BTreeSet::new() };
            let may_be_repaired = |set: &Set| set.chips.iter().any(|it| sizes.contains(&it.size));
            let tries_all = self.has_reads_of_one_chip();
            let is_named = |set: &Set| {
                let named = set.program().filter(|chip| self.has_file_named(chip));
                named.count() * 2 >= set.program().count()
            };
            sets.retain(|set| {
                tries_all
                    || may_be_repaired(set)
                    || !set.is_built_in
                    || self.is_named_for(set)
                    || is_named(set)
            });
        } else {
            sets.clear();
        }
        sets
    }

    /// The sizes of known chips that a file could be trimmed to or be half of.
    fn chip_sizes_that_fit(&self) -> BTreeSet<usize> {
        let mut sizes = self.catalog.sizes();
        sizes.retain(|&size| {
            let mut files = (0..self.dumps.len()).map(|dump| Piece::whole(&self.dumps, dump));
            files.any(|file| file.len() * 2 == size || file.trimmed(&self.dumps, size).is_some())
        });
        sizes
    }

    fn has_reads_of_one_chip(&self) -> bool {
        self.dumps.len() >= LEAST_VOTERS
            && self.dumps.iter().all(|dump| resembles(&self.dumps[0].bytes, &dump.bytes))
    }

    fn has_file_named(&self, chip: &Chip) -> bool {
        self.dumps.iter().any(|dump| !dump.is_borrowed && dump.has_name_of(chip))
    }

    pub(crate) fn is_named_for_a_set(&self) -> bool {
        self.candidates().into_iter().any(|set| self.is_named_for(set))
    }

    /// The files and archives that were read, apart from manifests.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(self.dumps.iter().map(|dump| dump.file.clone()));
        files.dedup();
        files
    }

    fn is_named_for(&self, set: &Set) -> bool {
        set.is_called(&self.name)
    }

    fn closeness(&self, fitting: &Fitting) -> Closeness {
        let set = fitting.set;
        let named = fitting.filled().filter(|(chip, filling)| {
            !fitting.file(filling).is_borrowed && fitting.file(filling).has_name_of(chip)
        });
        let treated = fitting.filled().filter(|(_, filling)| !filling.image.is_plain(&self.dumps));
        let place_among_usual = USUAL.iter().position(|&usual| usual == set.name);
        Closeness {
            wrong_sizes: Reverse(wrong_sizes(fitting)),
            source_has_its_name: self.is_named_for(set),
            files_with_its_names: named.count(),
            treated_files: Reverse(treated.count()),
            is_users_own: !set.is_built_in,
            empty_sockets: Reverse(fitting.empty_sockets().count()),
            place_among_usual: Reverse(place_among_usual.unwrap_or(USUAL.len())),
            can_run: set.board.can_run(),
            has_usual_board: set.is_usual(),
            is_parent: set.parent.is_empty(),
        }
    }

    /// The source's own dumps that are not among those `used`.
    pub(crate) fn spare(&self, used: &Indexes) -> impl Iterator<Item = &Dump> {
        let is_spare = |(index, dump): &(usize, &Dump)| !dump.is_borrowed && !used.contains(index);
        self.dumps.iter().enumerate().filter(is_spare).map(|(_, dump)| dump)
    }

    /// The error for a source in which nothing could be a chip.
    pub(crate) fn nothing_found(&self) -> Error {
        let clue = match (self.skipped.first(), self.dumps.first()) {
            (Some(skipped), _) => Clue::LeftOut(skipped.reason.clone()),
            (None, Some(dump)) => Clue::Unnamed(dump.name.clone()),
            (None, None) if self.strays.is_empty() => Clue::NoFiles,
            (None, None) => Clue::Strays(list(self.strays.iter().take(STRAYS_SHOWN).cloned())),
        };
        Error::NoChips { path: self.path.clone(), clue }
    }
}

/// Checksums show that the set is there, or the user's own manifest names its files.
fn is_recognised(fitting: &Fitting) -> bool {
    let enough = if fitting.set.is_built_in { Evidence::Repairable } else { Evidence::Name };
    fitting
        .filled()
        .any(|(_, filling)| filling.evidence <= enough && !fitting.file(filling).is_borrowed)
}

fn wrong_sizes(fitting: &Fitting) -> usize {
    fitting.filled().filter(|(chip, filling)| chip.size != filling.image.bytes.len()).count()
}
