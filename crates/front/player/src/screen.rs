//! What the window shows: the picture, and over it the menu, the list of keys and messages.

use std::time::Duration;

use pacboard_view::{Area, Canvas, GLYPH_HEIGHT, Look, Rotation, View, text_width};

use crate::bindings::{Action, actions_for};
use crate::keys::Device;
use crate::menu::Menu;
use crate::pace::Meter;
use crate::person::{Person, Preferences};
use crate::run::Run;

const MESSAGE_TIME: Duration = Duration::from_secs(3);
const WARNING_TIME: Duration = Duration::from_secs(10);

struct Message {
    text: String,
    until: Duration,
}

/// The latest drawing: pixels as `0x00RRGGBB`, row by row, turned for the monitor.
#[derive(Default)]
pub struct Screen {
    pub(crate) view: View,
    pub(crate) window_size: (usize, usize),
    pub(crate) menu: Option<Menu>,
    pub(crate) shows_keys: bool,
    message: Option<Message>,
    pub(crate) meter: Meter,
    /// Something besides the machine has changed since the last drawing.
    pub(crate) has_news: bool,

    rotation: Rotation,
    /// The view's canvas, turned. It is not used while there is no rotation.
    turned: Vec<u32>,
    is_unchanged: bool,
}

impl Screen {
    /// Its width and height.
    pub fn size(&self) -> (usize, usize) {
        let canvas = self.view.canvas();
        self.rotation.turn_size((canvas.width(), canvas.height()))
    }

    /// Its pixels.
    pub fn pixels(&self) -> &[u32] {
        if self.rotation == Rotation::None { self.view.canvas().pixels() } else { &self.turned }
    }

    /// Whether it is known to be the same as the drawing before.
    pub fn is_unchanged(&self) -> bool {
        self.is_unchanged
    }

    /// `now` counts from the first tick.
    pub(crate) fn set_time(&mut self, now: Duration) {
        self.meter.count.time = now;
        self.has_news |= self.message.take_if(|message| message.until <= now).is_some();
    }

    pub(crate) fn message(&self) -> Option<&str> {
        Some(&self.message.as_ref()?.text)
    }

    pub(crate) fn say(&mut self, text: &str) {
        self.show(text, MESSAGE_TIME);
    }

    pub(crate) fn warn(&mut self, text: &str) {
        self.show(text, WARNING_TIME);
    }

    /// Says `text` under the message that is showing.
    pub(crate) fn add(&mut self, text: &str) {
        match &mut self.message {
            Some(message) => {
                message.text += &format!("\n{text}");
                message.until = message.until.max(self.meter.count.time + MESSAGE_TIME);
                self.has_news = true;
            }
            None => self.say(text),
        }
    }

    fn show(&mut self, text: &str, time: Duration) {
        self.message = Some(Message { text: text.into(), until: self.meter.count.time + time });
        self.has_news = true;
    }

    pub(crate) fn clear_message(&mut self) {
        self.message = None;
        self.has_news = true;
    }

    /// Whether the menu or the list of keys is over the game.
    pub(crate) fn is_covered(&self) -> bool {
        self.menu.is_some() || self.shows_keys
    }

    /// The size of the window as the user sees it, on a monitor that may be turned.
    pub(crate) fn upright_size(&self, person: &Person) -> (usize, usize) {
        person.preferences.rotation.turn_size(self.window_size)
    }

    pub(crate) fn has_room_for_keys(&self, person: &Person, run: &Run) -> bool {
        let (_, height) = self.upright_size(person);
        height >= actions_for(run.cabinet()).count() * (GLYPH_HEIGHT + 1)
    }

    /// Draws for the window.
    pub(crate) fn draw(&mut self, person: &Person, run: &Run, status: Option<&str>) {
        self.meter.count_drawing();
        let has_news = std::mem::take(&mut self.has_news);
        // Under the menu, only the debugger can change the machine.
        if self.menu.is_some() && !has_news && !run.is_debugging {
            self.is_unchanged = true;
            return;
        }
        let is_new = self.meter.count.time < MESSAGE_TIME && !run.is_paused() && !self.is_covered();
        let canvas = self.compose(person, run, status);
        if is_new {
            draw_first_keys(canvas, &person.preferences);
        }
        let (canvas, rotation) = (self.view.canvas(), person.preferences.rotation);
        self.is_unchanged = !has_news && canvas.is_unchanged() && rotation == self.rotation;
        self.rotation = rotation;
        if !self.is_unchanged && rotation != Rotation::None {
            rotation.turn(canvas, &mut self.turned);
        }
    }

    /// Draws upright, as a screenshot or a clip has it.
    pub(crate) fn compose(
        &mut self,
        person: &Person,
        run: &Run,
        status: Option<&str>,
    ) -> &mut Canvas {
        let size = self.upright_size(person);
        let (preferences, session) = (&person.preferences, run.session());
        let trainer = run.trainer.as_ref().filter(|_| self.menu.is_none());
        self.view.guide = trainer.and_then(|trainer| trainer.guide(run.frame()));
        self.view.overlays = person.overlays;
        self.view.look = Look { fit: preferences.fit, scan_lines: preferences.scan_lines };
        self.view.explains_turn = run.is_stopped();
        let canvas = self.view.draw(session, session.machine().picture(), size, self.meter.text());
        if let Some(menu) = &self.menu {
            menu.sheet(preferences).draw(canvas);
        } else if self.shows_keys {
            canvas.show_table(&Vec::from_iter(actions_for(run.cabinet()).map(|info| {
                let keys = preferences.bindings.names(info.action, Device::Keyboard);
                (keys[..keys.len().min(2)].join(" "), info.label)
            })));
        }
        if let Some(status) = status {
            canvas.show_message(status);
        }
        canvas
    }
}

/// Names the keys that a new user needs, at the bottom right of the picture. Games leave that empty
/// until they are started.
fn draw_first_keys(canvas: &mut Canvas, preferences: &Preferences) {
    let meanings = [
        (Action::COIN, "coin"),
        (Action::START, "start"),
        (Action::Menu, "menu"),
        (Action::Help, "keys"),
    ];
    let hints = meanings.into_iter().filter_map(|(action, meaning)| {
        let key = preferences.bindings.first_name(action, Device::Keyboard)?;
        Some(format!("{key} {meaning}"))
    });
    let text = Vec::from_iter(hints).join("  ");

    let picture = canvas.picture_area();
    // The left third has the number of credits.
    let size = (picture.width * 2 / 3 / text_width(&text, 1).max(1)).max(1);
    let width = text_width(&text, size) + 2 * size;
    let height = (GLYPH_HEIGHT + 2) * size;
    let left = (picture.left + picture.width).saturating_sub(width);
    let top = (picture.top + picture.height).saturating_sub(height);
    canvas.fill(Area { left, top, width, height }, 0x000000, 0.8);
    canvas.write((left + size, top + size), &text, size, 0xFFFFFF);
}
