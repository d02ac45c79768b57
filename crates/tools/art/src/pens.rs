//! Which pen each colour of a picture stands for.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;

pub(crate) const PENS: usize = 4;
/// The eye cannot tell colours apart whose red, green and blue differ by no more than this.
const UNSEEN_DIFFERENCE: u8 = 8;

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

    fn looks_like(self, other: Self) -> bool {
        let guns = [(self.red, other.red), (self.green, other.green), (self.blue, other.blue)];
        guns.into_iter().all(|(own, other)| own.abs_diff(other) <= UNSEEN_DIFFERENCE)
    }

    /// Luma, with the weights of ITU-R BT.601.
    fn brightness(self) -> u32 {
        299 * u32::from(self.red) + 587 * u32::from(self.green) + 114 * u32::from(self.blue)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{:02X}{:02X}{:02X}", self.red, self.green, self.blue)
    }
}

/// A picture has more colours than there are pens.
pub(crate) struct TooManyColours {
    /// How many there are, not counting clear.
    pub(crate) count: usize,
    pub(crate) has_clear: bool,
    /// The colour that is most likely a slip.
    pub(crate) slip: Colour,
    /// The commoner colour that it looks like. If there is none, `slip` is just the rarest.
    pub(crate) meant: Option<Colour>,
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

    if by_pen.len() > PENS {
        return Err(TooManyColours::new(&usages, has_clear));
    }
    let pen = |pixel| by_pen.iter().position(|colour| colour == pixel).unwrap_or(0) as u8;
    Ok(pixels.iter().map(pen).collect())
}

impl TooManyColours {
    fn new(usages: &HashMap<Colour, Usage>, has_clear: bool) -> Self {
        let mut colours = Vec::from_iter(usages.keys().copied());
        colours.sort_by_key(|colour| (Reverse(usages[colour].pixels), usages[colour].first_pixel));
        let look_alike = colours.iter().enumerate().find_map(|(rank, &slip)| {
            let commoner = &colours[..rank.min(PENS)];
            commoner.iter().find(|meant| meant.looks_like(slip)).map(|&meant| (slip, Some(meant)))
        });
        let (slip, meant) = look_alike.unwrap_or((colours[colours.len() - 1], None));
        Self { count: colours.len(), has_clear, slip, meant, pixel: usages[&slip].first_pixel }
    }
}
