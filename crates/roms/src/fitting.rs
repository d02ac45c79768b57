//! Fills one set's sockets from a pool: by checksum first, and then with what is left.

use std::collections::BTreeSet;

use crate::catalog::{Chip, Set};
use crate::diagnosis::repair;
use crate::images::{Image, Piece, trim};
use crate::source::{Dump, file_name, stem};
use crate::{Catalog, Hashes, sockets};

/// Proofs are tried on no more leftovers than this, as each costs a search.
const REPAIR_LIMIT: usize = 24;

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
    /// Undoing one fault gives the chip's checksums.
    Repairable,
    /// It has the chip's name.
    Name,
    /// Its name has the socket's label, it is that socket's chip in another set, or nothing else is left.
    Likely,
}

/// One set, filled as well as a pool allows.
#[derive(Clone)]
pub(crate) struct Fitting<'a> {
    pub(crate) set: &'a Set,
    dumps: &'a [Dump],
    /// One for each of the set's chips.
    pub(crate) sockets: Vec<Option<Filling>>,
    /// The dumps that hold this set's good chips and nothing else.
    pub(crate) explained: BTreeSet<usize>,
    /// What is in no socket.
    pub(crate) leftovers: Vec<Piece>,
}

impl<'a> Fitting<'a> {
    /// Fills what sockets it can with good chips. Dumps in `taken` are never leftovers.
    pub(crate) fn by_checksum(
        set: &'a Set,
        dumps: &'a [Dump],
        images: &[Image],
        taken: &BTreeSet<usize>,
    ) -> Self {
        let own: Vec<&Image> = images
            .iter()
            .filter(|image| set.chips.iter().any(|chip| chip.agrees(&image.hashes)))
            .collect();
        let mut covered: Vec<&Piece> = own.iter().flat_map(|image| &image.pieces).collect();
        covered.sort_by_key(|(dump, range)| (*dump, range.start));

        let (mut explained, mut leftovers) = (BTreeSet::new(), Vec::new());
        for (index, dump) in dumps.iter().enumerate().filter(|(_, dump)| !dump.borrowed) {
            let first = covered.partition_point(|piece| piece.0 < index);
            let ranges =
                covered[first..].iter().take_while(|piece| piece.0 == index).map(|piece| &piece.1);
            let gaps = gaps(dump, ranges);
            if gaps.is_empty() {
                explained.insert(index);
            } else if !taken.contains(&index) {
                leftovers.extend(gaps.into_iter().map(|gap| (index, gap)));
            }
        }

        let fill = |chip: &Chip| {
            let rank = |image: &&&Image| {
                let dump = image.first_dump(dumps);
                (dump.borrowed, !image.is_plain(dumps), !has_name(dump, chip))
            };
            let image = own.iter().filter(|image| chip.agrees(&image.hashes)).min_by_key(rank)?;
            // Where two chips are alike, a good copy of one must not hide damage to the other.
            let source = image.first_dump(dumps);
            let is_a_twins =
                !has_name(source, chip) && set.chips.iter().any(|other| has_name(source, other));
            let hides_damage =
                is_a_twins && leftovers.iter().any(|piece| has_name(&dumps[piece.0], chip));
            (!hides_damage).then(|| Filling {
                image: (*image).clone(),
                evidence: Evidence::Good,
                rival: None,
            })
        };
        Self { set, dumps, sockets: set.chips.iter().map(fill).collect(), explained, leftovers }
    }

    /// Fills empty sockets with leftovers that one repair would make good.
    pub(crate) fn fill_by_repair(&mut self) {
        if self.leftovers.len() > REPAIR_LIMIT {
            return;
        }
        self.fill(Evidence::Repairable, |this, chip| {
            let wholes = this
                .leftovers
                .iter()
                .filter_map(|piece| trim(this.dumps, piece, chip.size))
                .map(|piece| vec![piece]);
            let halves: Vec<_> = this
                .leftovers
                .iter()
                .filter(|piece| piece.1.len() * 2 == chip.size)
                .take(4)
                .collect();
            let pairs = halves.iter().flat_map(|&a| {
                halves.iter().filter(move |&&b| a != b).map(move |&b| vec![a.clone(), b.clone()])
            });
            wholes
                .chain(pairs)
                .find(|pieces| repair(&this.bytes(pieces), chip).is_some())
                .into_iter()
                .collect()
        });
    }

