//! A PNG of tiles or sprites side by side, upright, in the order of reading.

use std::io::Cursor;

use pacboard_files::printable;
use png::{ColorType, Transformations};

use crate::Error;
use crate::layout::Layout;
use crate::pens::{self, Colour, EXPORTED, PENS, Pens, TooManyColours};

/// The width and height of a whole chip's sheet.
const SIDE: usize = 128;
/// A pixel with less alpha than this is clear.
const HALF_OPAQUE: u8 = 0x80;

/// Whether `file` starts as a PNG does.
pub fn is_png(file: &[u8]) -> bool {
    file.starts_with(b"\x89PNG")
}

/// An indexed PNG whose indices are the pens.
pub(crate) fn write(layout: &Layout, chip: &[u8]) -> Vec<u8> {
    let pen = |index| layout.pixel_at(index % SIDE, index / SIDE, SIDE).pen(chip);
    let pens: Vec<u8> = (0..SIDE * SIDE).map(pen).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SIDE as u32, SIDE as u32);
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(EXPORTED.map(|Colour { red, green, blue }| [red, green, blue]).concat());
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&pens));
    written.expect("a whole picture can be written to memory");
    file
}

/// Returns a note on the pens, if they were in doubt.
pub(crate) fn read(layout: &Layout, file: &[u8], chip: &mut [u8]) -> Result<Option<String>, Error> {
    if !is_png(file) {
        return Err(Error::NotPng { noun: layout.noun });
    }
    let reader = open(file, Transformations::IDENTITY)?;
    let info = reader.info();
    let width = info.width as usize;
    check_size(layout, width, info.height as usize)?;

    let (palette, pixels) = (palette(info), colours(file)?);
    let (pens, chosen) = if palette.len() == PENS && !pens::are_exported(&pixels) {
        let indices = indices(reader)?;
        let chosen = Pens::of_palette(palette, &indices);
        (indices, chosen)
    } else {
        let chosen = Pens::of_colours(&pixels).map_err(|fault| explain(&fault, layout, width))?;
        (pixels.into_iter().map(|pixel| chosen.of(pixel)).collect(), chosen)
    };
    for (index, pen) in pens.into_iter().enumerate() {
        layout.pixel_at(index % width, index / width, width).set_pen(chip, pen);
    }
    Ok(chosen.note())
}

/// The entries of an indexed picture's palette. `None` is clear.
fn palette(info: &png::Info) -> Vec<Option<Colour>> {
    let entries = info.palette.as_deref().filter(|_| info.color_type == ColorType::Indexed);
    let alphas = info.trns.as_deref().unwrap_or_default().iter().chain(std::iter::repeat(&0xFF));
    let entry = |(&[red, green, blue], &alpha): (&[u8; 3], &u8)| {
        (alpha >= HALF_OPAQUE).then_some(Colour { red, green, blue })
    };
    entries.unwrap_or_default().as_chunks().0.iter().zip(alphas).map(entry).collect()
}

fn check_size(layout: &Layout, width: usize, height: usize) -> Result<(), Error> {
    let (noun, side, limit) = (layout.noun, layout.side, layout.count());
    let (columns, rows) = (width.div_ceil(side), height.div_ceil(side));
    let count = columns.saturating_mul(rows);
    let misfit = if !width.is_multiple_of(side) {
        format!("{noun} ${:02X} is only {} wide", columns - 1, width % side)
    } else if !height.is_multiple_of(side) {
        format!("{noun} ${:02X} is only {} high", count - columns, height % side)
    } else if count > limit {
        format!("it has {count} {noun}s, and the chip's last is {noun} ${:02X}", limit - 1)
    } else {
        return Ok(());
    };
    Err(Error::Size { width, height, misfit, noun, side })
}

fn explain(fault: &TooManyColours, layout: &Layout, width: usize) -> Error {
    let (x, y) = (fault.pixel % width, fault.pixel / width);
    let slip = match fault.meant {
        Some(meant) => format!("{}, which is not quite {meant},", fault.slip),
        None => format!("The rarest, {},", fault.slip),
    };
    let clear = if fault.has_clear { " and clear pixels" } else { "" };
    let colours = format!("{} colours{clear}", fault.count);
    Error::Colours { colours, slip, noun: layout.noun, code: layout.code_at(x, y, width), x, y }
}

type Reader<'a> = png::Reader<Cursor<&'a [u8]>>;

fn open(file: &[u8], transformations: Transformations) -> Result<Reader<'_>, Error> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(transformations);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    decoder.read_info().map_err(damaged)
}

fn damaged(cause: impl ToString) -> Error {
    Error::Damaged(printable(cause.to_string().trim_end_matches('.')))
}

fn pixel_bytes(reader: &mut Reader) -> Result<Vec<u8>, Error> {
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
    reader.next_frame(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}

/// The palette index of each pixel. Rows are whole bytes, as their width is a multiple of 8.
fn indices(mut reader: Reader) -> Result<Vec<u8>, Error> {
    let depth = reader.info().bit_depth as usize;
    let unpack = |byte: u8| (0..8).step_by(depth).map(move |used| byte << used >> (8 - depth));
    let indices: Vec<u8> = pixel_bytes(&mut reader)?.into_iter().flat_map(unpack).collect();
    if indices.iter().any(|&index| usize::from(index) >= PENS) {
        return Err(damaged("a pixel is not in its palette"));
    }
    Ok(indices)
}

/// The colour of each pixel that is not clear.
fn colours(file: &[u8]) -> Result<Vec<Option<Colour>>, Error> {
    let mut reader = open(file, Transformations::ALPHA | Transformations::STRIP_16)?;
    let (colour_type, _) = reader.output_color_type();
    let colour = |samples: &[u8]| match *samples {
        [_, alpha] | [_, _, _, alpha] if alpha < HALF_OPAQUE => None,
        [red, green, blue, ..] => Some(Colour { red, green, blue }),
        [level, ..] => Some(Colour::grey(level)),
        [] => None,
    };
    Ok(pixel_bytes(&mut reader)?.chunks(colour_type.samples()).map(colour).collect())
}
