//! Fills one set's sockets with the chips that checksums identify.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::identifying::image::{Image, Piece, is_uniform};
use crate::known::set::{Chip, Set};
use crate::reading::dump::Dump;

/// The indexes of some of a survey's dumps.
pub(crate) type Indexes = BTreeSet<usize>;

/// What is in a socket.
#[derive(Clone)]
pub(crate) struct Filling {
    pub(crate) image: Image,
    pub(crate) evidence: Evidence,
    /// A different file that has as good a claim.
    pub(crate) rival: Option<usize>,
}

/// Why an image is thought to belong in a socket, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    /// Its checksums are the chip's.
    Good,
    /// Undoing one fault, or a vote among several reads, gives the chip's checksums.
    Repairable,
    /// It has the chip's name.
    Name,
    /// Its name has the socket's label, it lies in the chip's place, or nothing else is left.
    Likely,
}

/// What speaks against one of several good images for a socket, gravest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Drawbacks {
    is_borrowed: bool,
    is_treated: bool,
    has_other_name: bool,
    depth: usize,
}

/// One set, filled as well as a pool allows.
#[derive(Clone)]
pub(crate) struct Fitting<'a> {
    pub(crate) set: &'a Set,
    pub(crate) dumps: &'a [Dump],
    /// One for each of the set's chips.
    pub(crate) sockets: Vec<Option<Filling>>,
    /// The dumps that hold this set's good chips and nothing else.
    pub(crate) explained: Indexes,
    /// What is in no socket.
    pub(crate) leftovers: Vec<Piece>,
}

impl<'a> Fitting<'a> {
    /// Fills what sockets it can with good chips. Dumps in `taken` are never leftovers.
    pub(crate) fn by_checksum(
        set: &'a Set,
        dumps: &'a [Dump],
        images: &[Image],
        taken: &Indexes,
    ) -> Self {
        let is_own = |image: &&Image| set.chips.iter().any(|chip| chip.agrees(&image.hashes));
        let mut own: Vec<&Image> = images.iter().filter(is_own).collect();
        // A damaged chip's empty stretches must not be taken for a smaller chip that is blank.
        let largest = set.chips.iter().map(|chip| chip.size).max().unwrap_or(0);
        let unexplained = gaps_in_each(dumps, &own);
        own.retain(|image| {
            let is_small_blank = image.bytes.len() < largest && is_uniform(&image.bytes);
            !is_small_blank || unexplained[image.dump_index()].is_empty()
        });

        let mut fitting = Self {
            set,
            dumps,
            sockets: vec![None; set.chips.len()],
            explained: Indexes::new(),
            leftovers: Vec::new(),
        };
        fitting.sort_dumps(&own, taken);
        // Where two chips are alike, each should get the file that is named for it.
        fitting.seat(&own, |dump, chip| !dump.is_borrowed && dump.is_meant_for(chip));
        fitting.seat(&own, |_, _| true);
        fitting
    }

    /// Finds which dumps the set's images explain, and what they leave over.
    fn sort_dumps(&mut self, own: &[&Image], taken: &Indexes) {
        let all = gaps_in_each(self.dumps, own).into_iter().enumerate();
        for (index, gaps) in all.filter(|&(index, _)| !self.dumps[index].is_borrowed) {
            if gaps.is_empty() {
                self.explained.insert(index);
            } else if !taken.contains(&index) {
                self.leftovers.extend(gaps.into_iter().map(|range| Piece { dump: index, range }));
            }
        }
    }

    /// Gives each empty socket the plainest good image that no other socket has.
    fn seat(&mut self, images: &[&Image], allowed: impl Fn(&Dump, &Chip) -> bool) {
        let dumps = self.dumps;
        for (index, chip) in self.set.chips.iter().enumerate() {
            let is_free = |image: &&&Image| {
                chip.agrees(&image.hashes)
                    && allowed(image.first_dump(dumps), chip)
                    && !image.pieces.iter().any(|piece| self.is_seated(piece))
                    && !self.hides_damage(image, chip)
            };
            let rank = |image: &&&Image| Drawbacks {
                is_borrowed: image.first_dump(dumps).is_borrowed,
                is_treated: !image.is_plain(dumps),
                has_other_name: !image.first_dump(dumps).has_name_of(chip),
                depth: image.first_dump(dumps).depth(),
            };
            if self.sockets[index].is_none()
                && let Some(&image) = images.iter().filter(is_free).min_by_key(rank)
            {
                self.sockets[index] =
                    Some(Filling { image: image.clone(), evidence: Evidence::Good, rival: None });
            }
        }
    }

