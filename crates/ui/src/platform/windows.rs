//! Windows. minifb's keys already go by position here.

use minifb::Window;
use pacboard_player::{Event, Key};
use winsafe::{HMONITOR, POINT, co};

use super::{Input, Placement, Platform};

pub(super) fn prepare_process() {
    // Otherwise Windows enlarges the picture itself, and blurs it. This fails only if a manifest
    // has said so already.
    let _ = winsafe::SetProcessDPIAware();
}

pub(crate) fn attach(_: &mut Window) -> Box<dyn Platform> {
    Box::new(Windows { is_alt_down: false })
}

struct Windows {
    is_alt_down: bool,
}

impl Platform for Windows {
    /// minifb never reports Alt, so Alt+Enter would start a game and Alt+F4 would do nothing.
    fn key_events(&mut self, inputs: Vec<Input>) -> Vec<Event> {
        let mut events = Vec::from_iter(inputs.into_iter().filter_map(Input::into_event));
        let down = winsafe::GetAsyncKeyState(co::VK::MENU);
        let has_changed = std::mem::replace(&mut self.is_alt_down, down) != down;
        if has_changed && let Some(key) = Key::named("LeftAlt") {
            // Alt goes down before the key that it changes, and comes up after it.
            events.insert(if down { 0 } else { events.len() }, Event::Key { key, down });
        }
        events
    }

    fn monitor(&self, window: &Window) -> Option<Placement> {
        let Placement { left, top, width, height } = self.placement(window);
        let centre = POINT::with(left as i32 + width as i32 / 2, top as i32 + height as i32 / 2);
        let monitor = HMONITOR::MonitorFromPoint(centre, co::MONITOR::DEFAULTTONEAREST);
        let edges = monitor.GetMonitorInfo().ok()?.rcMonitor;
        Some(Placement {
            left: edges.left as isize,
            top: edges.top as isize,
            width: (edges.right - edges.left) as usize,
            height: (edges.bottom - edges.top) as usize,
        })
    }
}
