//! Wandering through the player as a person would. A plain model says what each program must still
//! have, and which scores count.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use fastrand::Rng;
use pacboard_launch::{Options, Practice};
use pacboard_machine::Time;
use pacboard_player::{Event, Item, Key, Storage};

use crate::homebrew::{Build, SYMBOLS, chips_of, dropped, on_disk, repainted};
use crate::rig::{MemoryStorage, PLAYING, Rig, replay};

const SEEDS: u64 = 4;
const STEPS: usize = 600;
/// Nothing runs there, in any of the programs.
const SPARE_ROM: u16 = 0x3FF0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Id {
    Tidepool,
    Repainted,
    Homebrew(Build),
}

/// What a new program copies from its parent.
#[derive(Clone, Debug, Default)]
struct Work {
    comments: BTreeMap<&'static str, String>,
    points: BTreeSet<&'static str>,
    lives: Option<&'static str>,
}

#[derive(Default)]
struct Things {
    work: Work,
    /// The time and the RAM of each.
    slots: BTreeMap<usize, (Time, Vec<u8>)>,
    has_patch: bool,
    best: u32,
    /// The person has kept something for it.
    is_used: bool,
}

/// What decides whether the game that is on counts.
#[derive(Default)]
struct Game {
    is_on: bool,
    is_helped: bool,
    score: u32,
}

struct Wanderer {
    random: Rng,
    storage: MemoryStorage,
    rig: Rig,
    home: tempfile::TempDir,
    /// Gives each build, folder and comment a number of its own.
    count: u16,

    programs: BTreeMap<Id, Things>,
    /// The projects on the disk, and what was built last in each.
    folders: Vec<(PathBuf, Build)>,
    /// The project of each build.
    projects: BTreeMap<Build, usize>,
    id: Id,
    /// The project that is being watched.
    watched: Option<usize>,
    game: Game,
    is_slow: bool,
    has_practice: bool,
    is_patch_on: bool,
    volume: u8,
    records: usize,
}

impl Wanderer {
    fn new(seed: u64) -> Self {
        let storage = MemoryStorage::default();
        let home = tempfile::tempdir().unwrap();
        let folders = [1, 2].map(|number| (home.path().join(number.to_string()), Build(number)));
        for (folder, build) in &folders {
            build.write(folder);
        }
        Self {
            random: Rng::with_seed(seed),
            rig: Rig::start(&storage, |_, _| {}),
            storage,
            home,
            count: 2,
            programs: [(Id::Tidepool, Things::default())].into(),
            folders: folders.into(),
            projects: [(Build(1), 0), (Build(2), 1)].into(),
            id: Id::Tidepool,
            watched: None,
            game: Game::default(),
            is_slow: false,
            has_practice: false,
            is_patch_on: false,
            volume: 100,
            records: 0,
        }
    }

    fn step(&mut self) {
        match self.random.u8(..100) {
            0..8 => self.open_tidepool(),
            8..13 => self.open_homebrew(),
            13..17 => self.rebuild(),
            17..19 => self.move_folder(),
            19..21 => self.reopen(),
            21..29 => self.save(),
            29..36 => self.load(),
            36..41 => self.annotate(),
            41..45 => self.patch(),
            45..49 => self.rewind(),
            49..54 => self.change_speed(),
            54..56 => self.step_a_frame(),
            56..60 => self.visit(),
            60..62 => self.change_volume(),
            62..66 => self.restart(),
            66..68 => self.reset(),
            68..92 => self.play(),
            _ => self.check_work(),
        }
        assert_eq!(
            self.rig.kept_score(),
            self.programs[&self.id].best,
            "the score of {:?}",
            self.id
        );
        assert_eq!(self.rig.player.preferences().volume, self.volume);
        assert!(self.is_patched() || !self.is_patch_on, "the patch of {:?} is gone", self.id);
    }

    fn things(&mut self) -> &mut Things {
        self.programs.get_mut(&self.id).unwrap()
    }

    fn things_to_change(&mut self) -> &mut Things {
        self.things().is_used = true;
        self.things()
    }

    fn next_number(&mut self) -> u16 {
        self.count += 1;
        self.count
    }

    fn is_patched(&self) -> bool {
        self.rig.machine().peek(SPARE_ROM) == 0xA5
    }

    /// One tick of play, in which the model follows the game.
    fn tick(&mut self, events: &[Event]) {
        let frame = self.rig.frame();
        self.rig.tick(events);
        if matches!(self.id, Id::Homebrew(_)) || self.rig.frame() == frame {
            return;
        }
        let (is_on, score) = (self.rig.peek("machine_mode") == PLAYING, self.rig.score("score_p1"));
        let is_new = is_on && !self.game.is_on;
        let in_force = self.is_slow || self.has_practice || self.is_patched();
        let is_helped = in_force || self.game.is_helped && !is_new;
        if is_on && !is_helped && score > self.game.score.max(self.things().best) {
            self.things_to_change().best = score;
            self.records += 1;
        }
        self.game = Game { is_on, is_helped, score };
    }

