//! minifb's keyboard and mouse, and the clipboard, as egui's events.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Instant;

use arboard::Clipboard;
use egui::{CursorIcon, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Vec2, pos2, vec2};
use minifb::{CursorStyle, InputCallback, Key as WindowKey, MouseButton, MouseMode, Window};

const BUTTONS: [(MouseButton, PointerButton); 2] =
    [(MouseButton::Left, PointerButton::Primary), (MouseButton::Right, PointerButton::Secondary)];
/// The points that one notch of the wheel scrolls.
const NOTCH: f32 = 48.0;

/// What has happened and has not yet been handed over.
#[derive(Default)]
struct Queue {
    events: VecDeque<Event>,
    modifiers: Modifiers,
}

struct Keyboard(Rc<RefCell<Queue>>);

impl InputCallback for Keyboard {
    fn add_char(&mut self, code: u32) {
        let queue = &mut *self.0.borrow_mut();
        // Windows reports AltGr as Ctrl and Alt.
        let is_shortcut = queue.modifiers.command && !queue.modifiers.alt;
        let typed = char::from_u32(code).filter(|typed| !typed.is_control() && !is_shortcut);
        queue.events.extend(typed.map(|typed| Event::Text(typed.into())));
    }

    fn set_key_state(&mut self, key: WindowKey, pressed: bool) {
        use WindowKey::*;
        let Queue { events, modifiers } = &mut *self.0.borrow_mut();
        let is_shortcut = pressed && modifiers.command && !modifiers.alt;
        match key {
            LeftShift | RightShift => modifiers.shift = pressed,
            LeftAlt | RightAlt => modifiers.alt = pressed,
            LeftCtrl | RightCtrl => (modifiers.ctrl, modifiers.command) = (pressed, pressed),
            LeftSuper | RightSuper if cfg!(target_os = "macos") => {
                (modifiers.mac_cmd, modifiers.command) = (pressed, pressed);
            }
            C if is_shortcut => events.push_back(Event::Copy),
            X if is_shortcut => events.push_back(Event::Cut),
            V if is_shortcut => events.push_back(Event::Paste(String::new())),
            _ => {
                // The two libraries have the same names for all the keys that matter here.
                let name = format!("{key:?}");
                let key = if key == NumPadEnter { Some(Key::Enter) } else { Key::from_name(&name) };
                let modifiers = *modifiers;
                events.extend(key.map(|key| Event::Key {
                    key,
                    physical_key: None,
                    pressed,
                    repeat: false,
                    modifiers,
                }));
            }
        }
    }
}

/// A window's input devices.
pub(crate) struct Input {
    queue: Rc<RefCell<Queue>>,
    scale: f32,
    pointer: Option<Pos2>,
    held: [bool; BUTTONS.len()],
    was_active: bool,
    cursor: CursorIcon,
    /// On X11, what was copied lasts only as long as this does.
    clipboard: Option<Clipboard>,
    start: Instant,
}

impl Input {
    pub(crate) fn attach(window: &mut Window, scale: f32) -> Self {
        let queue = Rc::<RefCell<Queue>>::default();
        window.set_input_callback(Box::new(Keyboard(queue.clone())));
        Self {
            queue,
            scale,
            pointer: None,
            held: [false; BUTTONS.len()],
            was_active: false,
            cursor: CursorIcon::Default,
            clipboard: None,
            start: Instant::now(),
        }
    }

    /// Call this after each of the window's updates, which forget the wheel's movement.
    pub(crate) fn poll(&mut self, window: &mut Window) {
        let Queue { events, modifiers } = &mut *self.queue.borrow_mut();
        // Keys that are let go in another window are never reported.
        let is_active = window.is_active();
        if std::mem::replace(&mut self.was_active, is_active) && !is_active {
            *modifiers = Modifiers::NONE;
        }
        let modifiers = *modifiers;

        let mode = if self.held.contains(&true) { MouseMode::Pass } else { MouseMode::Discard };
        let pointer = window.get_mouse_pos(mode).map(|(x, y)| pos2(x, y) / self.scale);
        if std::mem::replace(&mut self.pointer, pointer) != pointer {
            events.push_back(pointer.map_or(Event::PointerGone, Event::PointerMoved));
        }
        for ((own, button), held) in BUTTONS.into_iter().zip(&mut self.held) {
            let pressed = window.get_mouse_down(own);
            if let Some(pos) = pointer.filter(|_| pressed != *held) {
                *held = pressed;
                events.push_back(Event::PointerButton { pos, button, pressed, modifiers });
            }
        }
        if let Some((x, y)) = window.get_scroll_wheel() {
            events.push_back(Event::MouseWheel {
                unit: egui::MouseWheelUnit::Point,
                delta: notches(vec2(x, y)) * NOTCH,
                phase: egui::TouchPhase::Move,
                modifiers,
            });
        }
    }

    pub(crate) fn is_waiting(&self) -> bool {
        !self.queue.borrow().events.is_empty()
    }

    /// The events for one redraw. Widgets see those all at once, so they end at the first one
    /// whose place in the order matters, and fast typing is not muddled.
    pub(crate) fn take(&mut self) -> RawInput {
        let (mut events, modifiers) = {
            let Queue { events, modifiers } = &mut *self.queue.borrow_mut();
            let count = match events.iter().position(is_decisive) {
                // A click may take the keyboard away, so what was typed before it goes first.
                Some(at) if matches!(events[at], Event::PointerButton { .. }) => at.max(1),
                Some(at) => at + 1,
                None => events.len(),
            };
            (Vec::from_iter(events.drain(..count)), *modifiers)
        };
        for event in &mut events {
            if let Event::Paste(text) = event {
                *text = self.clipboard().and_then(Clipboard::get_text).unwrap_or_default();
            }
        }
        let time = Some(self.start.elapsed().as_secs_f64());
        RawInput { events, modifiers, time, ..RawInput::default() }
    }

    pub(crate) fn copy(&mut self, text: String) -> Result<(), arboard::Error> {
        self.clipboard()?.set_text(text)
    }

    fn clipboard(&mut self) -> Result<&mut Clipboard, arboard::Error> {
        let clipboard = self.clipboard.take().map_or_else(Clipboard::new, Ok)?;
        Ok(self.clipboard.insert(clipboard))
    }

    pub(crate) fn set_cursor(&mut self, window: &mut Window, icon: CursorIcon) {
        if std::mem::replace(&mut self.cursor, icon) != icon {
            window.set_cursor_style(match icon {
                CursorIcon::Text => CursorStyle::Ibeam,
                CursorIcon::ResizeHorizontal => CursorStyle::ResizeLeftRight,
                CursorIcon::ResizeVertical => CursorStyle::ResizeUpDown,
                CursorIcon::Grabbing => CursorStyle::ClosedHand,
                _ => CursorStyle::Arrow,
            });
        }
    }
}

fn is_decisive(event: &Event) -> bool {
    match event {
        Event::Key { key, pressed, .. } => {
            *pressed && key.symbol_or_name().len() > 1 && *key != Key::Space
        }
        Event::PointerButton { .. } => true,
        _ => false,
    }
}

/// X11 counts notches, and the other platforms count ten or more units to one.
fn notches(wheel: Vec2) -> Vec2 {
    if wheel.abs().max_elem() >= 10.0 || cfg!(target_os = "macos") { wheel / 12.0 } else { wheel }
}