    /// Fills empty sockets with leftovers that are named for them.
    pub(crate) fn fill_by_name(&mut self) {
        self.fill(Evidence::Name, |this, chip| this.named(chip, |dump| has_name(dump, chip)));
        self.fill(Evidence::Likely, |this, chip| {
            let Some(label) = sockets::label_of(chip) else { return Vec::new() };
            this.named(chip, |dump| sockets::mentions(file_name(&dump.path), label))
        });
    }

    /// Fills empty sockets of a set that is known to be there with the only leftovers that could fit.
    pub(crate) fn fill_by_elimination(&mut self, catalog: &Catalog) {
        self.fill(Evidence::Likely, |this, chip| {
            let in_this_socket = |pieces: &Vec<Piece>| {
                let mut owners = catalog.owners(Hashes::of(&this.bytes(pieces)));
                owners
                    .any(|(_, other)| (&other.region, other.offset) == (&chip.region, chip.offset))
            };
            this.of_size(chip.size).take(REPAIR_LIMIT).find(in_this_socket).into_iter().collect()
        });
        self.fill(Evidence::Likely, |this, chip| {
            let empty: Vec<_> = this
                .empty_sockets()
                .filter(|other| !other.is_optional() || chip.is_optional())
                .collect();
            let fitting: Vec<_> = this.of_size(chip.size).collect();
            match (&empty[..], &this.leftovers[..]) {
                _ if fitting.len() == 1
                    && empty.iter().filter(|other| other.size == chip.size).count() == 1 =>
                {
                    fitting
                }
                ([_], [a, b]) if a.1.len() * 2 == chip.size && b.1.len() == a.1.len() => {
                    vec![vec![a.clone(), b.clone()]]
                }
                ([_], [only]) if !chip.is_optional() && only.1.len() < chip.size => {
                    vec![vec![only.clone()]]
                }
                _ => Vec::new(),
            }
        });
    }

    /// Offers each empty socket to `candidates`, which lists the ways to fill it, best first.
    fn fill(&mut self, evidence: Evidence, candidates: impl Fn(&Self, &Chip) -> Vec<Vec<Piece>>) {
        for (index, chip) in self.set.chips.iter().enumerate() {
            if self.sockets[index].is_some() {
                continue;
            }
            let candidates = candidates(self, chip);
            let Some(best) = candidates.first() else { continue };
            let image = Image::new(self.dumps, best);
            let rival = candidates
                .iter()
                .find(|other| self.bytes(other) != image.bytes)
                .map(|other| other[0].0);
            self.leftovers.retain(|left| {
                !best.iter().any(|used| {
                    used.0 == left.0 && left.1.start <= used.1.start && used.1.end <= left.1.end
                })
            });
            let evidence = if chip.agrees(&image.hashes) { Evidence::Good } else { evidence };
            self.sockets[index] = Some(Filling { image, evidence, rival });
        }
    }

