//! A player, a pretend clock, and a frontend that keeps what it is given.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use pacboard_debugger::Kept;
use pacboard_launch::{Files, Launch, Options, Practice};
use pacboard_machine::{Buttons, Machine};
use pacboard_player::{
    ClipFormat, Event, FRAME, Frontend, HostError, Item, Key, PadButton, Player, Preferences,
    Start, Storage,
};
use pacboard_session::{Host, Session};
use pacboard_view::Canvas;

/// Two values of Tidepool's `machine_mode`.
const WAITING_FOR_START: u8 = 2;
pub const PLAYING: u8 = 3;

#[derive(Default)]
pub struct Recorder {
    pub notes: Vec<String>,
    pub clip: Vec<Vec<u32>>,
    pub is_clip_finished: bool,
}

impl Host for Recorder {}

impl Frontend for Recorder {
    fn note(&mut self, text: &str) {
        self.notes.push(text.into());
    }

    fn save_screenshot(&mut self, _: usize, _: &[u8]) -> Result<(), HostError> {
        Err("the disk is full".into())
    }

    fn start_clip(&mut self, _: ClipFormat, _: (usize, usize)) -> Result<(), HostError> {
        Ok(())
    }

    fn add_to_clip(&mut self, canvas: &Canvas, _: Option<&[i16]>) -> bool {
        self.clip.push(canvas.pixels().into());
        true
    }

    fn finish_clip(&mut self) -> Result<(), HostError> {
        self.is_clip_finished = true;
        Ok(())
    }
}

/// Its clones share it.
#[derive(Clone, Debug, Default)]
pub struct MemoryStorage {
    items: Rc<RefCell<BTreeMap<String, Vec<u8>>>>,
    pub is_full: Rc<Cell<bool>>,
    is_locked: Rc<Cell<bool>>,
}

struct Lock(Rc<Cell<bool>>);

impl Drop for Lock {
    fn drop(&mut self) {
        self.0.set(false);
    }
}

impl MemoryStorage {
    pub fn names(&self) -> Vec<String> {
        self.items.borrow().keys().cloned().collect()
    }
}

impl Storage for MemoryStorage {
    fn read(&self, item: Item) -> Result<Option<Vec<u8>>, HostError> {
        Ok(self.items.borrow().get(&item.name()).cloned())
    }

    fn write(&self, item: Item, bytes: &[u8]) -> Result<(), HostError> {
        if self.is_full.get() {
            return Err("it is full".into());
        }
        self.items.borrow_mut().insert(item.name(), bytes.into());
        Ok(())
    }

    fn remove(&self, item: Item) -> Result<(), HostError> {
        self.items.borrow_mut().remove(&item.name());
        Ok(())
    }

    fn lock(&self) -> Box<dyn Any> {
        assert!(!self.is_locked.replace(true), "on a desktop, it would wait for itself for ever");
        Box::new(Lock(self.is_locked.clone()))
    }

    fn set_aside(&self, item: Item) -> Result<String, HostError> {
        let mut items = self.items.borrow_mut();
        let aside = format!("{}.damaged-{}", item.name(), items.len());
        let bytes = items.remove(&item.name()).unwrap_or_default();
        items.insert(aside.clone(), bytes);
        Ok(aside)
    }
}

pub struct Rig {
    pub player: Player<Recorder>,
    pub now: Duration,
    storage: MemoryStorage,
}

impl Rig {
    pub fn new() -> Self {
        Self::start(&MemoryStorage::default(), |_, _| {})
    }

    pub fn start(storage: &MemoryStorage, change: impl FnOnce(&mut Options, &mut Start)) -> Self {
        let mut options = Options::default();
        options.without_source = true;
        let preferences = Preferences::load(storage).unwrap();
        let mut start = Start { preferences, size: Some((224, 288)), ..Start::default() };
        change(&mut options, &mut start);
        let (launch, session) = Launch::start(options).unwrap();
        let debugger = launch.debugger(session, None);
        let player =
            Player::new(launch, debugger, start, Recorder::default(), Rc::new(storage.clone()));
        Self { player, now: Duration::ZERO, storage: storage.clone() }
    }

    /// One frame of real time.
    pub fn tick(&mut self, events: &[Event]) {
        self.player.tick(events, self.now);
        self.now += FRAME;
    }

