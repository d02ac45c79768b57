//! The host's events as egui's, in batches that keep their order.

use std::collections::VecDeque;

use egui::{Key, PointerButton, Pos2, RawInput, pos2, vec2};

use crate::event::{Event, Modifiers};

/// The points that one notch of the wheel scrolls.
const NOTCH: f32 = 48.0;

/// What has happened and has not been drawn yet.
#[derive(Default)]
pub(crate) struct Input {
    events: VecDeque<egui::Event>,
    modifiers: egui::Modifiers,
    pointer: Pos2,
    held: Vec<PointerButton>,
}

impl Input {
    /// `scale` is the pixels to a point.
    pub(crate) fn add(&mut self, event: Event, scale: f32) {
        // A host that polls the mouse learns of a release after the keys that followed it. A text
        // box takes the keyboard for as long as the button is down on it, even back from Enter.
        // So typing ends a click.
        if matches!(event, Event::Text(_) | Event::Paste(_) | Event::Key { key: Key::Enter, .. }) {
            self.set_button(PointerButton::Primary, false);
        }
        let modifiers = self.modifiers;
        let event = match event {
            Event::Text(character) if character.is_control() => return,
            Event::Text(character) => egui::Event::Text(character.into()),
            Event::Key { key, pressed } => {
                egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }
            }
            Event::Modifiers(Modifiers { shift, alt, ctrl, command: mac_cmd }) => {
                self.modifiers =
                    egui::Modifiers { shift, alt, ctrl, mac_cmd, command: ctrl || mac_cmd };
                return;
            }
            Event::PointerMoved { x, y } => {
                self.pointer = pos2(x, y) / scale;
                egui::Event::PointerMoved(self.pointer)
            }
            Event::PointerGone => egui::Event::PointerGone,
            Event::Button { button, pressed } => return self.set_button(button, pressed),
            Event::Wheel { x, y } => egui::Event::MouseWheel {
                unit: egui::MouseWheelUnit::Point,
                delta: vec2(x, y) * NOTCH,
                phase: egui::TouchPhase::Move,
                modifiers,
            },
            Event::Zoom(_) => return,
            Event::Copy => egui::Event::Copy,
            Event::Cut => egui::Event::Cut,
            Event::Paste(text) => egui::Event::Paste(text),
        };
        self.events.push_back(event);
    }

    fn set_button(&mut self, button: PointerButton, pressed: bool) {
        if self.held.contains(&button) == pressed {
            return;
        }
        self.held.retain(|&other| other != button);
        self.held.extend(pressed.then_some(button));
        let Self { pointer: pos, modifiers, .. } = *self;
        self.events.push_back(egui::Event::PointerButton { pos, button, pressed, modifiers });
    }

    pub(crate) fn is_waiting(&self) -> bool {
        !self.events.is_empty()
    }

    /// The events for one redraw. Widgets see those all at once, so they end at the first one
    /// whose place in the order matters, and fast typing is not muddled.
    pub(crate) fn take_batch(&mut self) -> RawInput {
        let is_click = |event: &egui::Event| matches!(event, egui::Event::PointerButton { .. });
        let is_key = |event: &egui::Event| matches!(event, egui::Event::Key { pressed: true, .. });
        let count = match self.events.iter().position(|event| is_click(event) || is_key(event)) {
            // A click may take the keyboard away, so what was typed before it goes first.
            Some(index) if is_click(&self.events[index]) => index.max(1),
            Some(index) => index + 1,
            None => self.events.len(),
        };
        let events = self.events.drain(..count).collect();
        RawInput { events, modifiers: self.modifiers, ..RawInput::default() }
    }
}
