//! How the monitor is mounted.

/// The turn from the raster, which is wider than it is high, to what the player sees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Turn {
    /// By 90 degrees, as for Pac-Man. The beam draws columns, from right to left.
    #[default]
    Clockwise,
    /// By 270 degrees, as for Make Trax. The beam draws columns, from left to right.
    Anticlockwise,
    /// Not at all, as for Ponpoko.
    Level,
}

impl Turn {
    /// The upright width and height of something that has this size in the raster.
    #[inline]
    pub(crate) fn size(self, (width, height): (usize, usize)) -> (usize, usize) {
        match self {
            Self::Clockwise | Self::Anticlockwise => (height, width),
            Self::Level => (width, height),
        }
    }

    /// The raster's x and y for an upright place, in something that has this size in the raster.
    #[inline]
    pub(crate) fn to_raster(
        self,
        (x, y): (usize, usize),
        (width, height): (usize, usize),
    ) -> (usize, usize) {
        match self {
            Self::Clockwise => (y, height - 1 - x),
            Self::Anticlockwise => (width - 1 - y, x),
            Self::Level => (x, y),
        }
    }

    /// The opposite of [`to_raster`](Self::to_raster).
    #[inline]
    pub(crate) fn to_upright(
        self,
        (x, y): (usize, usize),
        (width, height): (usize, usize),
    ) -> (usize, usize) {
        match self {
            Self::Clockwise => (height - 1 - y, x),
            Self::Anticlockwise => (y, width - 1 - x),
            Self::Level => (x, y),
        }
    }
}
