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

/// What each pen stands for in one picture. `None` is clear.
pub(crate) struct Pens {
    colours: Vec<Option<Colour>>,
    /// Why the artist may have meant other pens.
    doubt: Option<&'static str>,
}

/// Whether a picture has only the greys of an exported sheet, which keep their pens.
pub(crate) fn are_exported(pixels: &[Option<Colour>]) -> bool {
    pixels.iter().flatten().all(|colour| EXPORTED.contains(colour))
}

/// Clear comes first, and then colours from dark to light.
fn rank(colour: &Option<Colour>) -> Option<(u32, Colour)> {
    colour.map(|colour| (colour.brightness(), colour))
}

impl Pens {
    /// For a picture whose `indices` are its pens. Entries that no pixel uses are in no doubt.
    pub(crate) fn of_palette(palette: Vec<Option<Colour>>, indices: &[u8]) -> Self {
        let used = (0..).zip(&palette).filter(|(index, _)| indices.contains(index));
        let is_in_order = used.is_sorted_by_key(|(_, colour)| rank(colour).map(|it| it.0));
        let doubt = "its palette is not from dark to light, and each index is a pen";
        Self { colours: palette, doubt: (!is_in_order).then_some(doubt) }
    }

    /// For any other picture.
    pub(crate) fn of_colours(pixels: &[Option<Colour>]) -> Result<Self, TooManyColours> {
        if are_exported(pixels) {
            return Ok(Self { colours: EXPORTED.map(Some).into(), doubt: None });
        }
        let mut usages = HashMap::new();
        for (index, pixel) in pixels.iter().enumerate() {
            if let Some(colour) = *pixel {
                usages.entry(colour).or_insert(Usage { pixels: 0, first_pixel: index }).pixels += 1;
            }
        }
        let has_clear = pixels.contains(&None);
        let mut colours = Vec::from_iter(usages.keys().copied().map(Some));
        colours.extend(has_clear.then_some(None));
        colours.sort_by_key(rank);

        let is_moved_grey = |(colour, grey): (&Option<Colour>, Colour)| {
            colour.is_some_and(|colour| colour != grey && EXPORTED.contains(&colour))
        };
        let doubt = if colours.len() > PENS {
            return Err(TooManyColours::new(&usages, has_clear));
        } else if colours.len() < PENS {
            Some("it has fewer colours than there are pens, and they are taken from dark to light")
        } else if colours.iter().zip(EXPORTED).any(is_moved_grey) {
            Some("it mixes exported greys with other colours, and all are taken from dark to light")
        } else {
            None
        };
        Ok(Self { colours, doubt })
    }

    /// The pen of a pixel. Among the exported greys, clear is pen 0 too.
    pub(crate) fn of(&self, pixel: Option<Colour>) -> u8 {
        self.colours.iter().position(|&colour| colour == pixel).unwrap_or(0) as u8
    }

    /// Which pens were chosen, if that was in doubt.
    pub(crate) fn note(&self) -> Option<String> {
        let name = |(pen, colour): (usize, &Option<Colour>)| match colour {
            Some(colour) => format!("pen {pen} is {colour}"),
            None => format!("pen {pen} is clear"),
        };
        let chosen = Vec::from_iter(self.colours.iter().enumerate().map(name)).join(", ");
        let greys = EXPORTED.map(|grey| grey.to_string()).join(", ");
        Some(format!("{}: {chosen}. Pens 0 to 3 never move if you draw in {greys}", self.doubt?))
    }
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
