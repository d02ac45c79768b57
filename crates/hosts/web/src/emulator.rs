//! The player, and what the page's controls call.

use std::rc::Rc;
use std::time::Duration;

use pacboard_ghosts::Ghost;
use pacboard_launch::{Launch, Options, Practice};
use pacboard_machine::Resampler;
use pacboard_player::{Event, Gesture, Key, PadButton, Player, Preferences, Start};
use pacboard_session::Session;
use pacboard_view::Overlays;
use wasm_bindgen::prelude::*;

use crate::page::{Canvas, Page};

/// The browser scales the picture the rest of the way, which costs us nothing.
const SMALLEST_SCALE: usize = 2;
const LARGEST_SCALE: usize = 3;

/// A board that is being played.
#[wasm_bindgen]
pub struct Emulator {
    pub(crate) player: Player<Page>,
    pub(crate) page: Page,
    events: Vec<Event>,
    screen: Canvas,
    /// The device's pixels that the page has for the picture.
    room: (usize, usize),
    resampler: Resampler,
}

#[wasm_bindgen]
impl Emulator {
    /// Tidepool, at power-on. `sample_rate` is that of the page's sound.
    #[wasm_bindgen(constructor)]
    pub fn new(page: Page, sample_rate: f64) -> Result<Self, JsError> {
        let (launch, session) = Launch::start(Options::default())?;
        let debugger = launch.debugger(session, None);
        let (preferences, mistake) = match Preferences::load(&page) {
            Ok(preferences) => (preferences, None),
            Err(error) => (Preferences::without_menu_choices(&page), Some(error)),
        };
        let start = Start {
            preferences,
            is_embedded: true,
            #[cfg(feature = "tools")]
            accepts_layout: Some(pacboard_panels::accepts_layout),
            ..Start::default()
        };
        let mut player = Player::new(launch, debugger, start, page.clone(), Rc::new(page.clone()));
        if let Some(mistake) = mistake {
            player.warn(&format!("{mistake}. The usual settings are used"));
        }
        Ok(Self {
            player,
            page,
            events: Vec::new(),
            screen: Canvas::new("screen"),
            room: (0, 0),
            resampler: Resampler::new(sample_rate),
        })
    }

    /// Runs, plays and draws what is due by `milliseconds`. The page trims `sample_rate` a little,
    /// to keep pace with its sound's clock.
    pub fn tick(&mut self, milliseconds: f64, sample_rate: f64) {
        self.fit_picture();
        self.player.tick(&std::mem::take(&mut self.events), time(milliseconds));
        self.player.take_back_quit();
        // On a fast monitor, most ticks have no frame.
        if !self.player.sound().is_empty() {
            self.play_sound(sample_rate);
            let screen = self.player.draw();
            if !screen.is_unchanged() {
                let (width, _) = screen.size();
                self.screen.show(&self.page, screen.pixels(), width);
            }
        }
    }

    /// The page has this many of the device's pixels for the picture.
    pub fn resize(&mut self, width: usize, height: usize) {
        self.room = (width, height);
    }

    /// A key has gone down or up. Returns whether the game has a use for it.
    pub fn key(&mut self, name: &str, down: bool) -> bool {
        let Some(key) = Key::named(name) else { return false };
        self.events.push(Event::Key { key, down });
        self.player.uses_key(key)
    }

    /// A button of the page has gone down or up. `action` is as a settings file names it.
    pub fn act(&mut self, action: &str, down: bool) -> Result<(), JsError> {
        let event = Event::action(action, down);
        self.events.push(event.ok_or_else(|| JsError::new(&format!("no action `{action}`")))?);
        Ok(())
    }

    /// The pointer is at this pixel of the picture's canvas, where it may have clicked, or scrolled
    /// down by some `rows`.
    pub fn point(&mut self, x: usize, y: usize, is_click: bool, rows: isize) {
        let gesture = match rows {
            _ if is_click => Gesture::Click,
            0 => Gesture::Hover,
            _ => Gesture::Scroll(rows),
        };
        self.events.push(Event::Pointer { x, y, gesture });
    }

    /// A pad's button has gone down or up.
    #[wasm_bindgen(js_name = padButton)]
    pub fn pad_button(&mut self, pad: usize, name: &str, down: bool) {
        let button = PadButton::named(name);
        self.events.extend(button.map(|button| Event::PadButton { pad, button, down }));
    }

    /// A pad's stick has moved. Right and up are positive.
    #[wasm_bindgen(js_name = padStick)]
    pub fn pad_stick(&mut self, pad: usize, x: f32, y: f32) {
        self.events.push(Event::PadStick { pad, x, y });
    }

    /// A pad has been plugged in or, with no `name`, unplugged.
    #[wasm_bindgen(js_name = padChanged)]
    pub fn pad_changed(&mut self, pad: usize, name: Option<String>) {
        self.events.push(match name {
            Some(name) => Event::PadConnected { pad, name },
            None => Event::PadGone { pad },
        });
    }

    /// The picture has gone out of sight, or come back. A hidden page may never tick again, so it saves now.
    #[wasm_bindgen(js_name = setVisible)]
    pub fn set_visible(&mut self, is_visible: bool) {
        self.events.push(Event::Focus(is_visible));
        self.player.save_records();
    }

