//! The game's window.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Context;
use minifb::{InputCallback, ScaleMode, WindowOptions};
use pacboard_player::{Event, Key, Screen};
use pacboard_view::Area;

use crate::platform::{self, FullScreen, Input, Placement, Platform};

/// A larger window gets a picture of this size.
const LARGEST: usize = 8192;
/// minifb does not say when a window has been uncovered, so a still picture is sent this often.
const REFRESH: Duration = Duration::from_millis(100);
/// Pictures are compared in blocks of this many pixels each way.
const BLOCK: usize = 32;
/// Room for two windows' borders, side by side.
const BORDERS: isize = 16;

/// There is nowhere to open a window.
#[derive(Debug)]
pub struct NoDisplay;

impl std::fmt::Display for NoDisplay {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("there is no display to open a window on")
    }
}

impl std::error::Error for NoDisplay {}

/// Collects minifb's key events in the order in which they came.
#[derive(Clone, Default)]
struct Listener {
    inputs: Rc<RefCell<Vec<Input>>>,
}

impl InputCallback for Listener {
    fn add_char(&mut self, code: u32) {
        self.inputs.borrow_mut().extend(char::from_u32(code).map(Input::Typed));
    }

    fn set_key_state(&mut self, key: minifb::Key, down: bool) {
        let key = Key::named(format!("{key:?}").trim_start_matches("Key"));
        self.inputs.borrow_mut().extend(key.map(|key| Input::Key { key, down }));
    }
}

pub(crate) struct Window {
    window: minifb::Window,
    platform: Box<dyn Platform>,
    listener: Listener,
    title: String,
    is_fullscreen: bool,
    /// Where it was, while a window that covers the monitor stands in for it.
    before_fullscreen: Option<Placement>,
    had_focus: bool,
    reported_size: (usize, usize),
    /// It comes after `window`, because Windows and macOS go on reading the last pixels sent.
    picture: Shown,
    sent_at: Instant,
}

fn open_minifb(
    (width, height): (usize, usize),
    is_bare: bool,
    listener: &Listener,
) -> Result<minifb::Window, NoDisplay> {
    let options = WindowOptions {
        resize: !is_bare,
        title: !is_bare,
        borderless: is_bare,
        none: is_bare,
        scale_mode: ScaleMode::Center,
        ..WindowOptions::default()
    };
    let mut window =
        minifb::Window::new("pacboard", width, height, options).map_err(|_| NoDisplay)?;
    // The player paces by deadline, which does not drift.
    window.set_target_fps(0);
    window.set_input_callback(Box::new(listener.clone()));
    Ok(window)
}

impl Window {
    pub(crate) fn open(size: (usize, usize)) -> Result<Self, NoDisplay> {
        let listener = Listener::default();
        let mut window = open_minifb(size, false, &listener)?;
        Ok(Self {
            platform: platform::attach(&mut window),
            window,
            listener,
            title: String::new(),
            is_fullscreen: false,
            before_fullscreen: None,
            had_focus: false,
            reported_size: size,
            picture: Shown::default(),
            sent_at: Instant::now(),
        })
    }

    pub(crate) fn is_open(&self) -> bool {
        self.window.is_open()
    }

    pub(crate) fn set_title(&mut self, title: String) {
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }

    /// Adds what has happened since the last call to `events`.
    pub(crate) fn poll(&mut self, events: &mut Vec<Event>) {
        self.window.update();
        events.extend(self.platform.key_events(self.listener.inputs.take()));

        let has_focus = self.platform.has_focus(&mut self.window);
        if std::mem::replace(&mut self.had_focus, has_focus) != has_focus {
            events.push(Event::Focus(has_focus));
        }
        let (width, height) = self.window.get_size();
        // A minimised window has no size on Windows.
        if width > 0 && height > 0 && (width, height) != self.reported_size {
            self.reported_size = (width, height);
            events.push(Event::Resize { width: width.min(LARGEST), height: height.min(LARGEST) });
        }
    }

    /// Copies what has changed on `screen`, for [`present`](Self::present).
    pub(crate) fn take_picture(&mut self, screen: &Screen) {
        if !screen.is_unchanged() {
            self.picture.update(screen.pixels(), screen.size());
        }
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
        self.window.update_with_buffer(pixels, *width, *height).context("cannot draw in the window")
    }

