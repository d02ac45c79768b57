//! A window, for the game or for the debugger. Nothing outside this folder knows of minifb.
//!
//! | Module | What minifb lacks or gets wrong |
//! |---|---|
//! | `keyboard`, `typing` | The order of keys, modifiers, and what a shortcut types |
//! | `mouse` | Events in place of a state, and one size of notch |
//! | `picture` | Sending only what has changed |
//! | `platform` | Keys by their place, monitors and a full screen |
//! | `last_resort` | Completing a run's files when the display is lost |

mod keyboard;
mod last_resort;
mod mouse;
mod picture;
mod platform;
mod typing;

use std::time::{Duration, Instant};

use anyhow::Context;
use minifb::{CursorStyle, ScaleMode, WindowOptions};
use pacboard_panels::CursorIcon;
use pacboard_player::Event;

use keyboard::Listener;
pub(crate) use last_resort::with_last_resort;
use mouse::Mouse;
use picture::Shown;
use platform::{FullScreen, Placement, Platform};
pub use platform::{prepare_process, show_last_words};
use typing::Typing;

/// A larger window gets a picture of this size.
const LARGEST: usize = 8192;
/// minifb does not say when a window has been uncovered, so a still picture is sent this often.
const REFRESH: Duration = Duration::from_millis(100);
/// Room for two windows' borders, side by side.
const BORDERS: isize = 16;
/// Room for a title bar, and for the desktop's own bar.
const BARS: usize = 72;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Game,
    /// The game, with no border, where that is how to fill a monitor.
    Cover,
    Debugger,
}

pub(crate) struct Window {
    window: minifb::Window,
    platform: Box<dyn Platform>,
    listener: Listener,
    typing: Typing,
    /// What the game's latest keys would be to the panels.
    typed: Vec<pacboard_panels::Event>,
    mouse: Mouse,
    title: String,
    is_fullscreen: bool,
    shows_pointer: bool,
    /// Where it was, while a window that covers the monitor stands in for it.
    before_fullscreen: Option<Placement>,
    had_focus: bool,
    reported_size: (usize, usize),
    /// It comes after `window`, because Windows and macOS go on reading the last pixels sent.
    picture: Shown,
    sent_at: Instant,
}

fn open_minifb(
    role: Role,
    (width, height): (usize, usize),
    listener: &Listener,
) -> minifb::Result<minifb::Window> {
    let (title, scale_mode) = match role {
        Role::Game | Role::Cover => ("pacboard", ScaleMode::Center),
        Role::Debugger => ("pacboard debugger", ScaleMode::UpperLeft),
    };
    let is_bare = role == Role::Cover;
    let options = WindowOptions {
        resize: !is_bare,
        title: !is_bare,
        borderless: is_bare,
        none: is_bare,
        scale_mode,
        ..WindowOptions::default()
    };
    let mut window = minifb::Window::new(title, width, height, options)?;
    // The player paces by deadline, which does not drift.
    window.set_target_fps(0);
    window.set_input_callback(Box::new(listener.clone()));
    Ok(window)
}

impl Window {
    pub(crate) fn open(role: Role, size: (usize, usize)) -> anyhow::Result<Self> {
        let listener = Listener::default();
        let mut window = open_minifb(role, size, &listener)?;
        Ok(Self {
            platform: platform::attach(&mut window),
            window,
            listener,
            typing: Typing::default(),
            typed: Vec::new(),
            mouse: Mouse::default(),
            title: String::new(),
            is_fullscreen: false,
            shows_pointer: true,
            before_fullscreen: None,
            had_focus: false,
            reported_size: size,
            picture: Shown::default(),
            sent_at: Instant::now(),
        })
    }

    /// Opens the game's window. `wanted` is its size at `scale`, and a small screen gets a lower scale.
    /// Returns the size that was chosen too.
    pub(crate) fn open_to_fit(
        wanted: (usize, usize),
        scale: usize,
    ) -> anyhow::Result<(Self, (usize, usize))> {
        platform::with_screen_size(|screen| {
            let size =
                screen.and_then(|screen| fit_screen(screen, wanted, scale)).unwrap_or(wanted);
            Ok((Self::open(Role::Game, size)?, size))
        })
    }