    /// The parent's chip, padding or a blank read must not pass for a chip that was read badly.
    fn hides_damage(&self, image: &Image, chip: &Chip) -> bool {
        let dump = image.first_dump(self.dumps);
        let is_blank = is_uniform(&image.bytes);
        let is_anothers = || {
            !dump.is_meant_for(chip) && self.empty_sockets().any(|other| dump.is_meant_for(other))
        };
        let has_bad_read =
            || self.leftovers.iter().any(|piece| self.dumps[piece.dump].is_meant_for(chip));
        if is_blank && image.is_plain(self.dumps) {
            is_anothers()
        } else {
            (is_blank || dump.is_borrowed) && has_bad_read()
        }
    }

    /// Whether any of `piece` is in a socket.
    pub(crate) fn is_seated(&self, piece: &Piece) -> bool {
        self.pieces().any(|seated| seated.overlaps(piece))
    }

    /// What is in the sockets.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.sockets.iter().flatten().flat_map(|filling| &filling.image.pieces)
    }

    /// Each chip, with what is in its socket.
    pub(crate) fn chips(&self) -> impl Iterator<Item = (&'a Chip, Option<&Filling>)> {
        self.set.chips.iter().zip(self.sockets.iter().map(Option::as_ref))
    }

    /// The chips whose sockets are filled.
    pub(crate) fn filled(&self) -> impl Iterator<Item = (&'a Chip, &Filling)> {
        self.chips().filter_map(|(chip, filling)| Some((chip, filling?)))
    }

    pub(crate) fn empty_sockets(&self) -> impl Iterator<Item = &'a Chip> {
        self.chips().filter(|(_, filling)| filling.is_none()).map(|(chip, _)| chip)
    }

    /// The chips that are needed and not there.
    pub(crate) fn missing(&self) -> impl Iterator<Item = &'a Chip> {
        self.empty_sockets().filter(|chip| !chip.is_optional())
    }

    /// The file that a socket was filled from.
    pub(crate) fn file(&self, filling: &Filling) -> &'a Dump {
        filling.image.first_dump(self.dumps)
    }

    /// How many sockets are filled on this evidence or better.
    pub(crate) fn count(&self, evidence: Evidence) -> usize {
        self.filled().filter(|(_, filling)| filling.evidence <= evidence).count()
    }

    /// Whether every chip is good, or only the timing PROM is absent.
    pub(crate) fn is_sound(&self) -> bool {
        self.missing().next().is_none() && self.count(Evidence::Good) == self.filled().count()
    }

    /// Graphics and PROMs are shared by many sets and much homebrew, so only the program tells.
    pub(crate) fn knows_program(&self) -> bool {
        let mut program = self.filled().filter(|(chip, _)| chip.is_program());
        program.any(|(_, filling)| filling.evidence <= Evidence::Repairable)
    }

    /// Whether the program is this set's, and not another game's that shares a chip or two.
    pub(crate) fn has_most_of_program(&self) -> bool {
        let program = self.filled().filter(|(chip, _)| chip.is_program());
        let sure = program.filter(|(_, filling)| filling.evidence <= Evidence::Name).count();
        let needed = self.set.program().count();
        sure == needed || self.knows_program() && 2 * sure >= needed
    }

    /// The source's own dumps from which anything was taken.
    pub(crate) fn used(&self) -> Indexes {
        let seated = self.pieces().map(|piece| piece.dump);
        let own = seated.filter(|&dump| !self.dumps[dump].is_borrowed);
        own.chain(self.explained.iter().copied()).collect()
    }
}

/// What `images` leave unexplained in each dump.
fn gaps_in_each(dumps: &[Dump], images: &[&Image]) -> Vec<Vec<Range<usize>>> {
    let mut covered = Vec::from_iter(images.iter().flat_map(|image| &image.pieces));
    covered.sort_by_key(|piece| (piece.dump, piece.range.start));
    let in_one = |(index, dump)| {
        let first = covered.partition_point(|piece| piece.dump < index);
        let pieces = covered[first..].iter().take_while(|piece| piece.dump == index);
        gaps(dump, pieces.map(|piece| &piece.range))
    };
    dumps.iter().enumerate().map(in_one).collect()
}

/// The stretches of a dump that `covered`, which is sorted, leaves out and that are not padding.
fn gaps<'r>(dump: &Dump, covered: impl Iterator<Item = &'r Range<usize>>) -> Vec<Range<usize>> {
    let mut gaps = Vec::new();
    let mut end = 0;
    for range in covered {
        gaps.push(end..range.start.max(end));
        end = end.max(range.end);
    }
    gaps.push(end..dump.bytes.len());
    if end > 0 {
        gaps.retain(|gap| !is_uniform(&dump.bytes[gap.clone()]));
    }
    gaps
}
