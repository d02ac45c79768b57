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
    #[default]
    Integer,
    /// Until it touches two edges. Its pixels stay even, because their borders are blended.
    Fill,
}

impl Fit {
    /// Each of them.
    pub const ALL: [Self; 2] = [Self::Integer, Self::Fill];

    /// What options and settings call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Integer => "integer",
            Self::Fill => "fill",
        }
    }

    /// The one with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|fit| fit.name().eq_ignore_ascii_case(name))
    }
}
