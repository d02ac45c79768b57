//! What the user's controls do, in the game and in the menu.

use pacboard_debugger::Goal;
use pacboard_machine::{Button, Time};
use pacboard_view::Overlays;

use super::Player;
use crate::bindings::{Action, Move, action_named};
use crate::error::Error;
use crate::input::{Event, Gesture, Job, Limits, Source};
use crate::keys::{Control, Device, PadButton};
use crate::menu::{Choice, Menu, Page, Preference};
use crate::output::Frontend;
use crate::program::SLOTS;

impl<F: Frontend> Player<F> {
    pub(super) fn handle(&mut self, events: &[Event]) {
        for event in events {
            self.output.screen.has_news = true;
            let was_rewinding = self.input.is_holding(Action::Rewind);
            self.handle_event(event);
            // A replay that is being watched plays on from wherever it is rewound to.
            if self.input.is_holding(Action::Rewind) != was_rewinding && !self.run.is_replay {
                self.run.take_over();
            }
        }
        let now = self.now();
        if let Some(menu) = &mut self.output.screen.menu {
            self.output.screen.has_news |= menu.stop_awaiting_by(now);
            if let Some(movement) = self.input.repeat(now) {
                self.move_in_menu(movement);
            }
        }
    }

    fn handle_event(&mut self, event: &Event) {
        match *event {
            Event::Key { key, down } => self.set_control(None, Control::Key(key), down),
            Event::PadButton { pad, button, down } => {
                self.set_control(Some(pad), Control::Pad(button), down)
            }
            // Such a button is held as a pad's is, under the name of its action.
            Event::Action { name, down } => {
                self.set_control(None, Control::Pad(PadButton::Named(name)), down)
            }
            Event::PadStick { pad, x, y } => {
                let dead_zone = f32::from(self.preferences().dead_zone) / 100.0;
                let limits = Limits { dead_zone, is_eight_way: self.run.cabinet().is_eight_way() };
                for (button, down) in self.input.move_stick(pad, [x, y], limits) {
                    self.set_control(Some(pad), Control::Pad(button), down);
                }
            }
            Event::PadConnected { pad, ref name } => {
                let menu = self.preferences().bindings.first_name(Action::Menu, Device::Pad);
                let hint = menu.map(|button| format!(". {button} opens the menu"));
                self.say(&format!("Player {}: {name}{}", pad % 2 + 1, hint.unwrap_or_default()));
            }
            Event::PadGone { pad } => {
                self.input.unplug(pad);
                self.say(&format!("Player {}'s pad is unplugged", pad % 2 + 1));
            }
            Event::Pointer { x, y, gesture } => self.point((x, y), gesture),
            Event::Focus(has_focus) => self.set_focus(has_focus),
            Event::Resize { width, height } if (width, height) != self.size() => {
                // A clip's size cannot change.
                self.output.stop_clip();
                self.output.screen.window_size = (width.max(1), height.max(1));
            }
            Event::Resize { .. } => {}
        }
    }

    fn set_control(&mut self, pad: Option<usize>, control: Control, down: bool) {
        let source = Source { pad, control };
        if !down {
            return self.input.release(|held| held == source);
        }
        if self.input.is_down(source) {
            return;
        }
        let menu = &mut self.output.screen.menu;
        let bound = if let (None, Control::Pad(PadButton::Named(name))) = (pad, control) {
            action_named(name).map(|info| info.action)
        } else if let Some(action) = menu.as_mut().and_then(Menu::take_awaited) {
            self.input.press(source, Job::Nothing, self.now());
            return self.output.report(self.person.rebind(action, control));
        } else {
            self.person.preferences.bindings.action(control)
        };
        let job = self.input.job_of(source, bound, menu.is_some());
        self.input.press(source, job, self.now());
        match job {
            Job::Nothing => {}
            Job::Act(action) => self.attempt(|player| player.act(action)),
            Job::InMenu(movement) => self.move_in_menu(movement),
        }
    }