    /// The least deeply nested leftovers whose names pass `test`, trimmed or joined to `chip`'s size.
    fn named(&self, chip: &Chip, test: impl Fn(&Dump) -> bool) -> Vec<Vec<Piece>> {
        let folder = |piece: &Piece| {
            self.dumps[piece.0].path.rsplit_once('/').map_or("", |(folder, _)| folder)
        };
        let depth = |piece: &Piece| folder(piece).matches('/').count();
        let named: Vec<_> =
            self.leftovers.iter().filter(|piece| test(&self.dumps[piece.0])).collect();
        let least = named.iter().map(|piece| depth(piece)).min();
        let shape = |piece: &Piece| {
            let is_upper = |other: &&Piece| {
                let name = file_name(&self.dumps[other.0].path);
                folder(other) == folder(piece)
                    && sockets::upper_half_of(chip)
                        .is_some_and(|label| sockets::mentions(name, label))
            };
            let halves = self.leftovers.iter().find(is_upper).and_then(|upper| {
                [piece, upper]
                    .map(|half| trim(self.dumps, half, chip.size / 2))
                    .into_iter()
                    .collect()
            });
            halves.unwrap_or_else(|| {
                vec![trim(self.dumps, piece, chip.size).unwrap_or(piece.clone())]
            })
        };
        named.into_iter().filter(|piece| Some(depth(piece)) == least).take(8).map(shape).collect()
    }

    fn of_size(&self, size: usize) -> impl Iterator<Item = Vec<Piece>> {
        // A blank file can be trimmed to any size, so it fits only the size that it has.
        let is_blank = |piece: &Piece| {
            self.dumps[piece.0].bytes[piece.1.clone()].iter().all(|&byte| byte == 0xFF)
        };
        let shapely =
            self.leftovers.iter().filter(move |piece| piece.1.len() == size || !is_blank(piece));
        shapely.filter_map(move |piece| trim(self.dumps, piece, size)).map(|piece| vec![piece])
    }

    fn bytes(&self, pieces: &[Piece]) -> Vec<u8> {
        pieces
            .iter()
            .flat_map(|(dump, range)| &self.dumps[*dump].bytes[range.clone()])
            .copied()
            .collect()
    }

    /// Each chip, with what is in its socket.
    pub(crate) fn chips(&self) -> impl Iterator<Item = (&'a Chip, Option<&Filling>)> {
        self.set.chips.iter().zip(self.sockets.iter().map(Option::as_ref))
    }

    pub(crate) fn empty_sockets(&self) -> impl Iterator<Item = &'a Chip> {
        self.chips().filter(|(_, filling)| filling.is_none()).map(|(chip, _)| chip)
    }

    /// How many sockets are filled on this evidence or better.
    pub(crate) fn count(&self, evidence: Evidence) -> usize {
        self.sockets.iter().flatten().filter(|filling| filling.evidence <= evidence).count()
    }

    /// Whether every chip is good, or only the timing PROM is absent.
    pub(crate) fn is_sound(&self) -> bool {
        self.chips().all(|(chip, filling)| {
            filling.map_or(chip.is_optional(), |filling| filling.evidence == Evidence::Good)
        })
    }

    /// The dumps from which anything was taken.
    pub(crate) fn used(&self) -> impl Iterator<Item = usize> {
        let pieces = self.sockets.iter().flatten().flat_map(|filling| &filling.image.pieces);
        pieces.map(|piece| piece.0).chain(self.explained.iter().copied())
    }
}

/// Whether a dump has a chip's name, perhaps with `.bin` or the like after it.
pub(crate) fn has_name(dump: &Dump, chip: &Chip) -> bool {
    let name = file_name(&dump.path);
    let is_wrapped = name.rsplit_once('.').is_some_and(|(_, ending)| {
        ["bin", "rom", "hex"].iter().any(|e| ending.eq_ignore_ascii_case(e))
    });
    name.eq_ignore_ascii_case(&chip.name)
        || is_wrapped && stem(name).eq_ignore_ascii_case(&chip.name)
}

/// The stretches of a dump that `covered`, which is sorted, leaves out and that are not padding.
fn gaps<'r>(
    dump: &Dump,
    covered: impl Iterator<Item = &'r std::ops::Range<usize>>,
) -> Vec<std::ops::Range<usize>> {
    let mut gaps = Vec::new();
    let mut end = 0;
    for range in covered {
        gaps.push(end..range.start.max(end));
        end = end.max(range.end);
    }
    gaps.push(end..dump.bytes.len());
    if end > 0 {
        gaps.retain(|gap| dump.bytes[gap.clone()].iter().any(|&byte| byte != 0xFF));
    }
    gaps
}
