//! What the window shows: the picture, and over it the menu, the list of keys and messages.

use std::time::Duration;

use pacboard_view::{Canvas, Fit, Guide, Look, Rotation, View};

use crate::bindings::{Action, actions_for};
use crate::key_list::KeyList;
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
    /// The host is a page, which shows the messages itself.
    pub(crate) is_embedded: bool,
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

    /// `None` if the window has no room for it.
    pub(crate) fn key_list(&self, person: &Person, run: &Run) -> Option<KeyList> {
        let actions = actions_for(run.cabinet(), self.is_embedded).map(|info| match info.action {
            Action::Quit if run.can_leave_trainer() => (info.action, "Leave trainer"),
            action => (action, info.label),
        });
        KeyList::new(actions, &person.preferences.bindings, self.upright_size(person))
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
        let needs_hint = is_new && !self.is_embedded && run.trainer.is_none();
        let canvas = self.compose(person, run, status);
        if needs_hint {
            canvas.show_hint(&first_keys(&person.preferences));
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
        self.view.guide = trainer.map(|trainer| {
            let words = trainer.advice(run.frame()).filter(|_| !self.is_embedded);
            let mut guide = Guide::new(&trainer.route, run.frame());
            guide.words = words.map(|advice| (advice, trainer.remark(preferences.speed)));
            guide
        });
        self.view.overlays = person.overlays;
        let fills = preferences.fit == Fit::Auto && preferences.fullscreen && !run.is_debugging;
        let fit = if fills { Fit::Fill } else { preferences.fit };
        self.view.look = Look { fit, scan_lines: preferences.scan_lines };
        let key_list = self.shows_keys.then(|| self.key_list(person, run)).flatten();
        self.view.explains_turn = run.is_stopped();
        let canvas = self.view.draw(session, session.machine().picture(), size, self.meter.text());
        if let Some(menu) = &self.menu {
            menu.sheet(preferences).draw(canvas);
        } else if let Some(key_list) = key_list {
            key_list.draw(canvas);
        }
        if let Some(status) = status.filter(|_| !self.is_embedded) {
            canvas.show_message(status);
        }
        canvas
    }
}

/// Names the keys that a new user needs, and the one that explains a silence.
fn first_keys(preferences: &Preferences) -> String {
    let last = if preferences.mute { (Action::Mute, "sound") } else { (Action::Help, "keys") };
    let meanings = [(Action::COIN, "coin"), (Action::START, "start"), (Action::Menu, "menu"), last];
    let hints = meanings.into_iter().filter_map(|(action, meaning)| {
        let key = preferences.bindings.first_name(action, Device::Keyboard)?;
        Some(format!("{key} {meaning}"))
    });
    Vec::from_iter(hints).join("  ")
}
