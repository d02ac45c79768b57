//! How the picture is put on a monitor: its size and scan lines.

/// How the picture is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    /// How it is enlarged.
    pub fit: Fit,
    /// Whether to darken the gaps between scan lines. They show from twice the size up.
    pub scan_lines: bool,
}

/// How the picture is enlarged. Either way, it is shrunk to fit a canvas that is too small.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd)]
pub enum Fit {
    /// By the greatest whole number that fits.
    Integer,
    /// Until it touches two edges. Its pixels stay even, because their borders are blended.
    Fill,
    /// As [`Integer`](Self::Integer), unless the player has the full screen to fill.
    #[default]
    Auto,
}

impl Fit {
    /// Each of them.
    pub const ALL: [Self; 3] = [Self::Integer, Self::Fill, Self::Auto];

    /// What options and settings call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Integer => "integer",
            Self::Fill => "fill",
            Self::Auto => "auto",
        }
    }

    /// The one with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|fit| fit.name().eq_ignore_ascii_case(name))
    }
}
