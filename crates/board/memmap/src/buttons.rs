//! What a player can press.

use pacboard_bus::Exchange;

use crate::Port;

/// A contact on the cabinet. Its number is its bit in Pac-Man's IN1 and IN0, taken as one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "most are named as on the control panel")]
pub enum Button {
    Up = 0,
    Left = 1,
    Right = 2,
    Down = 3,
    Coin1 = 5,
    Coin2 = 6,
    /// The service credit button.
    Service = 7,
    /// The second stick, which only cocktail tables have.
    Up2 = 8,
    Left2 = 9,
    Right2 = 10,
    Down2 = 11,
    /// The service/test switch.
    Test = 12,
    Start1 = 13,
    Start2 = 14,
}

/// A contact that Pac-Man's cabinet lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "named as in MAME")]
pub enum ExtraButton {
    Button1,
    Button2,
    Button3,
    Button4,
    Button5,
    Button6,
    P2Button1,
    P2Button2,
    P2Button3,
    P2Button4,
    P2Button5,
    P2Button6,
    Coin3,
    Tilt,
}

impl ExtraButton {
    /// Every one, with player 1's first.
    pub const ALL: &[Self] = &[
        Self::Button1,
        Self::Button2,
        Self::Button3,
        Self::Button4,
        Self::Button5,
        Self::Button6,
        Self::P2Button1,
        Self::P2Button2,
        Self::P2Button3,
        Self::P2Button4,
        Self::P2Button5,
        Self::P2Button6,
        Self::Coin3,
        Self::Tilt,
    ];

    /// Its name in an inputs file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Button1 => "button1",
            Self::Button2 => "button2",
            Self::Button3 => "button3",
            Self::Button4 => "button4",
            Self::Button5 => "button5",
            Self::Button6 => "button6",
            Self::P2Button1 => "p2-button1",
            Self::P2Button2 => "p2-button2",
            Self::P2Button3 => "p2-button3",
            Self::P2Button4 => "p2-button4",
            Self::P2Button5 => "p2-button5",
            Self::P2Button6 => "p2-button6",
            Self::Coin3 => "coin3",
            Self::Tilt => "tilt",
        }
    }

    /// The same button on player 2's side, if this is one of player 1's.
    pub fn of_player_2(self) -> Option<Self> {
        const EACH: usize = 6;
        ((self as usize) < EACH).then(|| Self::ALL[self as usize + EACH])
    }
}

/// MAME's names for the four ports: the usual ones, and then Jr. Pac-Man's and Pengo's.
const PORT_NAMES: [[&str; 4]; 2] = [["IN0", "IN1", "DSW1", "DSW2"], ["P1", "P2", "DSW", "DSW0"]];

/// A set of closed contacts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons {
    usual: u16,
    extra: u16,
    /// Bits that are moved directly, under each of [`PORT_NAMES`].
    port_bits: [[u8; 4]; 2],
}

impl Buttons {
    /// Nothing is pressed.
    pub const NONE: Self = Self { usual: 0, extra: 0, port_bits: [[0; 4]; 2] };

    /// This set, and `button` too.
    #[must_use]
    pub const fn with(self, button: Button) -> Self {
        Self { usual: self.usual | 1 << button as u16, ..self }
    }

    /// Whether `button` is in the set.
    pub const fn contains(self, button: Button) -> bool {
        self.usual >> button as u16 & 1 == 1
    }

    /// This set, and `button` too.
    #[must_use]
    pub const fn with_extra(self, button: ExtraButton) -> Self {
        Self { extra: self.extra | 1 << button as u16, ..self }
    }

    /// Whether `button` is in the set.
    pub const fn contains_extra(self, button: ExtraButton) -> bool {
        self.extra >> button as u16 & 1 == 1
    }

    /// This set, with the `mask` bits of the port that MAME calls `port` moved from their default
    /// too. It is `None` if no board has such a port.
    #[must_use]
    pub fn with_port_bits(mut self, port: &str, mask: u8) -> Option<Self> {
        let mut names = PORT_NAMES.as_flattened().iter();
        let index = names.position(|name| name.eq_ignore_ascii_case(port))?;
        self.port_bits.as_flattened_mut()[index] |= mask;
        Some(self)
    }

    /// The name and mask of each port that [`with_port_bits`](Self::with_port_bits) was given.
    pub fn port_bits(self) -> impl Iterator<Item = (&'static str, u8)> {
        let names = PORT_NAMES.into_iter().flatten();
        names.zip(self.port_bits.into_iter().flatten()).filter(|&(_, mask)| mask != 0)
    }

    pub(crate) fn bits_of(self, port: Port) -> u8 {
        let [usual, other] = self.port_bits;
        usual[port as usize] | other[port as usize]
    }

    /// A bit for each [`Button`], and then from bit 16 one for each [`ExtraButton`].
    pub(crate) const fn contacts(self) -> u32 {
        self.usual as u32 | (self.extra as u32) << 16
    }

    pub(crate) fn exchange(&mut self, state: &mut Exchange) {
        state.word(&mut self.usual);
    }

    pub(crate) fn exchange_extras(&mut self, state: &mut Exchange) {
        state.word(&mut self.extra);
        state.bytes(self.port_bits.as_flattened_mut());
    }
}

impl FromIterator<Button> for Buttons {
    fn from_iter<I: IntoIterator<Item = Button>>(buttons: I) -> Self {
        buttons.into_iter().fold(Self::NONE, Self::with)
    }
}

impl std::ops::BitOr for Buttons {
    type Output = Self;

    fn bitor(mut self, other: Self) -> Self {
        self.usual |= other.usual;
        self.extra |= other.extra;
        let ours = self.port_bits.as_flattened_mut();
        for (ours, theirs) in ours.iter_mut().zip(other.port_bits.as_flattened()) {
            *ours |= theirs;
        }
        self
    }
}