    fn hold(&mut self, name: &str, ticks: usize) {
        let key = Key::named(name).unwrap();
        for tick in 0..=ticks {
            self.tick(&[Event::Key { key, down: tick < ticks }]);
        }
    }

    /// The machine has been put at another moment.
    fn jumped(&mut self) {
        let is_on = !matches!(self.id, Id::Homebrew(_)) && self.rig.peek("machine_mode") == PLAYING;
        self.game = Game { is_on, is_helped: true, score: 0 };
        self.has_practice = self.rig.session().setup().settings.practice != Practice::default();
    }

    /// `id` has been switched on. If it is new, it has its `parent`'s work.
    fn started(&mut self, id: Id, parent: Option<Id>) {
        let work = parent.and_then(|it| self.programs.get(&it)).map(|it| it.work.clone());
        // It has Tidepool's code, and so the patch to that.
        let has_patch = id == Id::Repainted && self.programs[&Id::Tidepool].has_patch;
        let new = Things { work: work.unwrap_or_default(), has_patch, ..Things::default() };
        let lives = self.programs.entry(id).or_insert(new).work.lives;
        (self.id, self.game, self.has_practice) = (id, Game::default(), false);
        self.is_patch_on = false;
        assert_eq!(self.rig.lives(), lives.unwrap_or("3"), "the switches of {id:?}");
    }

    fn open(&mut self, id: Id, parent: Option<Id>, options: Options) {
        self.rig.player.load(options).unwrap();
        self.watched = None;
        self.started(id, parent);
        assert!(!self.is_patched());
    }

    fn open_tidepool(&mut self) {
        let mut built_in = Options::default();
        built_in.without_source = true;
        match self.random.u8(..4) {
            0 => self.open(Id::Repainted, Some(Id::Tidepool), dropped("", repainted())),
            1 => self.open(Id::Tidepool, None, dropped("", chips_of(built_in))),
            _ => self.open(Id::Tidepool, None, built_in),
        }
    }

    fn open_project(&mut self, project: usize, parent: Option<Id>) {
        let (folder, build) = self.folders[project].clone();
        let mut options = on_disk(&folder.join("main.bin"));
        options.watch = self.random.bool();
        let watched = options.watch.then_some(project);
        self.open(Id::Homebrew(build), parent, options);
        self.watched = watched;
    }

    /// A project, or any old build that was used, dropped in one way or another.
    fn open_homebrew(&mut self) {
        let used = self.programs.iter().filter_map(|(id, things)| match id {
            Id::Homebrew(build) if things.is_used => Some(*build),
            _ => None,
        });
        let Some(build) = self.random.choice(Vec::from_iter(used)).filter(|_| self.random.bool())
        else {
            let project = self.random.usize(..self.folders.len());
            return self.open_project(project, None);
        };
        let folder = self.random.choice(["", "game/"]).unwrap();
        // A build that is dropped on another of its own project would gain that one's work.
        if matches!(self.id, Id::Homebrew(running) if self.projects[&running] == self.projects[&build])
        {
            self.open_tidepool();
        }
        self.open(Id::Homebrew(build), None, dropped(folder, build.files()));
    }

    fn rebuild(&mut self) {
        let project = self.watched.unwrap_or_else(|| self.random.usize(..self.folders.len()));
        let new = Build(self.next_number());
        let parent = Some(Id::Homebrew(std::mem::replace(&mut self.folders[project].1, new)));
        self.projects.insert(new, project);
        new.write(&self.folders[project].0);
        if self.watched.is_some() {
            self.rig.wait(60);
            self.started(Id::Homebrew(new), parent);
        } else {
            self.open_project(project, parent);
        }
        self.check_work();
    }

    fn move_folder(&mut self) {
        let project = self.random.usize(..self.folders.len());
        let name = self.next_number().to_string();
        let new = self.home.path().join(name);
        fs::rename(std::mem::replace(&mut self.folders[project].0, new.clone()), new).unwrap();
        self.open_project(project, None);
    }

    /// Quits and starts again. The score is deleted meanwhile, so that there are records to set.
    fn reopen(&mut self) {
        std::mem::replace(&mut self.rig, Rig::new()).finish();
        self.storage.remove(Item::HighScore("maze")).unwrap();
        self.rig = Rig::start(&self.storage, |_, _| {});
        (self.watched, self.is_slow) = (None, false);
        self.started(Id::Tidepool, None);
        self.things().best = 0;
    }

    fn moment(&self) -> (Time, Vec<u8>) {
        (self.rig.session().now(), self.rig.machine().ram().to_vec())
    }

    fn save(&mut self) {
        let slot = self.random.usize(1..=3);
        self.rig.save(slot);
        let state = self.moment();
        self.things_to_change().slots.insert(slot, state);
    }

    fn load(&mut self) {
        let slot = self.random.usize(1..=3);
        let expected = self.things().slots.get(&slot).cloned();
        let loaded = self.rig.load(slot).map(|_| self.moment());
        assert!(loaded == expected, "slot {slot} of {:?}", self.id);
        if loaded.is_some() {
            self.jumped();
        }
    }

