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
use pacboard_player::Event;
#[cfg(all(unix, not(target_os = "macos")))]
use unix as native;
#[cfg(windows)]
use windows as native;

use super::keyboard::Input;
pub(super) use native::{attach, with_screen_size};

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
    /// Takes in its own events, after minifb has.
    fn update(&mut self) {}

    /// The presses and releases, by position on the keyboard, given what minifb has reported.
    fn key_events(&mut self, inputs: &[Input]) -> Vec<Event> {
        inputs.iter().filter_map(Input::game_event).collect()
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
