//! What minifb lacks or gets wrong, in one module for each platform.

#[cfg(target_os = "macos")]
mod macos;
#[cfg(all(unix, not(target_os = "macos")))]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(target_os = "macos")]
use macos as native;
use minifb::Window;
use pacboard_player::{Event, Key};
#[cfg(all(unix, not(target_os = "macos")))]
use unix as native;
#[cfg(windows)]
use windows as native;

pub(crate) use native::attach;

/// Gets the process ready for windows. Call it at the start of `main`, before anything is read or
/// printed: on Linux it may start the program again, with another environment.
pub fn prepare_process() {
    native::prepare_process();
}

/// Shows an error in a box, if the terminal that it was printed on will close before it is read.
pub fn show_last_words(text: &str) {
    #[cfg(windows)]
    native::show_last_words(text);
    #[cfg(not(windows))]
    let _ = text;
}

/// What minifb reports of the keyboard.
pub(crate) enum Input {
    Key {
        key: Key,
        down: bool,
    },
    #[cfg_attr(any(windows, target_os = "macos"), allow(dead_code))]
    Typed(char),
}

impl Input {
    fn into_event(self) -> Option<Event> {
        match self {
            Self::Key { key, down } => Some(Event::Key { key, down }),
            Self::Typed(_) => None,
        }
    }
}

/// Where a window or a monitor is on the desktop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub(crate) left: isize,
    pub(crate) top: isize,
    pub(crate) width: usize,
    pub(crate) height: usize,
}

/// How a window comes to fill the monitor.
pub(crate) enum FullScreen {
    /// The platform has seen to it.
    Done,
    /// It takes a new window, with no border, in this place.
    Cover(Placement),
}

/// A platform's ways round minifb. What it leaves out is as minifb has it.
pub(crate) trait Platform {
    /// The presses and releases, by position on the keyboard, given what minifb has reported.
    fn key_events(&mut self, inputs: Vec<Input>) -> Vec<Event> {
        inputs.into_iter().filter_map(Input::into_event).collect()
    }

    fn has_focus(&self, window: &mut Window) -> bool {
        window.is_active()
    }

    /// Shows the parts of a picture that have changed. Returns false if minifb must show it all.
    fn send_changes(
        &mut self,
        _pixels: &[u32],
        _width: usize,
        _changes: &[pacboard_view::Area],
    ) -> bool {
        false
    }

    /// Marks another window as pacboard's.
    fn adopt(&self, _other: &mut Window) {}

    /// The window's corner, as `set_position` takes it, and the size of its inside.
    fn placement(&self, window: &Window) -> Placement {
        let (left, top) = window.get_position();
        let (width, height) = window.get_size();
        Placement { left, top, width, height }
    }

    /// The monitor that the window is on.
    fn monitor(&self, window: &Window) -> Option<Placement>;

    fn set_fullscreen(&mut self, window: &Window, is_full: bool) -> anyhow::Result<FullScreen> {
        match self.monitor(window) {
            _ if !is_full => Ok(FullScreen::Done),
            Some(monitor) => Ok(FullScreen::Cover(monitor)),
            None => anyhow::bail!(
                "pacboard cannot fill this screen itself. Use the desktop's own key for that"
            ),
        }
    }
}
