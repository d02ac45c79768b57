//! The controls and switches, and the ports through which the CPU reads them.

use pacboard_bus::Exchange;

use crate::buttons::Contacts;
use crate::controls::{COCKTAIL, COIN1, COIN2, RACK_TEST, TEST};
use crate::{Buttons, Controls};

/// An input port, in the order of Pac-Man's addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Port {
    /// Mostly player 1's stick and the coins.
    In0,
    /// Mostly player 2's stick and the start buttons.
    In1,
    /// The DIP switches.
    Dsw1,
    /// A second bank of them, which only Ponpoko and Pengo have.
    Dsw2,
}

impl Port {
    /// Every port.
    pub(crate) const ALL: [Self; 4] = [Self::In0, Self::In1, Self::Dsw1, Self::Dsw2];
}

/// What the input ports show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// The second bank of DIP switches.
    pub dsw2: u8,
    /// The test switch is left on.
    pub service_mode: bool,
    /// Which bit of which port each contact is wired to.
    pub controls: Controls,
}

impl Default for Inputs {
    /// Pac-Man's upright cabinet: one coin a play, three lives, and a bonus life at 10,000.
    fn default() -> Self {
        Controls::default().factory_inputs()
    }
}

impl Inputs {
    /// Whether the program sees a cocktail table, through whichever switch tells it so.
    pub fn is_cocktail(&self) -> bool {
        self.is_on(COCKTAIL)
    }

    /// Whether the port that `contact` is wired to shows it closed.
    pub(crate) fn is_on(&self, contact: Contacts) -> bool {
        Port::ALL.into_iter().any(|port| {
            let wiring = self.controls.wiring(port);
            (self.read(port) ^ wiring.default) & wiring.bits(contact) != 0
        })
    }

    /// The bits of `port` that closed contacts move from their default.
    pub(crate) fn closed(&self, port: Port) -> u8 {
        let mut contacts = self.held.contacts;
        if self.coins_swapped && (contacts & COIN1 == 0) != (contacts & COIN2 == 0) {
            contacts ^= COIN1 | COIN2;
        }
        for (is_on, contact) in
            [(self.rack_test, RACK_TEST), (self.cocktail, COCKTAIL), (self.service_mode, TEST)]
        {
            contacts |= if is_on { contact } else { 0 };
        }
        self.controls.wiring(port).bits(contacts) | self.held.bits_of(port)
    }

    /// The level of `port`, with these bits moved from their default.
    pub(crate) fn level(&self, port: Port, closed: u8) -> u8 {
        let default = self.controls.wiring(port).default;
        let at_rest = match port {
            Port::In0 | Port::In1 => default,
            Port::Dsw1 => self.dsw1,
            Port::Dsw2 => self.dsw2,
        };
        at_rest & !closed | !default & closed
    }

    /// The level of `port`, but for the coin pulses and trackball that a few cabinets have.
    pub fn read(&self, port: Port) -> u8 {
        self.level(port, self.closed(port))
    }

    pub(crate) fn exchange(&mut self, state: &mut Exchange) {
        self.held.exchange(state);
        state.byte(&mut self.dsw1);
        state.flag(&mut self.rack_test);
        state.flag(&mut self.cocktail);
        state.flag(&mut self.coins_swapped);
    }

    pub(crate) fn exchange_extras(&mut self, state: &mut Exchange) {
        self.held.exchange_extras(state);
        state.byte(&mut self.dsw2);
        state.flag(&mut self.service_mode);
    }
}
