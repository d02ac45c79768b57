//! Which pen each colour of a picture stands for.

use std::cmp::Reverse;
use std::collections::HashMap;

pub(crate) const PENS: usize = 4;

/// The colours of the pens in an exported sheet. They are not pure black and white, so that they
/// can be told from the colours of other pictures.
pub(crate) const EXPORTED: [Colour; PENS] =
    [Colour::grey(0x10), Colour::grey(0x60), Colour::grey(0xA8), Colour::grey(0xF0)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Colour {
    pub(crate) red: u8,
    pub(crate) green: u8,
    pub(crate) blue: u8,
}

impl Colour {
    pub(crate) const fn grey(level: u8) -> Self {
        Self { red: level, green: level, blue: level }
    }

    /// Luma, with the weights of ITU-R BT.601.
    fn brightness(self) -> u32 {
        299 * u32::from(self.red) + 587 * u32::from(self.green) + 114 * u32::from(self.blue)
    }
}

/// A picture has more colours than there are pens.
pub(crate) struct TooManyColours {
    /// How many there are, not counting clear.
    pub(crate) count: usize,
    pub(crate) has_clear: bool,
    /// The colour that is most likely a slip.
    pub(crate) rarest: Colour,
    /// The first pixel that has it.
    pub(crate) pixel: usize,
}

struct Usage {
    pixels: usize,
    first_pixel: usize,
}

/// The pen of each pixel. Clear pixels, `None`, are pen 0, and colours follow from dark to light.
pub(crate) fn of_colours(pixels: &[Option<Colour>]) -> Result<Vec<u8>, TooManyColours> {
    let mut usages = HashMap::new();
    for (index, pixel) in pixels.iter().enumerate() {
        if let Some(colour) = *pixel {
            usages.entry(colour).or_insert(Usage { pixels: 0, first_pixel: index }).pixels += 1;
        }
    }
    let has_clear = pixels.contains(&None);

    let mut by_pen: Vec<Option<Colour>> = usages.keys().copied().map(Some).collect();
    if usages.keys().all(|colour| EXPORTED.contains(colour)) {
        // An exported sheet keeps its pens, even when some of them are no longer used.
        by_pen = EXPORTED.map(Some).into();
    } else {
        by_pen.extend(has_clear.then_some(None));
        by_pen.sort_by_key(|colour| colour.map(|colour| (colour.brightness(), colour)));
    }

    let rarest = usages.iter().min_by_key(|(_, usage)| (usage.pixels, Reverse(usage.first_pixel)));
    if let Some((&rarest, usage)) = rarest
        && by_pen.len() > PENS
    {
        let count = usages.len();
        return Err(TooManyColours { count, has_clear, rarest, pixel: usage.first_pixel });
    }
    let pen = |pixel| by_pen.iter().position(|colour| colour == pixel).unwrap_or(0) as u8;
    Ok(pixels.iter().map(pen).collect())
}
