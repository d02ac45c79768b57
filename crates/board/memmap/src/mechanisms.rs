//! The two controls that do more than close a contact.

use pacboard_bus::Exchange;

use crate::controls::{COIN1, COIN2, COIN3, Feature};
use crate::{Button, Inputs, Port};

/// How far the stick rolls the trackball in a frame. Past 7, a program could not tell which way.
const TRACKBALL_SPEED: u8 = 3;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Mechanisms {
    /// The coin bits of IN0 that were closed in the last frame.
    coins_before: u8,
    /// The coin bits that are in the second frame of their pulse.
    coins_falling: u8,
    /// How far the trackball has rolled to the right, and up.
    rolled_right: u8,
    rolled_up: u8,
}

impl Mechanisms {
    pub(crate) fn read(&self, inputs: &Inputs, port: Port) -> u8 {
        let closed = inputs.closed(port);
        let counted = |level: u8, rolled: u8| level & 0xF0 | level.wrapping_add(rolled) & 0x0F;
        match (inputs.controls.feature(), port) {
            (Some(Feature::CoinPulses), Port::In0) => {
                inputs.level(port, closed & !self.coins_before | self.coins_falling)
            }
            (Some(Feature::Trackball), Port::In0) => {
                counted(inputs.level(port, closed), self.rolled_right)
            }
            (Some(Feature::Trackball), Port::In1) => {
                counted(inputs.level(port, closed), self.rolled_up)
            }
            _ => inputs.level(port, closed),
        }
    }

    pub(crate) fn end_frame(&mut self, inputs: &Inputs) {
        match inputs.controls.feature() {
            Some(Feature::CoinPulses) => {
                let slots = inputs.controls.wiring(Port::In0).bits(COIN1 | COIN2 | COIN3);
                let coins = inputs.closed(Port::In0) & slots;
                self.coins_falling = coins & !self.coins_before & !self.coins_falling;
                self.coins_before = coins;
            }
            Some(Feature::Trackball) => {
                let push = |button| TRACKBALL_SPEED * u8::from(inputs.held.contains(button));
                let roll = |count: u8, more, less| {
                    count.wrapping_add(push(more)).wrapping_sub(push(less)) & 0x0F
                };
                self.rolled_right = roll(self.rolled_right, Button::Right, Button::Left);
                self.rolled_up = roll(self.rolled_up, Button::Up, Button::Down);
            }
            Some(Feature::EightWay) | None => {}
        }
    }

    pub(crate) fn exchange(&mut self, state: &mut Exchange) {
        let Self { coins_before, coins_falling, rolled_right, rolled_up } = self;
        for byte in [coins_before, coins_falling, rolled_right, rolled_up] {
            state.byte(byte);
        }
    }
}