    fn point(&mut self, place: (usize, usize), gesture: Gesture) {
        let (screen, preferences) = (&mut self.output.screen, &self.person.preferences);
        let place = preferences.rotation.turn_back(place, screen.window_size);
        let size = screen.upright_size(&self.person);
        match (&mut screen.menu, gesture) {
            (Some(menu), _) => {
                if let Some(movement) = menu.point(place, gesture, size, preferences) {
                    self.move_in_menu(movement);
                }
            }
            (None, Gesture::Click) if screen.shows_keys => screen.shows_keys = false,
            (None, Gesture::Click) if !screen.is_embedded && !self.run.is_debugging => {
                screen.say("A right click opens the menu");
            }
            (None, Gesture::RightClick) => self.open_menu(Page::Main),
            (None, _) => {}
        }
    }

    fn set_focus(&mut self, has_focus: bool) {
        let run = &mut self.run;
        if has_focus {
            if std::mem::take(&mut run.is_paused_by_focus) && !run.is_debugging {
                run.debugger.resume();
            }
            return;
        }
        // A key that is let go in another window would otherwise stay down.
        self.input.release(|source| source.pad.is_none());
        if self.person.preferences.pause_unfocused && !run.is_paused() && !run.is_debugging {
            run.is_paused_by_focus = true;
            run.debugger.pause();
        }
    }

    fn act(&mut self, action: Action) -> Result<(), Error> {
        let Self { person, program, run, input, output, .. } = self;
        let overlays @ Overlays { targets, path, tiles, fps, .. } = person.overlays;
        let had_keys = output.screen.shows_keys;
        output.screen.shows_keys &=
            matches!(action, Action::Screenshot | Action::Clip | Action::FullScreen);
        match action {
            // Whoever wants a game wants their own, with their own settings.
            Action::Press(Button::Coin1 | Button::Coin2 | Button::Start1 | Button::Start2) => {
                self.come_back();
                self.run.has_been_played = true;
            }
            // These count for as long as they are held.
            Action::Press(_) | Action::FastForward | Action::Rewind => {}
            Action::Pause => {
                output.screen.clear_message();
                run.toggle_pause();
            }
            Action::Advance => run.debugger.pursue(Goal::Time(Time::of_frame(run.frame() + 1)))?,
            Action::SlowMotion => {
                person.slow_down();
                output.screen.say(&format!("Speed {}%", person.preferences.speed));
            }
            Action::Reset => run.reset(),
            Action::TestSwitch => {
                input.presses.test_switch ^= true;
                let is_on = input.presses.test_switch;
                self.say(if is_on { "Service switch on" } else { "Service switch off" });
            }
            Action::Mute => {
                let mute = !person.preferences.mute;
                output.screen.say(if mute { "Sound off" } else { "Sound on" });
                person.change_and_keep(|preferences| preferences.mute = mute)?;
            }
            Action::NextSlot => {
                person.slot = person.slot % SLOTS + 1;
                let remark =
                    if program.read_slot(person.slot)?.is_some() { "" } else { " (empty)" };
                output.screen.say(&format!("Slot {}{remark}", person.slot));
            }
            Action::Save => self.save_slot(self.slot())?,
            Action::Load => _ = self.load_slot(self.slot())?,
            Action::Screenshot => output.screenshot(person, run)?,
            Action::Clip if output.is_recording_clip => output.stop_clip(),
            Action::Clip => output.start_clip(person)?,
            Action::FullScreen => person.preferences.fullscreen ^= true,
            Action::Targets => self.set_overlays(Overlays { targets: !targets, ..overlays })?,
            Action::Path => {
                self.set_overlays(Overlays { targets: true, path: !(path && targets), ..overlays })?
            }
            Action::OneGhost => self.set_overlays(overlays.next_ghost())?,
            Action::Tiles => self.set_overlays(Overlays { tiles: !tiles, ..overlays })?,
            Action::Fps => self.set_overlays(Overlays { fps: !fps, ..overlays })?,
            Action::Debugger if run.is_debugging => self.close_debugger(),
            Action::Debugger => self.open_debugger(),
            Action::Menu => self.open_menu(Page::Main),
            Action::Help | Action::Quit if had_keys => {}
            Action::Help if output.screen.key_list(person, run).is_some() => {
                output.screen.shows_keys = true
            }
            Action::Help => self.open_menu(Page::Controls),
            Action::Quit => self.escape(),
        }
        Ok(())
    }

