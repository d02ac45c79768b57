//! What the window shows: the picture, the menu and messages. Screenshots and clips of it too.

use std::time::Duration;

use pacboard_view::{Area, Canvas, GLYPH_HEIGHT, Look, text_width};

use super::Player;
use crate::bindings::{Action, actions_for};
use crate::keys::Device;
use crate::{Frontend, Screen};

const MESSAGE_TIME: Duration = Duration::from_secs(3);
const WARNING_TIME: Duration = Duration::from_secs(10);
const RECORDING: &str = "Recording a clip. The same key stops it";
const WATCHDOG_LOOP: &str =
    "The watchdog keeps resetting the board. If this is a dump, check it with `pacboard verify`";

pub(super) struct Message {
    text: String,
    until: Duration,
}

impl<F: Frontend> Player<F> {
    /// Draws what the window should show. A host may skip this when it is short of time.
    pub fn draw(&mut self) -> &Screen {
        self.frames_drawn += 1;
        self.meter.update(self.count());
        let needs_drawing = std::mem::take(&mut self.needs_drawing);
        if self.menu.is_some() && !needs_drawing && !self.is_debugging() {
            self.host.screen.keep();
        } else {
            let hint = self.first_keys();
            let (canvas, _) = self.compose(self.status());
            if let Some(hint) = hint {
                draw_hint(canvas, &hint);
            }
            self.host.screen.update(self.preferences.rotation, !needs_drawing);
        }
        &self.host.screen
    }

    /// The window's title.
    pub fn title(&self) -> String {
        let mut title = String::from("pacboard");
        if let Some(launch) = &self.launch {
            title += &format!(" - {}", launch.title());
        }
        if self.is_recording_clip {
            title += " (recording)";
        }
        title
    }

    /// Shows a problem in the window, and passes it to the frontend.
    pub fn warn(&mut self, text: &str) {
        self.host.frontend.note(text);
        self.show_warning(text);
    }

    pub(super) fn show_warning(&mut self, text: &str) {
        self.message = Some(Message { text: text.into(), until: self.now + WARNING_TIME });
        self.needs_drawing = true;
    }

    pub(super) fn expire_message(&mut self) {
        self.needs_drawing |= self.message.take_if(|message| message.until <= self.now).is_some();
    }

    pub(super) fn say(&mut self, text: &str) {
        self.message = Some(Message { text: text.into(), until: self.now + MESSAGE_TIME });
        self.needs_drawing = true;
    }

    /// The message that the window shows.
    pub fn status(&self) -> Option<String> {
        let text = match &self.message {
            Some(message) => &message.text,
            None if self.menu.is_some() || self.shows_keys => return None,
            None if self.is_rewinding() => "<< Rewinding",
            None if self.is_fast_forwarding() => ">> Fast-forward",
            None if self.is_paused() && !self.is_debugging() => "Paused",
            None if self.host.resets.are_looping(self.frame()) => WATCHDOG_LOOP,
            None => return None,
        };
        Some(text.into())
    }

    /// The keys that a new user needs, for the first few seconds.
    fn first_keys(&self) -> Option<String> {
        if self.now >= MESSAGE_TIME || self.is_paused() || self.menu.is_some() || self.shows_keys {
            return None;
        }
        let meanings = [
            (Action::COIN, "coin"),
            (Action::START, "start"),
            (Action::Menu, "menu"),
            (Action::Help, "keys"),
        ];
        let hints = meanings.into_iter().filter_map(|(action, meaning)| {
            let key = self.preferences.bindings.first_name(action, Device::Keyboard)?;
            Some(format!("{key} {meaning}"))
        });
        Some(Vec::from_iter(hints).join("  "))
    }

    /// The size of the window as the user sees it, on a monitor that may be turned.
    fn upright_size(&self) -> (usize, usize) {
        self.preferences.rotation.turn_size(self.size)
    }

    pub(super) fn has_room_for(&self, lines: usize) -> bool {
        let (_, height) = self.upright_size();
        height >= lines * (GLYPH_HEIGHT + 1)
    }

    /// Draws everything, upright.
    fn compose(&mut self, status: Option<String>) -> (&mut Canvas, &mut F) {
        let size = self.upright_size();
        let sheet = self.menu.as_ref().map(|menu| menu.sheet(&self.preferences));
        let is_stopped_in_debugger = self.is_debugging() && self.is_paused();
        let cabinet = self.cabinet();
        self.host.screen.view.guide = self.guide().filter(|_| self.menu.is_none());
        let session = self.debugger.session();
        let view = &mut self.host.screen.view;
        view.look = Look { fit: self.preferences.fit, scan_lines: self.preferences.scan_lines };
        view.explains_turn = is_stopped_in_debugger;
        let canvas = view.draw(session, session.machine().picture(), size, &self.meter.text);
        if let Some(sheet) = sheet {
            sheet.draw(canvas);
        } else if self.shows_keys {
            canvas.show_table(&Vec::from_iter(actions_for(cabinet).map(|info| {
                let keys = self.preferences.bindings.names(info.action, Device::Keyboard);
                (keys[..keys.len().min(2)].join(" "), info.label)
            })));
        }
        if let Some(status) = status {
            canvas.show_message(&status);
        }
        (canvas, &mut self.host.frontend)
    }

    /// The board's own pixels; or, with anything drawn over them, what the window shows.
    pub(super) fn screenshot(&mut self) -> anyhow::Result<()> {
        if self.host.screen.view.overlays.any() || self.menu.is_some() || self.trainer.is_some() {
            let (canvas, frontend) = self.compose(None);
            frontend.save_screenshot(canvas.width(), &canvas.to_rgb())?;
        } else {
            let picture = self.debugger.session().machine().picture();
            let (width, _) = picture.size();
            self.host.frontend.save_screenshot(width, &picture.to_rgb())?;
        }
        self.say("Screenshot saved");
        Ok(())
    }

    pub(super) fn start_clip(&mut self) -> anyhow::Result<()> {
        let size = self.upright_size();
        self.host.frontend.start_clip(self.preferences.clip_format, size)?;
        self.is_recording_clip = true;
        self.say(RECORDING);
        Ok(())
    }

    pub(super) fn add_to_clip(&mut self, sound: Option<&[i16]>) {
        if self.is_recording_clip {
            self.needs_drawing = true;
            let status = self.status().filter(|status| status != RECORDING);
            let (canvas, frontend) = self.compose(status);
            if !frontend.add_to_clip(canvas, sound) {
                self.stop_clip();
            }
        }
    }

    pub(super) fn stop_clip(&mut self) {
        if std::mem::take(&mut self.is_recording_clip) {
            self.say("Clip saved");
            self.attempt(|player| player.host.frontend.finish_clip());
        }
    }
}

/// Writes at the bottom right of the picture, which games leave empty until they are started.
fn draw_hint(canvas: &mut Canvas, text: &str) {
    let picture = canvas.picture_area();
    // The left third has the number of credits.
    let size = (picture.width * 2 / 3 / text_width(text, 1).max(1)).max(1);
    let width = text_width(text, size) + 2 * size;
    let height = (GLYPH_HEIGHT + 2) * size;
    let left = (picture.left + picture.width).saturating_sub(width);
    let top = (picture.top + picture.height).saturating_sub(height);
    canvas.fill(Area { left, top, width, height }, 0x000000, 0.8);
    canvas.write((left + size, top + size), text, size, 0xFFFFFF);
}
