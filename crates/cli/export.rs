//! `pacboard export`.

use anyhow::bail;
use pacboard_files::{self as files, shown};
use pacboard_session::Program;

use crate::args::ExportArgs;
use crate::{launch, terminal};

pub fn export(args: &ExportArgs) -> anyhow::Result<()> {
    let (_, loaded) = launch::load(&args.chips, Some(&args.roms))?;
    let Program::Board(roms) = loaded.program else {
        bail!(
            "{} is a CP/M program, which has no chips. Name a set or a program for the board",
            shown(&args.roms)
        );
    };
    let (set, chips) = pacboard_roms::export(&roms);
    // The folder might be someone's only dump of a board, so only an earlier export is replaced.
    let record = args.dir.join(".pacboard-export");
    let written = files::read_text(&record, 1 << 16).unwrap_or_default();
    let line = |bytes: &[u8]| hex::encode(<sha2::Sha256 as sha2::Digest>::digest(bytes)) + "\n";
    for (name, bytes) in &chips {
        let path = args.dir.join(name);
        if path.exists()
            && !files::read(&path, 1 << 20)
                .is_ok_and(|old| old == *bytes || written.contains(&line(&old)))
        {
            bail!(
                "{} is there already, and was not written by `pacboard export`. Remove it, or choose another folder",
                shown(&path)
            );
        }
    }
    files::create_folder(&args.dir)?;
    chips.iter().try_for_each(|(name, bytes)| files::write(&args.dir.join(name), bytes))?;
    files::write(
        &record,
        String::from_iter(chips.iter().map(|(_, bytes)| line(bytes))).as_bytes(),
    )?;
    terminal::note(&format!(
        "wrote {} chips to {}, under the names of MAME's {set} set",
        chips.len(),
        shown(&args.dir)
    ));
    if roms.timing.is_none() {
        terminal::note(
            "82s126.3m is a blank that MAME asks for but never reads. On a real board, leave 3M in place",
        );
    }
    Ok(())
}
