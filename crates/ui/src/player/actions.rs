//! What each key does.

use std::path::PathBuf;

use pacboard_files::{self as files, shown};
use pacboard_machine::Picture;
use pacboard_session::Edit;
use pacboard_view::Overlays;

use super::Player;
use crate::keys::Action;

const SLOTS: u8 = 9;

impl Player<'_> {
    pub(super) fn act(&mut self, action: Action, down: bool) {
        match action {
            Action::Press(button) => self.controls.set(button, down),
            Action::FastForward => self.fast = down,
            Action::Rewind => {
                self.rewinding = down;
                self.take_over();
            }
            _ if down => self.command(action).unwrap_or_else(|error| self.complain(&error)),
            _ => {}
        }
    }

    /// Plays on from here with the keys, whatever happened next before.
    fn take_over(&mut self) {
        self.debugger.session_mut().forget_future();
        self.live = None;
    }

    fn command(&mut self, action: Action) -> anyhow::Result<()> {
        let mut overlays = self.relay.view.overlays;
        match action {
            Action::Pause if !self.desk.is_open() => {
                (self.paused, self.message) = (!self.paused, None)
            }
            Action::Pause if self.debugger.is_running() => self.debugger.pause(),
            Action::Pause => self.debugger.resume(),
            Action::Advance if self.desk.is_open() => {
                self.debugger.execute("frame", &mut self.relay)?
            }
            Action::Advance => (self.paused, self.advancing) = (true, true),
            Action::Reset => self.debugger.session_mut().edit(Edit::Reset),
            Action::TestSwitch => {
                self.controls.test_switch ^= true;
                self.say(if self.controls.test_switch {
                    "Service switch on"
                } else {
                    "Service switch off"
                });
            }
            Action::Mute => {
                self.options.settings.mute ^= true;
                self.say(if self.options.settings.mute { "Sound off" } else { "Sound on" });
            }
            Action::NextSlot => {
                self.slot = self.slot % SLOTS + 1;
                self.say(&format!(
                    "Slot {}{}",
                    self.slot,
                    if self.slot_path()?.exists() { "" } else { " (empty)" }
                ));
            }
            Action::Save => {
                let path = self.slot_path()?;
                path.parent().map(files::create_folder).transpose()?;
                self.debugger.session().save_state(&path)?;
                self.say(&format!("Saved slot {}", self.slot));
            }
            Action::Load if !self.slot_path()?.exists() => {
                self.say(&format!("Slot {} is empty", self.slot))
            }
            Action::Load => {
                let path = self.slot_path()?;
                self.debugger.session_mut().load_state(&path)?;
                self.take_over();
                self.say(&format!("Loaded slot {}", self.slot));
            }
            Action::Screenshot => self.screenshot()?,
            Action::Targets => overlays.targets ^= true,
            Action::Path => {
                (overlays.path, overlays.targets) = (!(overlays.path && overlays.targets), true)
            }
            Action::Tiles => overlays.tiles ^= true,
            Action::Fps => overlays.fps ^= true,
            Action::Debugger if self.desk.is_open() => self.close_debugger(),
            Action::Debugger => self.open_debugger()?,
            Action::Help => self.showing_keys ^= true,
            Action::Quit if self.showing_keys => self.showing_keys = false,
            Action::Quit => self.quitting = true,
            Action::Press(_) | Action::FastForward | Action::Rewind => {}
        }
        self.show(overlays)
    }

    fn show(&mut self, overlays: Overlays) -> anyhow::Result<()> {
        overlays.prepare(self.debugger.session_mut())?;
        self.relay.view.overlays = overlays;
        Ok(())
    }

    fn slot_path(&self) -> anyhow::Result<PathBuf> {
        Ok(crate::settings::folders()?
            .1
            .join("states")
            .join(format!("{}-{}.state", self.options.program_key, self.slot)))
    }

    /// The board's own pixels; or, with an overlay on, what the window shows.
    fn screenshot(&mut self) -> anyhow::Result<()> {
        let mut paths = (1..).map(|number| PathBuf::from(format!("pacboard-{number:04}.png")));
        let path = paths.find(|path| !path.exists()).unwrap_or_default();
        let (session, view) = (self.debugger.session(), &mut self.relay.view);
        if view.overlays.any() {
            let canvas = view.draw(
                session,
                session.machine().picture(),
                self.window.size(),
                &self.meter.text,
            );
            files::write_png(&path, canvas.width(), &canvas.to_rgb())?;
        } else {
            files::write_png(&path, Picture::WIDTH, &session.machine().picture().to_rgb())?;
        }
        self.relay.shell.note(&format!("saved {}", shown(&path)));
        self.say("Screenshot saved");
        Ok(())
    }
}
