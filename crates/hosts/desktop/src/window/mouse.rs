//! minifb's mouse, which is only a state to look at, as events.

use minifb::{MouseButton, MouseMode, Window};
use pacboard_panels::{Event, PointerButton};
use pacboard_player::Gesture;

const BUTTONS: [(MouseButton, PointerButton); 2] =
    [(MouseButton::Left, PointerButton::Primary), (MouseButton::Right, PointerButton::Secondary)];

#[derive(Default)]
pub(super) struct Mouse {
    pointer: Option<(f32, f32)>,
    held: [bool; BUTTONS.len()],
    /// How far the wheel has turned and not been reported, in minifb's units.
    wheel: Option<(f32, f32)>,
}

impl Mouse {
    /// Call this just before each update of the window, which forgets the wheel's movement. On
    /// Windows and macOS, that may have come during an update of another window.
    pub(super) fn keep_wheel(&mut self, window: &Window) {
        if let Some((x, y)) = window.get_scroll_wheel() {
            let (earlier_x, earlier_y) = self.wheel.unwrap_or_default();
            self.wheel = Some((earlier_x + x, earlier_y + y));
        }
    }

    /// Adds what has happened since the last call to `events`.
    pub(super) fn read(&mut self, window: &mut Window, events: &mut Vec<Event>) {
        let buttons_down = BUTTONS.map(|(button, _)| window.get_mouse_down(button));
        if buttons_down != self.held {
            // On X11, minifb asks where the pointer is before it reads the buttons' events. So a
            // click could land where the pointer was before. Another update asks again.
            self.keep_wheel(window);
            window.update();
        }

        let mode = if self.held.contains(&true) { MouseMode::Pass } else { MouseMode::Discard };
        let pointer = window.get_mouse_pos(mode);
        if pointer != self.pointer {
            self.pointer = pointer;
            events.push(pointer.map_or(Event::PointerGone, |(x, y)| Event::PointerMoved { x, y }));
        }
        for (index, (_, button)) in BUTTONS.into_iter().enumerate() {
            let pressed = buttons_down[index];
            if pointer.is_some() && pressed != self.held[index] {
                self.held[index] = pressed;
                events.push(Event::Button { button, pressed });
            }
        }
        if let Some((x, y)) = self.wheel.take() {
            events.push(Event::Wheel { x: x / units_per_notch(), y: y / units_per_notch() });
        }
    }

    /// The same, for the game's menu.
    pub(super) fn gestures(&mut self, window: &mut Window) -> Vec<pacboard_player::Event> {
        let mut events = Vec::new();
        self.read(window, &mut events);
        let Some((x, y)) = self.pointer else { return Vec::new() };
        let gestures = events.into_iter().filter_map(|event| match event {
            Event::PointerMoved { .. } => Some(Gesture::Hover),
            Event::Button { button: PointerButton::Primary, pressed: true } => Some(Gesture::Click),
            Event::Button { pressed: true, .. } => Some(Gesture::RightClick),
            Event::Wheel { y, .. } => Some(Gesture::Scroll(-(y.abs().ceil().copysign(y) as isize))),
            _ => None,
        });
        let (x, y) = (x as usize, y as usize);
        gestures.map(|gesture| pacboard_player::Event::Pointer { x, y, gesture }).collect()
    }
}

/// What minifb reports for one notch of the wheel, away from the user.
fn units_per_notch() -> f32 {
    if cfg!(windows) {
        12.0
    } else if cfg!(target_os = "macos") {
        3.0
    } else if std::env::var_os("WAYLAND_DISPLAY").is_some() {
        // minifb tries Wayland first, and has its wheel the wrong way round.
        -10.0
    } else {
        // X11 gives a press and a release, and minifb counts both.
        2.0
    }
}
