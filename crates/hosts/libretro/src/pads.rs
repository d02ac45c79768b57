//! From the RetroPad to the cabinet's contacts.

use libretro::{Environment, InputDescriptor, JoypadButton, Runtime};
use pacboard_machine::{Button, Buttons, Inputs, Machine};

struct Wire {
    port: u32,
    button: JoypadButton,
    contact: Button,
    label: &'static str,
}

const fn wire(port: u32, button: JoypadButton, contact: Button, label: &'static str) -> Wire {
    Wire { port, button, contact, label }
}

/// A state names a wire by its place here, so add only at the end.
#[rustfmt::skip]
const WIRES: &[Wire] = {
    use {Button::*, JoypadButton as Pad};
    &[
        wire(0, Pad::Up,     Up,        "Up"),
        wire(0, Pad::Down,   Down,      "Down"),
        wire(0, Pad::Left,   Left,      "Left"),
        wire(0, Pad::Right,  Right,     "Right"),
        wire(0, Pad::Select, Coin1,     "Coin"),
        wire(0, Pad::Start,  Start1,    "One player"),
        wire(0, Pad::R2,     Start2,    "Two players"),
        wire(0, Pad::L3,     Service,   "Service credit"),
        wire(0, Pad::R3,     Test,      "Service switch (hold)"),
        wire(0, Pad::B,      Button1,   "Button 1"),
        wire(0, Pad::A,      Button2,   "Button 2"),
        wire(0, Pad::Y,      Button3,   "Button 3"),
        wire(0, Pad::X,      Button4,   "Button 4"),
        wire(0, Pad::L,      Button5,   "Button 5"),
        wire(0, Pad::R,      Button6,   "Button 6"),
        wire(1, Pad::Up,     Up2,       "Up"),
        wire(1, Pad::Down,   Down2,     "Down"),
        wire(1, Pad::Left,   Left2,     "Left"),
        wire(1, Pad::Right,  Right2,    "Right"),
        wire(1, Pad::Select, Coin2,     "Coin"),
        wire(1, Pad::Start,  Start2,    "Two players"),
        wire(1, Pad::B,      P2Button1, "Button 1"),
        wire(1, Pad::A,      P2Button2, "Button 2"),
        wire(1, Pad::Y,      P2Button3, "Button 3"),
        wire(1, Pad::X,      P2Button4, "Button 4"),
        wire(1, Pad::L,      P2Button5, "Button 5"),
        wire(1, Pad::R,      P2Button6, "Button 6"),
    ]
};

/// What is held on both pads.
#[derive(Default)]
pub(crate) struct Pads {
    /// Places in [`WIRES`], oldest first. The 4-way rule needs the order, so a state has it too.
    pub(crate) held: Vec<u8>,
}

impl Pads {
    /// Names the buttons that this cabinet has, for the front end's menu.
    pub(crate) fn declare(machine: &Machine, environment: &mut Environment) {
        let controls = machine.inputs().controls;
        let wired = WIRES.iter().filter(|wire| controls.has(wire.contact));
        let named = wired.map(|wire| InputDescriptor::joypad(wire.port, wire.button, wire.label));
        environment.set_input_descriptors(&Vec::from_iter(named));
    }

    pub(crate) fn read(&mut self, runtime: &Runtime) {
        for (place, wire) in (0..).zip(WIRES) {
            if !runtime.joypad_pressed(wire.port, wire.button) {
                self.held.retain(|&held| held != place);
            } else if !self.held.contains(&place) {
                self.held.push(place);
            }
        }
    }

    /// The newest direction wins. Nothing is remembered, so a state and the pads decide it all.
    pub(crate) fn contacts(&self, inputs: Inputs) -> Buttons {
        let wires = self.held.iter().rev().filter_map(|&place| WIRES.get(usize::from(place)));
        let wanted = Vec::from_iter(wires.map(|wire| wire.contact));
        inputs.closed_by(&wanted, wanted.iter().any(|button| button.of_player_1().is_some()))
    }
}
