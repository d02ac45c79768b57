//! Windows. minifb's keys already go by position here.

use minifb::Window;
use pacboard_player::{Event, Key};
use winsafe::prelude::*;
use winsafe::{HMONITOR, HPROCESSLIST, HWND, MONITORINFOEX, POINT, co};

use super::{Input, Placement, Platform};

pub(super) fn prepare_process() {
    // Otherwise Windows enlarges the picture itself, and blurs it. This fails only if a manifest
    // has said so already.
    let _ = winsafe::SetProcessDPIAware();
}

pub(super) fn show_last_words(text: &str) {
    // A program that Explorer starts has a console of its own, which closes with it.
    if parent_name().is_some_and(|name| name.eq_ignore_ascii_case("explorer.exe")) {
        let _ = HWND::NULL.MessageBox(text, "pacboard cannot go on", co::MB::ICONERROR);
    }
}

fn parent_name() -> Option<String> {
    let mut list = HPROCESSLIST::CreateToolhelp32Snapshot(co::TH32CS::SNAPPROCESS, None).ok()?;
    let processes =
        Vec::from_iter(list.iter_processes().map_while(Result::ok).map(|process| {
            (process.th32ProcessID, process.th32ParentProcessID, process.szExeFile())
        }));
    let (_, parent, _) = processes.iter().find(|(id, ..)| *id == std::process::id())?;
    let (.., name) = processes.iter().find(|(id, ..)| id == parent)?;
    Some(name.clone())
}

pub(crate) fn attach(_: &mut Window) -> Box<dyn Platform> {
    Box::new(Windows { is_alt_down: false })
}

struct Windows {
    is_alt_down: bool,
}

impl Platform for Windows {
    /// minifb never reports Alt, so Alt+Enter would start a game and Alt+F4 would do nothing.
    fn key_events(&mut self, inputs: &[Input]) -> Vec<Event> {
        let mut events = Vec::from_iter(inputs.iter().filter_map(Input::game_event));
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
        let centre = POINT::new(left as i32 + width as i32 / 2, top as i32 + height as i32 / 2);
        monitor_at(centre)
    }
}

fn monitor_at(point: POINT) -> Option<Placement> {
    let monitor = HMONITOR::MonitorFromPoint(point, co::MONITOR::DEFAULTTONEAREST);
    let mut info = MONITORINFOEX::default();
    monitor.GetMonitorInfo(&mut info).ok()?;
    let edges = info.rcMonitor;
    Some(Placement {
        left: edges.left as isize,
        top: edges.top as isize,
        width: (edges.right - edges.left) as usize,
        height: (edges.bottom - edges.top) as usize,
    })
}

pub(crate) fn with_screen_size<T>(open: impl FnOnce(Option<(usize, usize)>) -> T) -> T {
    // The main monitor has its corner there.
    open(monitor_at(POINT::new(0, 0)).map(|it| (it.width, it.height)))
}
