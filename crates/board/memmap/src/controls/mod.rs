//! Each cabinet's controls: which bit of which port a contact is on, and what its switches mean.

mod hands;
mod layouts;
mod switch;

use std::fmt;

use crate::buttons::Contacts;
use crate::{Button, Buttons, Inputs, Port};
pub use switch::Switch;

pub(crate) const COIN1: Contacts = Button::Coin1.contact();
pub(crate) const COIN2: Contacts = Button::Coin2.contact();
pub(crate) const COIN3: Contacts = Button::Coin3.contact();
pub(crate) const TEST: Contacts = Button::Test.contact();
// No button has these two bits.
pub(crate) const RACK_TEST: Contacts = 1 << 4;
pub(crate) const COCKTAIL: Contacts = 1 << 15;

/// One input port of a cabinet.
#[derive(Clone, Copy)]
pub(crate) struct Wiring {
    /// What it reads as the cabinet leaves the factory, with nothing pressed.
    pub(crate) default: u8,
    /// The contact on each bit, from bit 0.
    contacts: [Contacts; 8],
}

impl Wiring {
    /// The bits that any of `contacts` are on.
    pub(crate) fn bits(&self, contacts: Contacts) -> u8 {
        self.contacts.iter().rfold(0, |bits, contact| bits << 1 | u8::from(contacts & contact != 0))
    }
}

/// What sets a cabinet apart from one with 4-way sticks and plain contacts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Feature {
    EightWay,
    /// A coin closes its contact for two frames, however long it is held. Pengo refuses others.
    CoinPulses,
    /// The low nibbles of IN0 and IN1 count a trackball's steps. The stick rolls it.
    Trackball,
}

struct Layout {
    name: &'static str,
    in0: Wiring,
    in1: Wiring,
    dsw1: Wiring,
    dsw2: Wiring,
    feature: Option<Feature>,
    /// Those that are not contacts.
    switches: &'static [Switch],
}

/// The controls and switches of one kind of cabinet.
#[derive(Clone, Copy)]
pub struct Controls {
    layout: &'static Layout,
}

impl Controls {
    /// Every kind.
    pub fn all() -> impl Iterator<Item = Self> {
        layouts::ALL.iter().map(|layout| Self { layout })
    }

    /// The kind with this [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|controls| controls.name() == name)
    }

    /// The name of a MAME set that has these controls.
    pub fn name(self) -> &'static str {
        self.layout.name
    }

    /// The inputs as the cabinet leaves the factory.
    pub fn factory_inputs(self) -> Inputs {
        // pacboard 0.1.0 ran these on Pac-Man's wiring, which is all that its files can say.
        let is_wired_as_pac_man = ["mspacman", "pacmanpe", "pacuman"].contains(&self.name());
        let controls = if is_wired_as_pac_man { Self::default() } else { self };
        Inputs {
            held: Buttons::NONE,
            dsw1: self.layout.dsw1.default,
            dsw2: self.layout.dsw2.default,
            rack_test: false,
            cocktail: false,
            service_mode: false,
            coins_swapped: self.layout.in0.bits(COIN1) != controls.layout.in0.bits(COIN1),
            controls,
        }
    }

    /// Every switch that has a known meaning.
    pub fn switches(self) -> impl Iterator<Item = Switch> {
        let contacts = Switch::CONTACTS.into_iter().filter(move |switch| switch.is_wired_in(self));
        self.layout.switches.iter().copied().chain(contacts)
    }

    /// Whether pressing `button` does anything.
    pub fn has(self, button: Button) -> bool {
        self.is_wired(button.contact())
            || self.feature() == Some(Feature::Trackball) && Button::STICK.contains(&button)
    }

    /// Whether a stick can be pushed two ways at once.
    pub fn is_eight_way(self) -> bool {
        matches!(self.feature(), Some(Feature::EightWay | Feature::Trackball))
    }

    fn is_wired(self, contact: Contacts) -> bool {
        Port::ALL.into_iter().any(|port| self.wiring(port).bits(contact) != 0)
    }

    pub(crate) fn feature(self) -> Option<Feature> {
        self.layout.feature
    }

    pub(crate) fn wiring(self, port: Port) -> &'static Wiring {
        match port {
            Port::In0 => &self.layout.in0,
            Port::In1 => &self.layout.in1,
            Port::Dsw1 => &self.layout.dsw1,
            Port::Dsw2 => &self.layout.dsw2,
        }
    }
}

impl Default for Controls {
    /// Pac-Man's.
    fn default() -> Self {
        Self { layout: &layouts::PACMAN }
    }
}

impl PartialEq for Controls {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Controls {}

impl fmt::Debug for Controls {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