    /// Leaves the trainer or else the program, but never loses a game without asking.
    fn escape(&mut self) {
        if self.run.can_leave_trainer() {
            self.come_back();
        } else if self.output.screen.is_embedded {
            // A page is closed by its browser.
        } else if self.has_game_to_lose() {
            self.open_menu(Page::Quit);
        } else {
            self.is_quitting = true;
        }
    }

    pub(super) fn say(&mut self, text: &str) {
        self.output.screen.say(text);
    }

    pub(super) fn open_menu(&mut self, page: Page) {
        self.input.end_jobs(|_| true);
        let waiting = self.waiting.as_ref().map(|own| &own.run);
        let mut menu = Menu::new(page, &self.run, waiting, self.output.screen.is_embedded);
        let latest = self.person.rom_folders.iter().rfind(|it| it.is_absolute() && it.is_dir());
        menu.first_folder = latest.or(self.home.as_ref()).cloned();
        let screen = &mut self.output.screen;
        screen.clear_message();
        screen.shows_keys = false;
        screen.menu = Some(menu);
    }

    fn move_in_menu(&mut self, movement: Move) {
        let now = self.now();
        self.output.screen.clear_message();
        let Some(menu) = &mut self.output.screen.menu else { return };
        if let Some(choice) = menu.apply(movement, &self.person.preferences, now) {
            self.attempt(|player| player.carry_out(choice));
        }
    }

    fn carry_out(&mut self, choice: Choice) -> Result<(), Error> {
        match choice {
            Choice::Open(page) => {
                if let Some(menu) = &mut self.output.screen.menu {
                    menu.enter(page, &self.run, &self.program, &self.person);
                }
            }
            Choice::Browse(folder) => {
                if let Some(menu) = &mut self.output.screen.menu {
                    menu.browse(folder, &self.person.preferences);
                }
            }
            Choice::KeepFolder(folder, is_kept) => {
                self.output.report(self.person.keep_folder(&folder, is_kept));
                if let Some(menu) = &mut self.output.screen.menu {
                    menu.leave_folder(&self.person);
                }
            }
            Choice::PlayFound(path) => {
                self.change_game(path.clone())?;
                self.person.keep_folder(path.parent().unwrap_or(&path), true)?;
            }
            Choice::Close => self.close_menu()?,
            Choice::Quit => self.is_quitting = true,
            Choice::Play(path) => self.change_game(path)?,
            Choice::ComeBack => {
                self.close_menu()?;
                self.come_back();
            }
            Choice::FollowPattern => {
                self.follow_pattern()?;
                self.output.screen.menu = None;
            }
            Choice::StopTrainer => {
                self.run.trainer = None;
                self.close_menu()?;
            }
            Choice::Save(slot) => {
                self.save_slot(slot)?;
                self.close_menu()?;
            }
            Choice::Load(slot) => {
                // The state brings its own switches, so the menu's changes are dropped.
                if self.load_slot(slot)? {
                    self.output.screen.menu = None;
                }
            }
            Choice::KeepSwitch { name, value } => {
                self.own_program().keep_switches(&[(&name, &value)])?
            }
            Choice::Step(preference, step) => self.step_preference(preference, step)?,
            Choice::ResetControls => {
                self.person.reset_controls()?;
                self.say("The controls are as they were");
            }
        }
        Ok(())
    }

    fn close_menu(&mut self) -> Result<(), Error> {
        let changed = self.output.screen.menu.take().filter(Menu::needs_restart);
        changed.map_or(Ok(()), |menu| self.start_again(menu.switch_settings(), menu.practice))
    }

    fn step_preference(&mut self, preference: Preference, step: isize) -> Result<(), Error> {
        let old = self.preferences().clone();
        if preference == Preference::Speed {
            // Nobody wants to find the game in slow motion on another day.
            preference.step(&old, step, &mut self.person.preferences);
            return Ok(());
        }
        if preference == Preference::Rotation {
            self.output.stop_clip();
        }
        self.change_and_keep(|preferences| preference.step(&old, step, preferences))
    }
}