    /// Shows just the overlays that are named: `targets`, `path`, `tiles`, `fps`, or one ghost.
    #[wasm_bindgen(js_name = setOverlays)]
    pub fn set_overlays(&mut self, names: Vec<String>) -> Result<(), JsError> {
        let has = |wanted: &str| names.iter().any(|name| name == wanted);
        let overlays = Overlays {
            targets: has("targets"),
            path: has("path"),
            tiles: has("tiles"),
            fps: has("fps"),
            only: names.iter().find_map(|name| Ghost::named(name)),
        };
        Ok(self.player.set_overlays(overlays)?)
    }

    /// Starts again from power-on. Each is named as on the command line: `lives=5`, `invincible`.
    pub fn restart(&mut self, switches: Vec<String>, practice: Vec<String>) -> Result<(), JsError> {
        let mut chosen = Practice::default();
        for name in practice {
            chosen.set(&name).ok_or_else(|| JsError::new(&format!("cannot practise `{name}`")))?;
        }
        Ok(self.player.power_cycle(switches, chosen)?)
    }

    /// Keeps a switch that is not in force yet, so that it outlasts a reload.
    #[wasm_bindgen(js_name = keepSwitch)]
    pub fn keep_switch(&mut self, name: &str, value: &str) -> Result<(), JsError> {
        Ok(self.player.keep_switch(name, value)?)
    }

    /// Goes back to Tidepool.
    #[wasm_bindgen(js_name = openBuiltIn)]
    pub fn open_built_in(&mut self) -> Result<(), JsError> {
        Ok(self.player.load(Options::default())?)
    }

    /// Starts the trainer on the pattern that was opened, or else on Tidepool's.
    #[wasm_bindgen(js_name = learnPattern)]
    pub fn learn_pattern(&mut self) -> Result<(), JsError> {
        Ok(self.player.follow_pattern()?)
    }

    /// Sets the speed, in percent.
    #[wasm_bindgen(js_name = setSpeed)]
    pub fn set_speed(&mut self, percent: u32) {
        self.player.set_speed(percent);
    }

    /// Sets the preferences that the page has controls for, and keeps them.
    pub fn prefer(&mut self, mute: bool, volume: u8, scan_lines: bool) -> Result<(), JsError> {
        let change = |preferences: &mut Preferences| {
            preferences.mute = mute;
            preferences.volume = volume.min(100);
            preferences.scan_lines = scan_lines;
        };
        Ok(self.player.change_and_keep(change)?)
    }

    /// Chooses the slot for the actions `save` and `load`.
    #[wasm_bindgen(js_name = chooseSlot)]
    pub fn choose_slot(&mut self, slot: usize) {
        self.player.choose_slot(slot);
    }

    /// Paints what a slot holds on the canvas `slot-NUMBER`. Returns false if there is nothing.
    #[wasm_bindgen(js_name = paintSlot)]
    pub fn paint_slot(&self, slot: usize) -> bool {
        let Some(picture) = self.player.slot_picture(slot) else { return false };
        let (width, height) = picture.size();
        let pixels = (0..width * height).map(|at| picture.pixel(at % width, at / width));
        Canvas::new(&format!("slot-{slot}")).show(&self.page, &Vec::from_iter(pixels), width);
        true
    }

    /// Gives the user a state file.
    #[wasm_bindgen(js_name = downloadState)]
    pub fn download_state(&self) {
        self.download("state", &self.session().state());
    }

    /// Gives the user the run so far, as an inputs file.
    #[wasm_bindgen(js_name = downloadReplay)]
    pub fn download_replay(&self) {
        self.download("inputs", self.session().replay().to_string().as_bytes());
    }
}

impl Emulator {
    pub(crate) fn session(&self) -> &Session {
        self.player.debugger().session()
    }

    fn download(&self, ending: &str, bytes: &[u8]) {
        let set = self.player.launch().set_name().unwrap_or("pacboard");
        let frame = self.session().machine().frame();
        self.page.download(&format!("{set}-{frame:06}.{ending}"), bytes);
    }

    /// Draws at the first whole scale that fills the room. The overlays decide the margin.
    fn fit_picture(&mut self) {
        let size_at = |scale| self.player.size_at(scale);
        let (room_width, room_height) = self.room;
        let fills =
            |&(width, height): &(usize, usize)| width >= room_width || height >= room_height;
        let mut sizes = (SMALLEST_SCALE..LARGEST_SCALE).map(size_at);
        let (width, height) = sizes.find(fills).unwrap_or(size_at(LARGEST_SCALE));
        if (width, height) != self.player.size() {
            self.events.push(Event::Resize { width, height });
        }
    }

    fn play_sound(&mut self, sample_rate: f64) {
        self.resampler.set_rate(sample_rate);
        let mut samples = Vec::new();
        for beat in self.player.sound().iter().flatten() {
            self.resampler.convert(beat, &mut samples);
        }
        if !samples.is_empty() {
            self.page.play_sound(&samples);
        }
    }
}

/// The page's clock as ours.
pub(crate) fn time(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default()
}