    pub(crate) fn is_open(&self) -> bool {
        self.window.is_open()
    }

    pub(crate) fn size(&self) -> (usize, usize) {
        self.window.get_size()
    }

    pub(crate) fn set_title(&mut self, title: String) {
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }

    /// Takes in the desktop's events. Returns whether it has the keyboard, if that has changed.
    fn update(&mut self) -> Option<bool> {
        self.mouse.keep_wheel(&self.window);
        self.window.update();
        self.platform.update();
        let has_focus = self.platform.has_focus(&mut self.window);
        (std::mem::replace(&mut self.had_focus, has_focus) != has_focus).then_some(has_focus)
    }

    /// What has happened since the last call, for a game: keys go by their place.
    pub(crate) fn game_events(&mut self) -> Vec<Event> {
        let focus = self.update();
        let inputs = self.listener.take();
        self.typed = self.typing.events(&inputs, focus == Some(false));
        let mut events = self.platform.key_events(&inputs);
        events.extend(focus.map(Event::Focus));
        events.extend(self.mouse.gestures(&mut self.window));
        let (width, height) = self.size();
        // A minimised window has no size on Windows.
        if width > 0 && height > 0 && (width, height) != self.reported_size {
            self.reported_size = (width, height);
            events.push(Event::Resize { width: width.min(LARGEST), height: height.min(LARGEST) });
        }
        events
    }

    /// The keys of the latest [`game_events`](Self::game_events), as the panels take them.
    pub(crate) fn take_typed(&mut self) -> Vec<pacboard_panels::Event> {
        std::mem::take(&mut self.typed)
    }

    /// What has happened since the last call, for the panels: keys go by what they type.
    pub(crate) fn panel_events(&mut self) -> Vec<pacboard_panels::Event> {
        let has_lost_focus = self.update() == Some(false);
        let mut events = self.typing.events(&self.listener.take(), has_lost_focus);
        self.mouse.read(&mut self.window, &mut events);
        events
    }

    /// Copies what has changed, for [`present`](Self::present). It makes no call to the desktop.
    pub(crate) fn draw(&mut self, pixels: &[u32], size: (usize, usize)) {
        self.picture.update(pixels, size);
    }

    pub(crate) fn present(&mut self) -> anyhow::Result<()> {
        let changes = std::mem::take(&mut self.picture.changes);
        let Shown { pixels, size: (width, height), .. } = &self.picture;
        if pixels.is_empty() || self.platform.send_changes(pixels, *width, &changes) {
            return Ok(());
        }
        if changes.is_empty() && self.sent_at.elapsed() < REFRESH {
            return Ok(());
        }
        self.sent_at = Instant::now();
        self.mouse.keep_wheel(&self.window);
        self.window.update_with_buffer(pixels, *width, *height).context("cannot draw in the window")
    }

    pub(crate) fn set_cursor(&mut self, cursor: CursorIcon) {
        self.window.set_cursor_style(match cursor {
            CursorIcon::Text => CursorStyle::Ibeam,
            CursorIcon::ResizeHorizontal => CursorStyle::ResizeLeftRight,
            CursorIcon::ResizeVertical => CursorStyle::ResizeUpDown,
            CursorIcon::Grab => CursorStyle::OpenHand,
            CursorIcon::Grabbing => CursorStyle::ClosedHand,
            _ => CursorStyle::Arrow,
        });
    }

    /// A failure is returned only once.
    pub(crate) fn set_fullscreen(&mut self, is_full: bool) -> anyhow::Result<()> {
        if std::mem::replace(&mut self.is_fullscreen, is_full) == is_full {
            return Ok(());
        }
        if let Some(placement) = self.before_fullscreen.take() {
            self.replace_window(Role::Game, placement)?;
        } else if let FullScreen::Cover(monitor) =
            self.platform.set_fullscreen(&self.window, is_full)?
        {
            let placement = self.platform.placement(&self.window);
            self.replace_window(Role::Cover, monitor)?;
            self.before_fullscreen = Some(placement);
        }
        Ok(())
    }