    fn annotate(&mut self) {
        let symbol = self.random.choice(SYMBOLS).unwrap();
        let (number, kind) = (self.next_number(), self.random.u8(..4));
        let work = &mut self.things().work;
        let command = match kind {
            0 if work.points.insert(symbol) => format!("break {symbol} if 0"),
            1 if work.comments.remove(symbol).is_some() => format!("comment {symbol}"),
            _ => {
                work.comments.insert(symbol, format!("note {number}"));
                format!("comment {symbol} note {number}")
            }
        };
        self.rig.debug(&[&command]);
        self.things_to_change();
    }

    fn check_work(&mut self) {
        let (Work { comments, points, .. }, kept) = (self.things().work.clone(), self.rig.kept());
        let address = |symbol| self.rig.session().symbols().value(symbol).unwrap();
        let notes =
            comments.iter().map(|(at, text)| format!("comment ${:04X} {text}", address(at)));
        let commands = points.iter().map(|symbol| format!("break {symbol} if 0"));
        let found = BTreeSet::from_iter(kept.notes.into_iter().chain(kept.commands));
        assert_eq!(found, notes.chain(commands).collect(), "the work on {:?}", self.id);
        let patches = self.rig.session().own_patches().len();
        assert_eq!(patches, usize::from(self.programs[&self.id].has_patch), "of {:?}", self.id);
    }

    fn patch(&mut self) {
        let was_patched = self.is_patched();
        let (command, is_on) = match self.programs[&self.id].has_patch {
            false => (format!("set [${SPARE_ROM:04X}] = $A5"), true),
            true if self.random.u8(..3) == 0 => ("patches on".into(), true),
            true => ("unpatch".into(), false),
        };
        self.rig.debug(&[&command]);
        assert_eq!(self.is_patched(), is_on);
        self.things_to_change().has_patch = is_on;
        self.is_patch_on = is_on;
        self.game.is_helped |= was_patched || is_on;
    }

    fn rewind(&mut self) {
        self.rig.key("Backspace", true);
        self.rig.wait(self.random.u32(..5));
        self.jumped();
        self.tick(&[Event::Key { key: Key::named("Backspace").unwrap(), down: false }]);
    }

    /// Slow motion is mostly tried for only a moment.
    fn change_speed(&mut self) {
        self.is_slow = true;
        self.rig.player.set_speed(self.random.choice([50, 99]).unwrap());
        self.hold("Left", 4);
        self.is_slow = self.random.u8(..5) == 0;
        if !self.is_slow {
            self.rig.player.set_speed(100);
        }
    }

    fn step_a_frame(&mut self) {
        self.rig.tap("N");
        self.rig.wait_until(|rig| rig.player.is_paused());
        self.rig.player.debugger_and_host().0.resume();
        self.jumped();
    }

    fn visit(&mut self) {
        let own = |rig: &Rig| {
            (rig.session().state(), rig.player.preferences().clone(), rig.player.overlays())
        };
        let before = own(&self.rig);
        if self.random.u8(..12) == 0 {
            self.rig.player.follow_pattern().unwrap();
        } else {
            self.rig.player.visit(replay()).unwrap();
        }
        self.rig.tap("Z G");
        self.rig.wait(self.random.u32(..30));
        self.rig.player.come_back();
        assert!(own(&self.rig) == before, "the run of {:?} after a visit", self.id);
        self.rig.player.debugger_and_host().0.resume();
    }

    fn change_volume(&mut self) {
        let volume = self.random.u8(..=100);
        self.rig.player.change_and_keep(|preferences| preferences.volume = volume).unwrap();
        self.volume = volume;
    }

    fn restart(&mut self) {
        let lives = self.random.choice(["1", "2", "3", "5"]).unwrap();
        let invincible = !matches!(self.id, Id::Homebrew(_)) && self.random.u8(..4) == 0;
        if self.things().work.lives.unwrap_or("3") != lives {
            self.things_to_change().work.lives = Some(lives);
        }
        let practice = Practice { invincible, ..Practice::default() };
        self.rig.player.power_cycle(vec![format!("lives={lives}")], practice).unwrap();
        let is_patch_on = self.is_patch_on;
        self.started(self.id, None);
        (self.has_practice, self.is_patch_on) = (invincible, is_patch_on);
        assert_eq!(self.is_patched(), is_patch_on);
    }

    fn reset(&mut self) {
        self.hold("F3", 30);
    }

    fn play(&mut self) {
        if matches!(self.id, Id::Homebrew(_)) {
            return self.hold("Up", 2);
        }
        if !self.game.is_on {
            // The opening tune is long.
            for (key, ticks) in [("Left", 30), ("5", 10), ("1", 10), ("Left", 240)] {
                self.hold(key, ticks);
            }
        }
        let key = self.random.choice(["Up", "Down", "Left", "Right"]).unwrap();
        self.hold(key, 25);
    }
}

#[test]
fn nothing_is_lost_or_given_to_another_program_and_only_honest_scores_count() {
    let mut records = 0;
    for seed in 0..SEEDS {
        let mut wanderer = Wanderer::new(seed);
        println!("seed {seed}");
        for _ in 0..STEPS {
            wanderer.step();
        }
        records += wanderer.records;
    }
    assert!(records >= 50, "only {records} records were set");
}
