//! A chip that someone has edited runs, although the original lies beside it.

use crate::Catalog;
use crate::identifying::fitting::{Evidence, Filling, Fitting};
use crate::identifying::image::{Image, Piece, is_uniform};
use crate::known::set::Chip;
use crate::reading::dump::Dump;

/// Puts each edit in its socket, in place of the good chip. Returns a note for each socket that has
/// both, which names the file that was passed over.
pub(crate) fn prefer(fitting: &mut Fitting, catalog: &Catalog) -> Vec<String> {
    let dumps = fitting.dumps;
    let mut notes = Vec::new();
    for (socket, chip) in fitting.set.chips.iter().enumerate() {
        let good = fitting.sockets[socket].as_ref().filter(|it| it.evidence == Evidence::Good);
        let Some(good) = good.map(|filling| fitting.file(filling)) else { continue };
        let unknown = (0..dumps.len()).filter_map(|index| {
            let dump = Some(&dumps[index]).filter(|it| !it.is_borrowed && it.is_meant_for(chip))?;
            let piece = Piece::whole(dumps, index).trimmed(dumps, chip.size)?;
            let image = Image::new(dumps, std::slice::from_ref(&piece));
            let is_known = catalog.owners(image.hashes).next().is_some();
            (!is_known && !is_uniform(&image.bytes) && !fitting.is_seated(&piece))
                .then_some((dump, image))
        });
        let Some((other, image)) = unknown.min_by_key(|(dump, _)| rank(dump, chip)) else {
            continue;
        };
        let is_original_of_backup = other.depth() <= good.depth()
            && good.name.len() > other.name.len()
            && good.name.starts_with(&other.name);
        if is_original_of_backup || other.has_name_of(chip) && rank(other, chip) < rank(good, chip)
        {
            notes.push(format!(
                "{} runs, and not {}, which is the known chip",
                other.path, good.path
            ));
            fitting.sockets[socket] =
                Some(Filling { image, evidence: Evidence::Name, rival: None });
        } else if !good.has_name_of(chip) {
            notes.push(format!("{}, the known chip, runs, and not {}", good.path, other.path));
        }
    }
    notes
}

/// The least is the likeliest to be the file that its owner means.
fn rank(dump: &Dump, chip: &Chip) -> (usize, bool, usize) {
    (dump.depth(), !dump.has_name_of(chip), dump.name.len())
}