    pub fn wait(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.tick(&[]);
        }
    }

    #[track_caller]
    pub fn wait_until(&mut self, condition: impl Fn(&Self) -> bool) {
        for _ in 0..3000 {
            if condition(self) {
                return;
            }
            self.tick(&[]);
        }
        panic!("it never happened");
    }

    pub fn key(&mut self, name: &str, down: bool) {
        self.tick(&[Event::Key { key: Key::named(name).unwrap(), down }]);
    }

    /// Presses and lets go of each of these keys.
    pub fn tap(&mut self, names: &str) {
        for name in names.split(' ') {
            let key = Key::named(name).unwrap();
            self.tick(&[true, false].map(|down| Event::Key { key, down }));
        }
    }

    pub fn tap_pad(&mut self, pad: usize, names: &str) {
        for name in names.split(' ') {
            let button = PadButton::named(name).unwrap();
            self.tick(&[true, false].map(|down| Event::PadButton { pad, button, down }));
        }
    }

    /// Moves to the menu's row that starts with `label`, and presses `keys` there.
    #[track_caller]
    pub fn choose(&mut self, label: &str, keys: &str) {
        let rows = self.player.menu_text().expect("the menu is open");
        for _ in &rows {
            if self.selected().starts_with(label) {
                return self.tap(keys);
            }
            self.tap("Down");
        }
        panic!("no `{label}` in {rows:?}");
    }

    pub fn selected(&self) -> String {
        let rows = self.player.menu_text().expect("the menu is open");
        rows.iter().find_map(|row| row.strip_prefix("> ")).unwrap().into()
    }

    pub fn start_game(&mut self) {
        self.wait(30);
        self.tap("5");
        self.wait_until(|rig| rig.peek("machine_mode") == WAITING_FOR_START);
        self.tap("Enter");
        self.wait_until(|rig| rig.peek("machine_mode") == PLAYING && rig.peek("lives") > 0);
    }

    pub fn session(&self) -> &Session {
        self.player.debugger().session()
    }

    pub fn machine(&self) -> &Machine {
        self.session().machine()
    }

    pub fn frame(&self) -> u64 {
        self.machine().frame()
    }

    pub fn held(&self) -> Buttons {
        self.machine().inputs().held
    }

    pub fn peek(&self, symbol: &str) -> u8 {
        self.machine().peek(self.session().symbols().value(symbol).unwrap())
    }

    pub fn command(&mut self, line: &str) {
        let (debugger, host) = self.player.debugger_and_host();
        debugger.execute(line, host).unwrap();
    }

    /// Opens the debugger for these commands, and closes it again.
    pub fn debug(&mut self, lines: &[&str]) {
        self.player.open_debugger();
        for line in lines {
            self.command(line);
        }
        self.player.close_debugger();
    }

    /// What the debugger has when it is opened.
    pub fn kept(&mut self) -> Kept {
        self.debug(&[]);
        self.player.debugger().kept()
    }

    /// Presses `key` for a slot with no frame passing, and returns the state that it is then in.
    fn use_slot(&mut self, slot: usize, key: &str) -> Vec<u8> {
        self.player.choose_slot(slot);
        self.player.debugger_and_host().0.pause();
        self.tap(key);
        self.player.debugger_and_host().0.resume();
        self.session().state()
    }

    pub fn save(&mut self, slot: usize) -> Vec<u8> {
        self.use_slot(slot, "F6")
    }

    /// The state, if it says that it has loaded one.
    pub fn load(&mut self, slot: usize) -> Option<Vec<u8>> {
        let state = self.use_slot(slot, "F7");
        self.player.status().unwrap().starts_with("Loaded").then_some(state)
    }

    pub fn set_lives(&mut self, lives: &str) {
        self.player.power_cycle(vec![format!("lives={lives}")], Practice::default()).unwrap();
    }

    /// What bits 2 and 3 of the switches say.
    pub fn lives(&self) -> &'static str {
        ["1", "2", "3", "5"][usize::from(self.machine().inputs().dsw1 >> 2 & 3)]
    }

    /// The score in RAM at `symbol`.
    pub fn score(&self, symbol: &str) -> u32 {
        let at = self.session().symbols().value(symbol).unwrap();
        bcd([at, at + 1, at + 2].map(|address| self.machine().peek(address)))
    }

    /// The high score that the storage has for the program, or 0.
    pub fn kept_score(&mut self) -> u32 {
        self.player.save_records();
        let text = stored(&self.storage, Item::HighScore(&self.player.launch().identity().key));
        let Ok(record) = text.parse::<serde_json::Value>() else { return 0 };
        bcd(*hex::decode(record["bytes"].as_str().unwrap()).unwrap().first_chunk().unwrap())
    }

    /// Quits, and returns the notes.
    pub fn finish(self) -> Vec<String> {
        self.player.finish().frontend.notes
    }
}

/// Six digits, lowest byte first. RAM that is not yet cleared counts as 0.
fn bcd([low, middle, high]: [u8; 3]) -> u32 {
    hex::encode([high, middle, low]).parse().unwrap_or(0)
}

/// A recording of the start of a game of Tidepool, with a practice option and one life.
pub fn replay() -> Options {
    let text =
        "#! settings model=board dsw1=C1 invincible\n60 coin1\n68 none\n90 start1\n98 left\n400 up";
    let mut options = Options::default();
    options.chips.files = Files::in_memory([("run".into(), text.into())]);
    options.inputs = Some("run".into());
    options.without_source = true;
    options
}

pub fn stored(storage: &MemoryStorage, item: Item) -> String {
    String::from_utf8(storage.read(item).unwrap().unwrap_or_default()).unwrap()
}
