//! Writes a manifest of a source's chips.

use crate::catalog::{Board, Chip};
use crate::fitting::{Filling, Fitting};
use crate::manifest::COLUMNS;
use crate::survey::Survey;
use crate::{Catalog, Error, Hashes, Source};

/// A manifest that records a source's chips as they are now, as a set called `name` or else after
/// the source. A file whose socket cannot be told is recorded without one.
pub fn manifest_text(
    source: &Source,
    catalog: &Catalog,
    name: Option<&str>,
) -> Result<String, Error> {
    let known = name.filter(|&name| catalog.choose(Some(name)).is_ok());
    let survey = Survey::new(source, catalog, known)?;
    let fitting = survey.choose()?;
    let is_known = |fitting: &&Fitting| {
        fitting.is_sound() && name.is_none_or(|name| name.eq_ignore_ascii_case(&fitting.set.name))
    };
    let same = fitting.as_ref().filter(is_known).map(|fitting| fitting.set);
    let identity = match same {
        Some(set) => [&set.name, &set.parent, &set.description, &set.year, &set.manufacturer]
            .map(String::as_str),
        None => [name.unwrap_or(&survey.name), "", "", "", ""],
    };
    let board = fitting.as_ref().map_or(Board::Plain, |fitting| fitting.set.board);
    let board = Board::NAMES.iter().find(|named| named.1 == board).map_or("", |named| named.0);

    let mut rows = Vec::new();
    if let Some(fitting) = &fitting {
        for (chip, filling) in fitting.filled() {
            check(fitting, chip, filling)?;
            let keeps_name = same.is_none() && filling.image.is_plain(&survey.dumps);
            let file = if keeps_name { &fitting.file(filling).name } else { &chip.name };
            rows.push((
                &*chip.region,
                format!("0x{:04x}", chip.offset),
                file,
                filling.image.hashes,
            ));
        }
    }
    // Where sockets are empty, the other files may well be their chips.
    if fitting.as_ref().is_none_or(|fitting| fitting.missing().next().is_some()) {
        let used = fitting.as_ref().map(Fitting::used).unwrap_or_default();
        let spare =
            survey.spare(&used).into_iter().filter(|dump| dump.bytes.len().is_power_of_two());
        rows.extend(spare.map(|dump| ("", String::new(), &dump.name, Hashes::of(&dump.bytes))));
    }
    if rows.is_empty() {
        return Err(survey.nothing_found());
    }

    let mut table = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
    table.write_record(COLUMNS).expect("memory can be written");
    for (region, offset, file, hashes) in rows {
        let (size, crc32) = (hashes.size.to_string(), format!("{:08x}", hashes.crc32));
        let (sha1, sha256) = (hex::encode(hashes.sha1), hex::encode(hashes.sha256));
        let chip = [region, &offset, &size, file, &crc32, &sha1, board, &sha256];
        table.write_record(identity.iter().chain(&chip)).expect("memory can be written");
    }
    let text =
        String::from_utf8_lossy(&table.into_inner().expect("memory can be written")).into_owned();
    // Better to refuse now than to write what cannot be read back.
    crate::manifest::parse(&format!("the manifest of {}", survey.path()), &text)?;
    Ok(text)
}

/// Refuses what cannot be the socket's chip.
fn check(fitting: &Fitting, chip: &Chip, filling: &Filling) -> Result<(), Error> {
    let size = filling.image.bytes.len();
    let cause = match filling.rival {
        Some(rival) => {
            format!("{} is named for the same socket. Remove one", fitting.dumps[rival].path)
        }
        None if size != chip.size => {
            format!("it has {size} bytes, but its socket takes {}. Read it again", chip.size)
        }
        None => return Ok(()),
    };
    Err(Error::Unfit { path: fitting.file(filling).path.clone(), cause })
}
