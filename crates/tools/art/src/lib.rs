//! Tiles, sprites, colours and waveforms as ordinary files.
//!
//! Tiles and sprites are PNG sheets, and the three PROMs are text. [`export`] writes the files, and
//! [`import`] reads them back to the same chips.

mod error;
mod layout;
mod pens;
mod sheet;
mod text;

use pacboard_machine::Roms;

use crate::layout::{SPRITES, TILES};
use crate::sheet::is_png;
use crate::text::{LOOKUP, PALETTE, WAVEFORMS};

pub use error::Error;

/// A chip that holds art.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chip {
    /// 5E.
    Tiles,
    /// 5F.
    Sprites,
    /// 7F.
    Palette,
    /// 4A.
    Lookup,
    /// 1M.
    Waveforms,
}

impl Chip {
    /// Every such chip.
    pub const ALL: [Self; 5] =
        [Self::Tiles, Self::Sprites, Self::Palette, Self::Lookup, Self::Waveforms];

    /// Its place on the board, in lower case.
    pub fn socket(self) -> &'static str {
        match self {
            Self::Tiles => "5e",
            Self::Sprites => "5f",
            Self::Palette => "7f",
            Self::Lookup => "4a",
            Self::Waveforms => "1m",
        }
    }

    /// What it holds, as in the name of its exported file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tiles => "tiles",
            Self::Sprites => "sprites",
            Self::Palette => "palette",
            Self::Lookup => "lookup",
            Self::Waveforms => "waveforms",
        }
    }

    /// Its contents.
    pub fn bytes_mut(self, roms: &mut Roms) -> &mut [u8] {
        match self {
            Self::Tiles => &mut roms.video.tiles,
            Self::Sprites => &mut roms.video.sprites,
            Self::Palette => &mut roms.video.palette,
            Self::Lookup => &mut roms.video.lookup,
            Self::Waveforms => &mut roms.waveforms,
        }
    }
}

/// The name and contents of a file for each chip.
pub fn export(roms: &Roms) -> Vec<(&'static str, Vec<u8>)> {
    let video = roms.descrambled_video();
    vec![
        ("tiles.png", sheet::write(&TILES, &video.tiles)),
        ("sprites.png", sheet::write(&SPRITES, &video.sprites)),
        ("palette.txt", PALETTE.write(&roms.video.palette).into()),
        ("lookup.txt", LOOKUP.write(&roms.video.lookup).into()),
        ("waveforms.txt", WAVEFORMS.write(&roms.waveforms).into()),
    ]
}

/// Puts a file's art in a chip. What the file leaves out stays as it was, and after an error all
/// of the chip does. Where a picture's pens are in doubt, it returns a note that names them.
pub fn import(roms: &mut Roms, chip: Chip, file: &[u8]) -> Result<Option<String>, Error> {
    // Some boards scramble their graphics.
    let mut plain = Roms::blank();
    plain.video = roms.descrambled_video();
    plain.waveforms = roms.waveforms;
    let bytes = chip.bytes_mut(&mut plain);
    let note = match chip {
        Chip::Tiles => sheet::read(&TILES, file, bytes),
        Chip::Sprites => sheet::read(&SPRITES, file, bytes),
        Chip::Palette => PALETTE.read(file, bytes).map(|()| None),
        Chip::Lookup => LOOKUP.read(file, bytes).map(|()| None),
        Chip::Waveforms => WAVEFORMS.read(file, bytes).map(|()| None),
    }?;
    roms.set_descrambled_video(&plain.video);
    roms.waveforms = plain.waveforms;
    Ok(note)
}
