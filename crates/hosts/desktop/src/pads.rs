//! Gamepads and USB sticks, through gilrs.

use gilrs::ev::filter::{Jitter, axis_dpad_to_button, deadzone};
use gilrs::{Axis, Button, EventType, Filter, Gamepad, GamepadId, Gilrs, GilrsBuilder};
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
        // `poll` filters the events, as gilrs would drop a d-pad's first move to an axis's low end.
        let builder = GilrsBuilder::new().with_default_filters(false).set_update_state(false);
        let gilrs = builder.with_force_feedback(false).build().ok();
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
        while let Some(raw @ gilrs::Event { id, .. }) = gilrs.next_event() {
            let pad = seat(&mut self.seats, gilrs, id, &mut events);
            if let Some(ends) = ends_of_dpad_axis(&gilrs.gamepad(id), raw.event) {
                if let EventType::ButtonChanged(_, position, _) = raw.event {
                    let pressed = [position < 0.25, position > 0.75];
                    for (end, down) in ends.into_iter().zip(pressed) {
                        let button = name(end).and_then(PadButton::named);
                        events.extend(button.map(|button| Event::PadButton { pad, button, down }));
                    }
                }
                gilrs.update(&raw);
                continue;
            }
            let filtered = (raw.filter_ev(&axis_dpad_to_button, gilrs))
                .filter_ev(&Jitter::new(), gilrs)
                .filter_ev(&deadzone, gilrs);
            let Some(filtered) = filtered.filter(|event| !event.is_dropped()) else { continue };
            gilrs.update(&filtered);
            let (button, code, down) = match filtered.event {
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

/// If `event` is from an axis that is two directions of a d-pad, those at its low and high ends.
///
/// gilrs's table has them as `dpleft:-a0,dpright:+a0`. It drops the signs, and is left with one of
/// the two buttons, which has the whole axis.
fn ends_of_dpad_axis(pad: &Gamepad, event: EventType) -> Option<[Button; 2]> {
    let (EventType::ButtonChanged(button, _, code)
    | EventType::ButtonPressed(button, code)
    | EventType::ButtonReleased(button, code)) = event
    else {
        return None;
    };
    let pairs = [[Button::DPadLeft, Button::DPadRight], [Button::DPadUp, Button::DPadDown]];
    let ends = pairs.into_iter().find(|ends| ends.contains(&button))?;
    // Only an axis has a dead zone.
    let is_axis = pad.deadzone(code).is_some();
    (is_axis && ends.iter().any(|&end| pad.button_code(end).is_none())).then_some(ends)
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
