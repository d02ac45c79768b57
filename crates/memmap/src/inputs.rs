//! The controls and switches, and the ports through which the CPU reads them.

use pacboard_bus::Exchange;

use crate::UNDRIVEN;

/// A contact on the cabinet. Its number is its bit in IN1 and IN0, taken as one word.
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

/// A set of closed contacts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons(u16);

impl Buttons {
    /// Nothing is pressed.
    pub const NONE: Self = Self(0);

    /// This set, and `button` too.
    #[must_use]
    pub const fn with(self, button: Button) -> Self {
        Self(self.0 | 1 << button as u16)
    }

    /// Whether `button` is in the set.
    pub const fn contains(self, button: Button) -> bool {
        self.0 >> button as u16 & 1 == 1
    }
}

impl FromIterator<Button> for Buttons {
    fn from_iter<I: IntoIterator<Item = Button>>(buttons: I) -> Self {
        buttons.into_iter().fold(Self::NONE, Self::with)
    }
}

impl std::ops::BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What the three input ports show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inputs {
    /// The contacts that are closed now.
    pub held: Buttons,
    /// The DIP switches and solder pads, as read at `5080`.
    pub dsw1: u8,
    /// DIP switch 7, which skips levels.
    pub rack_test: bool,
    /// The cabinet is a cocktail table.
    pub cocktail: bool,
    /// The coin slots are wired the other way round, as on one bootleg.
    pub coins_swapped: bool,
}

impl Default for Inputs {
    /// An upright cabinet: one coin a play, three lives, and a bonus life at 10,000.
    fn default() -> Self {
        Self {
            held: Buttons::NONE,
            dsw1: 0xC9,
            rack_test: false,
            cocktail: false,
            coins_swapped: false,
        }
    }
}

impl Inputs {
    pub(crate) fn exchange(&mut self, state: &mut Exchange) {
        state.word(&mut self.held.0);
        state.byte(&mut self.dsw1);
        state.flag(&mut self.rack_test);
        state.flag(&mut self.cocktail);
        state.flag(&mut self.coins_swapped);
    }

    /// The port at this low address byte. A closed contact reads as 0.
    pub(crate) fn read(&self, address: u8) -> u8 {
        let [mut in0, in1] = self.held.0.to_le_bytes();
        if self.coins_swapped {
            in0 = in0 & !0x60 | (in0 & 0x20) << 1 | (in0 & 0x40) >> 1;
        }
        match address >> 6 {
            0 => !(in0 | u8::from(self.rack_test) << 4),
            1 => !(in1 | u8::from(self.cocktail) << 7),
            2 => self.dsw1,
            _ => UNDRIVEN,
        }
    }
}