    /// A failure is returned only once.
    pub(crate) fn set_fullscreen(&mut self, is_full: bool) -> anyhow::Result<()> {
        if std::mem::replace(&mut self.is_fullscreen, is_full) == is_full {
            return Ok(());
        }
        if let Some(placement) = self.before_fullscreen.take() {
            self.replace_window(placement, false)?;
        } else if let FullScreen::Cover(monitor) =
            self.platform.set_fullscreen(&self.window, is_full)?
        {
            let placement = self.platform.placement(&self.window);
            self.replace_window(monitor, true)?;
            self.before_fullscreen = Some(placement);
        }
        self.window.set_cursor_visibility(!is_full);
        Ok(())
    }

    fn replace_window(&mut self, placement: Placement, is_bare: bool) -> anyhow::Result<()> {
        let mut window = open_minifb((placement.width, placement.height), is_bare, &self.listener)?;
        window.set_position(placement.left, placement.top);
        window.set_title(&self.title);
        self.window = window;
        Ok(())
    }

    /// Puts `other` to the right of this window, and moves this one left if that is needed.
    pub(crate) fn make_room_for(&mut self, other: &mut minifb::Window) {
        self.platform.adopt(other);
        let Some(monitor) = self.platform.monitor(&self.window) else { return };
        let own = self.platform.placement(&self.window);
        let (own_left, others) = side_by_side(monitor, own, other.get_size());
        if own_left != own.left {
            self.window.set_position(own_left, own.top);
        }
        other.set_position(others.left, others.top);
    }
}

/// The new left edge of `first`, and the place of a second window beside it. On a monitor that is
/// too narrow for both, they overlap as little as they can.
fn side_by_side(
    monitor: Placement,
    first: Placement,
    (width, height): (usize, usize),
) -> (isize, Placement) {
    let furthest_left = monitor.left + monitor.width.saturating_sub(width) as isize;
    let furthest_top = monitor.top + monitor.height.saturating_sub(height) as isize;
    let stride = first.width as isize + BORDERS;
    let left = (first.left + stride).min(furthest_left).max(monitor.left);
    let second = Placement { left, top: first.top.clamp(monitor.top, furthest_top), width, height };
    ((left - stride).max(monitor.left), second)
}

/// The pixels that the window shows, and the parts that it has yet to be sent.
#[derive(Default)]
struct Shown {
    pixels: Vec<u32>,
    size: (usize, usize),
    changes: Vec<Area>,
}

impl Shown {
    fn update(&mut self, pixels: &[u32], size @ (width, height): (usize, usize)) {
        if size != self.size {
            let whole = Area { left: 0, top: 0, width, height };
            *self = Self { pixels: pixels.into(), size, changes: vec![whole] };
            return;
        }
        let bands = self.pixels.chunks_mut(width * BLOCK).zip(pixels.chunks(width * BLOCK));
        for (index, (old_band, new_band)) in bands.enumerate() {
            let (mut left, mut right) = (width, 0);
            for (old, new) in old_band.chunks_mut(width).zip(new_band.chunks(width)) {
                if old == new {
                    continue;
                }
                while old[..left] != new[..left] {
                    left = (left - 1) / BLOCK * BLOCK;
                }
                while old[right..] != new[right..] {
                    right = width.min(right + BLOCK);
                }
                old[left..right].copy_from_slice(&new[left..right]);
            }
            if left < right {
                let height = new_band.len() / width;
                self.changes.push(Area { left, top: index * BLOCK, width: right - left, height });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_changed_pixel_is_sent_and_few_others() {
        let size @ (width, height) = (101, 70);
        let mut pixels = vec![0; width * height];
        let mut shown = Shown::default();
        shown.update(&pixels, size);
        for (x, y) in [(0, 0), (100, 69), (31, 32), (32, 31), (96, 5)] {
            shown.changes.clear();
            pixels[y * width + x] += 1;
            shown.update(&pixels, size);
            let [area] = shown.changes[..] else { panic!("{:?}", shown.changes) };
            assert_eq!((area.left, area.top), (x / 32 * 32, y / 32 * 32));
            assert_eq!(
                (area.width, area.height),
                (32.min(width - area.left), 32.min(height - area.top))
            );
            assert_eq!(shown.pixels, pixels);
        }
    }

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
}
