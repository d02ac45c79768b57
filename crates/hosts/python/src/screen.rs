//! Pictures as the bytes of an array.

use pacboard_machine::Picture;

/// The latest picture that was asked for, at `DEPTH` bytes a pixel: RGB, or else grey. Converting
/// a whole one takes longer than emulating four frames, so only what has changed is converted.
#[derive(Default)]
pub(crate) struct Screen<const DEPTH: usize> {
    shown: Option<Picture>,
    pixels: Vec<[u8; DEPTH]>,
}

impl<const DEPTH: usize> Screen<DEPTH> {
    /// The bytes of `picture`, row by row from the top left.
    pub(crate) fn bytes_of(&mut self, picture: &Picture) -> &[u8] {
        let (width, _) = picture.size();
        match &mut self.shown {
            Some(shown) => shown.follow(picture, |x, y, colour| {
                self.pixels[y * width + x] = Self::convert(colour);
            }),
            None => {
                self.pixels = picture.pixels().map(Self::convert).collect();
                self.shown = Some(picture.clone());
            }
        }
        self.pixels.as_flattened()
    }

    fn convert(colour: u32) -> [u8; DEPTH] {
        let [_, rgb @ ..] = colour.to_be_bytes();
        if DEPTH == rgb.len() {
            return std::array::from_fn(|index| rgb[index]);
        }
        // The weights are those of ITU-R BT.601.
        let [red, green, blue] = rgb.map(u32::from);
        [((299 * red + 587 * green + 114 * blue + 500) / 1000) as u8; DEPTH]
    }
}