    pub(crate) fn show_pointer(&mut self, is_shown: bool) {
        if std::mem::replace(&mut self.shows_pointer, is_shown) != is_shown {
            self.window.set_cursor_visibility(is_shown);
        }
    }

    fn replace_window(&mut self, role: Role, placement: Placement) -> anyhow::Result<()> {
        let mut window = open_minifb(role, (placement.width, placement.height), &self.listener)?;
        window.set_position(placement.left, placement.top);
        window.set_title(&self.title);
        self.window = window;
        self.shows_pointer = true;
        Ok(())
    }

    /// `wanted`, or less if a second window would not fit on the monitor so. It leaves this one in
    /// sight, unless it would then be narrower than `least_width`.
    pub(crate) fn size_beside(&self, wanted: (usize, usize), least_width: usize) -> (usize, usize) {
        let monitor = self.platform.monitor(&self.window);
        monitor.map_or(wanted, |monitor| fit_beside(monitor, self.size().0, wanted, least_width))
    }

    /// Puts `other` to the right of this window, and moves this one left if that is needed.
    pub(crate) fn make_room_for(&mut self, other: &mut Self) {
        let Some(monitor) = self.platform.monitor(&self.window) else { return };
        let own = self.platform.placement(&self.window);
        let (own_left, others) = side_by_side(monitor, own, other.size());
        if own_left != own.left {
            self.window.set_position(own_left, own.top);
        }
        other.window.set_position(others.left, others.top);
    }
}

fn fit_screen(
    screen: (usize, usize),
    wanted: (usize, usize),
    scale: usize,
) -> Option<(usize, usize)> {
    (1..=scale).rev().find_map(|it| {
        let size = (wanted.0 * it / scale, wanted.1 * it / scale);
        // A scale of 1 is too small to play at, so 2 may reach under a bar.
        let bars = if it > 2 { BARS } else { 0 };
        (size.0 <= screen.0 && size.1 + bars <= screen.1).then_some(size)
    })
}

fn fit_beside(
    monitor: Placement,
    first_width: usize,
    (width, height): (usize, usize),
    least_width: usize,
) -> (usize, usize) {
    let whole = monitor.width.saturating_sub(BORDERS.unsigned_abs());
    let beside = whole.saturating_sub(first_width);
    let room = if beside >= least_width.min(width) { beside } else { whole };
    (width.min(room), height.min(monitor.height.saturating_sub(BARS)))
}

/// The new left edge of `first`, and the place of a second window beside it. On a monitor that is
/// too narrow for both, they overlap as little as they can.
fn side_by_side(
    monitor: Placement,
    first: Placement,
    (width, height): (usize, usize),
) -> (isize, Placement) {
    let furthest_left = monitor.left + monitor.width.saturating_sub(width) as isize;
    let furthest_top = monitor.top + monitor.height.saturating_sub(height + BARS) as isize;
    let stride = first.width as isize + BORDERS;
    let left = (first.left + stride).min(furthest_left).max(monitor.left);
    let second = Placement { left, top: first.top.clamp(monitor.top, furthest_top), width, height };
    ((left - stride).max(monitor.left), second)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_debugger_stands_beside_the_game_and_on_the_monitor() {
        let game = Placement { left: 600, top: 100, width: 672, height: 864 };
        let lefts = |width| {
            let monitor = Placement { left: 0, top: 0, width, height: 1080 };
            let (game_left, debugger) = side_by_side(monitor, game, (1200, 800));
            (game_left, debugger.left)
        };
        assert_eq!([3840, 1920, 1366, 800].map(lefts), [(600, 1288), (32, 720), (0, 166), (0, 0)]);
    }

    #[test]
    fn the_debugger_shrinks_to_the_monitor_and_covers_the_game_only_if_it_must() {
        let monitor = Placement { left: 0, top: 0, width: 1920, height: 1080 };
        let at_scale =
            |scale: usize| fit_beside(monitor, 672, (1200 * scale, 800 * scale), 600 * scale);
        assert_eq!([1, 2, 3].map(at_scale), [(1200, 800), (1232, 1008), (1904, 1008)]);
    }
}
