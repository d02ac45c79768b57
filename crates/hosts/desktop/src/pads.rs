//! Gamepads and USB sticks, through gilrs.

use gilrs::{Axis, Button, EventType, GamepadId, Gilrs, GilrsBuilder};
use pacboard_player::{Event, PadButton};

pub(crate) struct Pads {
    /// `None` where the system offers no pads, as in many containers.
    gilrs: Option<Gilrs>,
    /// The pad that has each number. A new one takes the first number that is free.
    seats: Vec<Option<GamepadId>>,
    /// The pads that were there at the start, and have yet to be announced.
    waiting: Vec<GamepadId>,
}

impl Pads {
    pub(crate) fn open() -> Self {
        let gilrs = GilrsBuilder::new().with_force_feedback(false).build().ok();
        let waiting = gilrs.iter().flat_map(Gilrs::gamepads).map(|(id, _)| id).collect();
        Self { gilrs, seats: Vec::new(), waiting }
    }

    /// What has happened since the last call.
    pub(crate) fn poll(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        let Some(gilrs) = &mut self.gilrs else { return events };
        for id in self.waiting.drain(..) {
            seat(&mut self.seats, gilrs, id, &mut events);
        }
        while let Some(gilrs::Event { id, event, .. }) = gilrs.next_event() {
            let pad = seat(&mut self.seats, gilrs, id, &mut events);
            let (button, code, down) = match event {
                EventType::ButtonPressed(button, code) => (button, code, true),
                EventType::ButtonReleased(button, code) => (button, code, false),
                EventType::AxisChanged(Axis::LeftStickX | Axis::LeftStickY, ..) => {
                    let [x, y] = [Axis::LeftStickX, Axis::LeftStickY]
                        .map(|axis| gilrs.gamepad(id).value(axis));
                    events.push(Event::PadStick { pad, x, y });
                    continue;
                }
                EventType::Disconnected => {
                    self.seats[pad] = None;
                    events.push(Event::PadGone { pad });
                    continue;
                }
                _ => continue,
            };
            // The upper half of a code says only that it is a button.
            let numbered = PadButton::Numbered(code.into_u32() & 0xFFFF);
            let button = name(button).and_then(PadButton::named).unwrap_or(numbered);
            events.push(Event::PadButton { pad, button, down });
        }
        events
    }
}

/// The number of pad `id`. One that has none is given one, and announced.
fn seat(
    seats: &mut Vec<Option<GamepadId>>,
    gilrs: &Gilrs,
    id: GamepadId,
    events: &mut Vec<Event>,
) -> usize {
    if let Some(pad) = seats.iter().position(|&seat| seat == Some(id)) {
        return pad;
    }
    let pad = seats.iter().position(Option::is_none).unwrap_or(seats.len());
    seats.resize(seats.len().max(pad + 1), None);
    seats[pad] = Some(id);
    events.push(Event::PadConnected { pad, name: gilrs.gamepad(id).name().into() });
    pad
}

fn name(button: Button) -> Option<&'static str> {
    Some(match button {
        Button::DPadUp => "Up",
        Button::DPadDown => "Down",
        Button::DPadLeft => "Left",
        Button::DPadRight => "Right",
        Button::South => "South",
        Button::East => "East",
        Button::West => "West",
        Button::North => "North",
        Button::C => "C",
        Button::Z => "Z",
        Button::Select => "Select",
        Button::Start => "Start",
        Button::Mode => "Mode",
        Button::LeftTrigger => "L1",
        Button::RightTrigger => "R1",
        Button::LeftTrigger2 => "L2",
        Button::RightTrigger2 => "R2",
        Button::LeftThumb => "L3",
        Button::RightThumb => "R3",
        Button::Unknown => return None,
    })
}
