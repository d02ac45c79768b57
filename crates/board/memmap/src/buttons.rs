//! What a player can press.

use pacboard_bus::Exchange;

use crate::Port;

/// A contact on a cabinet. Its number is its bit in a stored state, and below 16 also its bit in
/// Pac-Man's IN1 and IN0, taken as one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    /// Pac-Man's cabinet lacks this and the rest, which are named as in MAME.
    Button1 = 16,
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

/// Each button's name, in the order in which an inputs file lists them.
const NAMES: [(Button, &str); 28] = [
    (Button::Up, "up"),
    (Button::Down, "down"),
    (Button::Left, "left"),
    (Button::Right, "right"),
    (Button::Coin1, "coin1"),
    (Button::Coin2, "coin2"),
    (Button::Start1, "start1"),
    (Button::Start2, "start2"),
    (Button::Service, "service"),
    (Button::Test, "test"),
    (Button::Up2, "up2"),
    (Button::Down2, "down2"),
    (Button::Left2, "left2"),
    (Button::Right2, "right2"),
    (Button::Button1, "button1"),
    (Button::Button2, "button2"),
    (Button::Button3, "button3"),
    (Button::Button4, "button4"),
    (Button::Button5, "button5"),
    (Button::Button6, "button6"),
    (Button::P2Button1, "p2-button1"),
    (Button::P2Button2, "p2-button2"),
    (Button::P2Button3, "p2-button3"),
    (Button::P2Button4, "p2-button4"),
    (Button::P2Button5, "p2-button5"),
    (Button::P2Button6, "p2-button6"),
    (Button::Coin3, "coin3"),
    (Button::Tilt, "tilt"),
];

impl Button {
    /// Player 1's stick.
    pub(crate) const STICK: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];
    /// Player 2's stick.
    pub(crate) const STICK_2: [Self; 4] = [Self::Up2, Self::Down2, Self::Left2, Self::Right2];
    /// Player 1's numbered buttons.
    pub const NUMBERED: [Self; 6] =
        [Self::Button1, Self::Button2, Self::Button3, Self::Button4, Self::Button5, Self::Button6];

    /// Every button.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.into_iter().map(|(button, _)| button)
    }

    /// Its name in an inputs file.
    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(button, _)| *button == self).expect("each button has a name").1
    }

    /// Whether it is a direction of either stick.
    pub fn is_direction(self) -> bool {
        Self::STICK.contains(&self) || Self::STICK_2.contains(&self)
    }

    /// The same direction or numbered button on player 2's side, if this is on player 1's.
    pub fn of_player_2(self) -> Option<Self> {
        Some(match self {
            Self::Up => Self::Up2,
            Self::Down => Self::Down2,
            Self::Left => Self::Left2,
            Self::Right => Self::Right2,
            Self::Button1 => Self::P2Button1,
            Self::Button2 => Self::P2Button2,
            Self::Button3 => Self::P2Button3,
            Self::Button4 => Self::P2Button4,
            Self::Button5 => Self::P2Button5,
            Self::Button6 => Self::P2Button6,
            _ => return None,
        })
    }

    /// The other way round.
    pub fn of_player_1(self) -> Option<Self> {
        Self::all().find(|button| button.of_player_2() == Some(self))
    }

    pub(crate) const fn contact(self) -> Contacts {
        1 << self as u32
    }
}

/// A bit for each [`Button`], at its number.
pub(crate) type Contacts = u32;

/// MAME's names for the four ports: the usual ones, and then Jr. Pac-Man's and Pengo's.
const PORT_NAMES: [[&str; 4]; 2] = [["IN0", "IN1", "DSW1", "DSW2"], ["P1", "P2", "DSW", "DSW0"]];

/// A set of closed contacts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons {
    pub(crate) contacts: Contacts,
    /// Bits that are moved directly, under each of [`PORT_NAMES`].
    port_bits: [[u8; 4]; 2],
}

impl Buttons {
    /// Nothing is pressed.
    pub const NONE: Self = Self { contacts: 0, port_bits: [[0; 4]; 2] };

    /// This set, and `button` too.
    #[must_use]
    pub const fn with(self, button: Button) -> Self {
        Self { contacts: self.contacts | button.contact(), ..self }
    }

    /// Whether `button` is in the set.
    pub const fn contains(self, button: Button) -> bool {
        self.contacts & button.contact() != 0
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

    pub(crate) fn exchange(&mut self, state: &mut Exchange) {
        self.exchange_word(0, state);
    }

    pub(crate) fn exchange_extras(&mut self, state: &mut Exchange) {
        self.exchange_word(1, state);
        state.bytes(self.port_bits.as_flattened_mut());
    }

    /// A state keeps the two halves of the contacts apart, as its first version had only one.
    fn exchange_word(&mut self, index: usize, state: &mut Exchange) {
        let mut bytes = self.contacts.to_le_bytes();
        state.bytes(&mut bytes[2 * index..][..2]);
        self.contacts = Contacts::from_le_bytes(bytes);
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
        self.contacts |= other.contacts;
        let ours = self.port_bits.as_flattened_mut();
        for (ours, theirs) in ours.iter_mut().zip(other.port_bits.as_flattened()) {
            *ours |= theirs;
        }
        self
    }
}
