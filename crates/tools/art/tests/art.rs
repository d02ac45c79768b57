//! Art files, as pacboard writes them and as people make them.

use pacboard_art::{Chip, export, import};
use pacboard_builtin::artwork;
use pacboard_machine::Roms;
use png::{BitDepth, ColorType};

const CLEAR: [u8; 4] = [255, 255, 255, 0];
const NAVY: [u8; 4] = [0, 0, 90, 255];
const RED: [u8; 4] = [200, 0, 0, 255];
const GREEN: [u8; 4] = [0, 220, 0, 255];
const CREAM: [u8; 4] = [255, 250, 200, 255];

/// A tile whose rows have pens 0, 1, 2, 3, 0, 1, 2, 3: high bits 0011 and low bits 0101.
const STRIPED_TILE: [u8; 16] = [0b0011_0101; 16];

fn png(size: [u32; 2], kind: ColorType, depth: BitDepth, palette: &[u8], data: &[u8]) -> Vec<u8> {
    let [width, height] = size;
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(kind);
    encoder.set_depth(depth);
    if !palette.is_empty() {
        encoder.set_palette(palette);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

fn rgba(width: u32, height: u32, colour: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let data = Vec::from_iter((0..width * height).flat_map(|at| colour(at % width, at / width)));
    png([width, height], ColorType::Rgba, BitDepth::Eight, &[], &data)
}

/// The bytes of a tile's eight rows, which repeat after four.
fn stripes<T: AsRef<[u8]>>(pixels: [T; 4], times_in_row: usize) -> Vec<u8> {
    pixels.map(|pixel| pixel.as_ref().repeat(times_in_row)).concat().repeat(2)
}

fn imported(chip: Chip, file: impl AsRef<[u8]>) -> Vec<u8> {
    let mut roms = Roms::blank();
    import(&mut roms, chip, file.as_ref()).unwrap();
    chip.bytes_mut(&mut roms).to_vec()
}

fn assert_refused(chip: Chip, file: impl AsRef<[u8]>, expected: &str) {
    let mut roms = artwork();
    let message = import(&mut roms, chip, file.as_ref()).unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
    assert!(roms == artwork(), "a refused file changed the chip");
}

#[test]
fn exported_art_gives_the_same_chips_again() {
    let random = (0..20).map(|seed| {
        let (mut rng, mut roms) = (fastrand::Rng::with_seed(seed), Roms::blank());
        Chip::ALL.into_iter().for_each(|chip| rng.fill(chip.bytes_mut(&mut roms)));
        roms
    });
    for mut roms in random.chain([artwork()]) {
        for (chip, (name, file)) in Chip::ALL.into_iter().zip(export(&roms)) {
            assert_eq!(imported(chip, file), chip.bytes_mut(&mut roms), "{name}");
        }
    }
}

#[test]
fn sheets_are_upright_with_16_tiles_or_8_sprites_a_row() {
    let files = export(&artwork());
    let row = |chip: usize, x: usize, y: usize, length: usize| {
        let (_, file) = &files[chip];
        let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
        let mut pens = vec![0; 128 * 128];
        reader.next_frame(&mut pens).unwrap();
        let marks = pens[128 * y + x..][..length].iter().map(|&pen| b".+o#"[usize::from(pen)]);
        String::from_utf8(marks.collect()).unwrap()
    };
    // As the built-in art's source draws them: row 2 of tile $14, and row 6 of sprite 1.
    assert_eq!(row(0, 4 * 8, 8 + 2, 8), "#++#####");
    assert_eq!(row(1, 16, 6, 16), "...o#o##o#o+o++.");
}

#[test]
fn every_kind_of_png_gives_the_same_pens() {
    use {BitDepth::*, ColorType::*};
    let rgb = |colour: [u8; 4]| colour[..3].to_vec();
    let light_to_dark = [CREAM, GREEN, RED, NAVY].map(rgb).concat();
    let mut long_palette = light_to_dark.clone();
    long_palette.resize(3 * 256, 0);
    let tile =
        |kind, depth, palette: &[u8], data: Vec<u8>| png([8, 8], kind, depth, palette, &data);
    for (name, file) in [
        ("RGB", tile(Rgb, Eight, &[], stripes([NAVY, RED, GREEN, CREAM].map(rgb), 8))),
        ("RGBA", tile(Rgba, Eight, &[], stripes([NAVY, RED, GREEN, CREAM], 8))),
        ("clear", tile(Rgba, Eight, &[], stripes([CLEAR, NAVY, RED, GREEN], 8))),
        ("grey", tile(Grayscale, Two, &[], stripes([[0x00], [0x55], [0xAA], [0xFF]], 2))),
        ("16 bits", tile(Grayscale, Sixteen, &[], stripes([[1, 9], [2, 9], [3, 9], [4, 9]], 8))),
        (
            "indexed",
            tile(Indexed, Four, &light_to_dark, stripes([[0x00], [0x11], [0x22], [0x33]], 4)),
        ),
        ("256 entries", tile(Indexed, Eight, &long_palette, stripes([[3], [2], [1], [0]], 8))),
    ] {
        assert_eq!(imported(Chip::Tiles, file)[..16], STRIPED_TILE, "{name}");
    }
}

#[test]
fn the_exported_greys_keep_their_pens_and_a_small_sheet_keeps_the_rest() {
    let mut roms = artwork();
    import(&mut roms, Chip::Sprites, &rgba(16, 16, |_, _| [0xF0, 0xF0, 0xF0, 255])).unwrap();
    assert_eq!(roms.video.sprites[..64], [0xFF; 64]);
    assert_eq!(roms.video.sprites[64..], artwork().video.sprites[64..]);
}

#[test]
fn the_exported_greys_keep_their_pens_in_a_palette_of_any_order() {
    let greys = [0x10, 0x60, 0xA8, 0xF0];
    for order in [[3, 2, 1, 0], [1, 3, 0, 2], [2, 0, 3, 1]] {
        let palette = order.map(|pen: usize| [greys[pen]; 3]).concat();
        let index = |pen| [order.iter().position(|&own| own == pen).unwrap() as u8];
        let data = stripes([0, 1, 2, 3].map(index), 8);
        let file = png([8, 8], ColorType::Indexed, BitDepth::Eight, &palette, &data);
        assert_eq!(imported(Chip::Tiles, &file)[..16], STRIPED_TILE, "{order:?}");
        assert_eq!(import(&mut artwork(), Chip::Tiles, &file).unwrap(), None);
    }
}

#[test]
fn there_is_a_note_just_where_the_pens_are_in_doubt() {
    const GREY_1: [u8; 4] = [0x60, 0x60, 0x60, 255];
    let note = |file: Vec<u8>| import(&mut artwork(), Chip::Tiles, &file).unwrap();
    let plain = |rows: [[u8; 4]; 4]| note(rgba(8, 8, |_, y| rows[y as usize % 4]));
    let indexed = |palette: [[u8; 4]; 4], rows: [u8; 4]| {
        let palette = palette.map(|colour| colour[..3].to_vec()).concat();
        let data = stripes(rows.map(|index| [index]), 8);
        note(png([8, 8], ColorType::Indexed, BitDepth::Eight, &palette, &data))
    };
    assert_eq!(plain([NAVY, RED, GREEN, CREAM]), None);
    assert_eq!(plain([CLEAR, GREY_1, GREEN, CREAM]), None);
    assert_eq!(indexed([NAVY, RED, GREEN, CREAM], [0, 0, 3, 3]), None);
    for (note, expected) in [
        (plain([CLEAR, NAVY, CREAM, CREAM]), "pen 0 is clear, pen 1 is #00005A, pen 2 is #FFFAC8."),
        (plain([NAVY, RED, GREY_1, CREAM]), "pen 2 is #606060"),
        (indexed([CREAM, RED, GREEN, NAVY], [0, 1, 2, 3]), "pen 0 is #FFFAC8"),
    ] {
        assert!(note.as_ref().is_some_and(|note| note.contains(expected)), "{note:?}");
    }
}

#[test]
fn a_picture_that_does_not_fit_names_the_tile_and_the_cause() {
    let stray = rgba(128, 128, |x, y| match (x, y) {
        (25, 17) => [1, 2, 3, 255],
        _ => [NAVY, RED, GREEN, CREAM][y as usize % 4],
    });
    assert_refused(Chip::Tiles, &stray, "5 colours, but there are only 4 pens");
    assert_refused(Chip::Tiles, &stray, "#010203, is in tile $23, at x 25, y 17");
    assert_refused(Chip::Sprites, &stray, "is in sprite $09");
    let near_miss = rgba(16, 8, |x, y| match (x, y) {
        (0, 0) => CREAM,
        (8.., 7) => [201, 1, 0, 255],
        _ => [NAVY, RED, GREEN][y as usize % 3],
    });
    assert_refused(Chip::Tiles, near_miss, "#C90100, which is not quite #C80000, is in tile $01");
    assert_refused(Chip::Tiles, rgba(125, 128, |_, _| RED), "tile $0F is only 5 wide");
    assert_refused(Chip::Sprites, rgba(128, 120, |_, _| RED), "sprite $38 is only 8 high");
    assert_refused(Chip::Sprites, rgba(256, 256, |_, _| RED), "it has 256 sprites");
    assert_refused(Chip::Tiles, &stray[..stray.len() / 2], "the PNG is damaged");
    assert_refused(Chip::Palette, &stray, "it is a picture");
}

#[test]
fn text_is_read_as_people_type_it() {
    // Red has bits 0-2, green 3-5 and blue 6-7.
    let palette = "\u{FEFF}# Mine\r\n000000\r\n\r\n#fe0102 ; red\r\n$04:\t0x0000FF\r\n#00FF00";
    assert_eq!(imported(Chip::Palette, palette)[..6], [0, 0x07, 0, 0, 0xC0, 0x38]);
    assert_eq!(
        imported(Chip::Lookup, "1: 0, a, 9, $F1\n0123")[4..12],
        [0, 10, 9, 0xF1, 0, 1, 2, 3]
    );
    let square = format!("7: {} {}", "F".repeat(16), "0".repeat(16));
    assert_eq!(imported(Chip::Waveforms, square)[224..], [[15; 16], [0; 16]].concat());
}

#[test]
fn a_fault_in_text_names_its_line() {
    assert_refused(Chip::Palette, "#000000\nred", "line 2: `red` cannot be read");
    assert_refused(Chip::Palette, "20: #000000", "line 1: there is no ink $20. The last is $1F");
    assert_refused(Chip::Lookup, "0 1 2 15", "has 5 values, not 4, as each hex digit is one");
    assert_refused(Chip::Lookup, "0123\n0: 0123", "line 2: colour $00 is given twice");
    assert_refused(Chip::Waveforms, "; Nothing", "it has no waveforms");
}

#[test]
fn damaged_files_are_refused_or_read() {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut refused = 0;
    for (chip, (_, file)) in Chip::ALL.into_iter().zip(export(&artwork())) {
        for _ in 0..100 {
            let (mut file, mut roms) = (file.clone(), artwork());
            let at = rng.usize(..file.len());
            file[at] = rng.u8(..);
            if import(&mut roms, chip, &file).is_err() {
                assert!(roms == artwork());
                refused += 1;
            }
        }
    }
    assert!(refused > 250, "{refused}");
}
