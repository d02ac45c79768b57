//! The game's window, and its key events in the order in which they came.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Context;
use minifb::{InputCallback, Key, ScaleMode, WindowOptions};
use pacboard_view::Canvas;

/// A larger window gets a picture of this size in its middle.
const LARGEST: usize = 8192;
/// minifb does not say when a window has been uncovered, so a still picture is sent this often.
const REFRESH: Duration = Duration::from_millis(100);

/// There is nowhere to open a window.
#[derive(Debug)]
pub struct NoDisplay;

impl std::fmt::Display for NoDisplay {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("there is no display to open a window on")
    }
}

impl std::error::Error for NoDisplay {}

type Events = Rc<RefCell<Vec<(Key, bool)>>>;

struct Listener(Events);

impl InputCallback for Listener {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: Key, down: bool) {
        self.0.borrow_mut().push((key, down));
    }
}

pub(crate) struct Window {
    window: minifb::Window,
    events: Events,
    held: Vec<Key>,
    had_focus: bool,
    shown_at: Instant,
}

impl Window {
    pub(crate) fn open((width, height): (usize, usize)) -> Result<Self, NoDisplay> {
        let options = WindowOptions {
            resize: true,
            scale_mode: ScaleMode::Center,
            ..WindowOptions::default()
        };
        let mut window =
            minifb::Window::new("pacboard", width, height, options).map_err(|_| NoDisplay)?;
        // The player paces by deadline, which does not drift.
        window.set_target_fps(0);
        let events = Events::default();
        window.set_input_callback(Box::new(Listener(events.clone())));
        Ok(Self { window, events, held: Vec::new(), had_focus: false, shown_at: Instant::now() })
    }

    pub(crate) fn is_open(&self) -> bool {
        self.window.is_open()
    }

    pub(crate) fn size(&self) -> (usize, usize) {
        let (width, height) = self.window.get_size();
        (width.clamp(1, LARGEST), height.clamp(1, LARGEST))
    }

    pub(crate) fn show(&mut self, canvas: &Canvas) -> anyhow::Result<()> {
        if canvas.is_unchanged() && self.shown_at.elapsed() < REFRESH {
            return Ok(());
        }
        self.shown_at = Instant::now();
        self.window
            .update_with_buffer(canvas.pixels(), canvas.width(), canvas.height())
            .context("cannot draw in the window")
    }

    /// Each press and release since the last call, without the keyboard's own repeats.
    pub(crate) fn poll(&mut self) -> Vec<(Key, bool)> {
        self.window.update();
        let mut events = self.events.take();
        // A key that is let go in another window would otherwise stay down.
        let has_focus = self.window.is_active();
        if std::mem::replace(&mut self.had_focus, has_focus) && !has_focus {
            let pressed = self.held.iter().copied().chain(events.iter().map(|event| event.0));
            events.extend(Vec::from_iter(pressed.map(|key| (key, false))));
        }
        events.retain(|&(key, down)| {
            let was_down = self.held.contains(&key);
            self.held.retain(|&other| other != key);
            self.held.extend(down.then_some(key));
            down != was_down
        });
        events
    }
}
