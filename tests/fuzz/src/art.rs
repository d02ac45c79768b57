//! The readers of PNG sheets, and of palettes, colours and waveforms as text.
//!
//! A PNG has its chunks' checksums worked out for it, so that a change gets past them. Pixels are
//! compressed, so an input that starts with `!` is a recipe for a picture instead: a byte each for
//! the colour type, the depth, the size and the palette's length, and then the palette and pixels.

use pacboard_art::{Chip, export, import};
use pacboard_builtin::artwork;
use png::{BitDepth, ColorType};

use crate::rig::{accepted, assert_printable};

const SIGNATURE_SIZE: usize = 8;

pub fn seeds() -> Vec<Vec<u8>> {
    let greys = [0x10, 0x10, 0x10, 0xF0, 0xF0, 0xF0, 0x60, 0x60, 0x60, 0xA8, 0xA8, 0xA8];
    let recipes = [(0, 2), (0, 16), (2, 8), (3, 2), (3, 8), (4, 8), (6, 8)]
        .map(|(kind, depth)| [&[b'!', kind, depth, 0x22, 4][..], &greys, &[0, 1, 2, 3]].concat());
    let pictures = recipes.clone().into_iter().filter_map(|recipe| picture(&recipe[1..]));
    let texts = ["# Mine\r\n$04:\t0x0000FF ; blue\r\n#00FF00", "1: 0, a, 9, $F1\n0123"];
    let exported = export(&artwork()).into_iter().map(|(_, file)| file);
    exported.chain(pictures).chain(recipes).chain(texts.map(Vec::from)).collect()
}

pub fn run(input: &[u8]) {
    let file = input.strip_prefix(b"!").and_then(picture).unwrap_or_else(|| with_checksums(input));
    let before = artwork();
    for (index, chip) in Chip::ALL.into_iter().enumerate() {
        let mut roms = before.clone();
        let Some(note) = accepted(import(&mut roms, chip, &file)) else {
            assert!(roms == before, "a refused file changed the chip");
            continue;
        };
        note.iter().for_each(|note| assert_printable(note));
        let (mut again, (_, exported)) = (before.clone(), &export(&roms)[index]);
        assert_eq!(import(&mut again, chip, exported).unwrap(), None);
        assert!(again == roms, "the file changed another chip, or did not survive an export");
    }
}

fn picture(recipe: &[u8]) -> Option<Vec<u8>> {
    let (&[kind, depth, size, entries], rest) = recipe.split_first_chunk()?;
    let (kind, depth) = (ColorType::from_u8(kind)?, BitDepth::from_u8(depth)?);
    let [width, height] = [size >> 4, size & 15].map(|tiles| 8 * usize::from(tiles));
    let (palette, pixels) = rest.split_at_checked(3 * usize::from(entries))?;
    let length = width * height * kind.samples() * depth as usize / 8;

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(kind);
    encoder.set_depth(depth);
    encoder.set_palette(palette);
    let data = Vec::from_iter(pixels.iter().copied().cycle().take(length));
    encoder.write_header().ok()?.write_image_data(&data).ok()?;
    Some(file)
}

fn with_checksums(input: &[u8]) -> Vec<u8> {
    let mut file = input.to_vec();
    let mut at = SIGNATURE_SIZE;
    let is_png = input.starts_with(b"\x89PNG");
    while let Some(&length) = file.get(at..).and_then(<[u8]>::first_chunk).filter(|_| is_png) {
        // A chunk is its length, its type and data, and their checksum.
        let end = at + 8 + u32::from_be_bytes(length) as usize;
        if end + 4 > file.len() {
            break;
        }
        let sum = crc32fast::hash(&file[at + 4..end]);
        file[end..end + 4].copy_from_slice(&sum.to_be_bytes());
        at = end + 4;
    }
    file
}
