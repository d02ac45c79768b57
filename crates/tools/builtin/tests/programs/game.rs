//! Tidepool on a board, with its symbols: what the other modules drive.

use std::sync::LazyLock;

use pacboard_builtin::Program;
use pacboard_machine::{Button, Buttons, Inputs, Machine, Model, Stop};
use pacboard_symbols::Symbols;

use crate::rules::{self, Tile};

pub const MODELS: [Model; 2] = [Model::Board, Model::Mame];
/// The stick's contacts, by direction code.
pub const STICK: [Button; 4] = [Button::Right, Button::Down, Button::Left, Button::Up];
pub const DOT: u8 = 0x10;
pub const ENERGIZER: u8 = 0x14;
const CORNER: Tile = [0x3A, 0x3E];

pub static SYMBOLS: LazyLock<Symbols> = LazyLock::new(|| {
    let mut symbols = Symbols::default();
    symbols.add_text(Program::Maze.symbols(), &|_| None);
    symbols
});

/// The address of a symbol.
pub fn at(name: &str) -> u16 {
    SYMBOLS.value(name).unwrap_or_else(|| panic!("maze.sym has no `{name}`"))
}

#[derive(Clone)]
pub struct Game {
    pub machine: Machine,
}

impl Game {
    /// At the title.
    pub fn boot(model: Model, inputs: Inputs) -> Self {
        let mut game = Self { machine: Machine::new(&Program::Maze.roms(), model, inputs) };
        game.machine.run_frame();
        game.run(10);
        game
    }

    /// At the title, with these DIP switches.
    pub fn with_switches(dsw1: u8) -> Self {
        let inputs = Inputs { dsw1, ..Inputs::default() };
        Self::boot(Model::Board, inputs)
    }

    /// About to play the first frame of `level`, with the default switches.
    pub fn at_level(level: u16) -> Self {
        Self::boot(Model::Board, Inputs::default()).start(level)
    }

    /// Pays for a game, and runs up to the first frame of `level`.
    pub fn start(mut self, level: u16) -> Self {
        self.press(Button::Coin1);
        self.press(Button::Start1);
        self.set("level_index", (level - 1) as u8);
        self.set_word("difficulty_cursor", self.word("difficulty_start") + (level - 1).min(20));
        self.run_until(Self::playing);
        self
    }

    /// Runs a frame, whose work must all be done before the next.
    pub fn frame(&mut self) {
        assert_eq!(self.machine.run_frame(), Stop::Deadline);
        let (frame, pc) = (self.machine.frame(), self.machine.pc());
        assert!(self.machine.registers().halt, "still busy at {pc:04X} at frame {frame}");
    }

    /// Runs a frame, calling `trap` before each instruction.
    pub fn traced_frame(&mut self, mut trap: impl FnMut(&mut Self, u16)) {
        let (frame, halt) = (self.machine.frame(), at("wait_frame"));
        while self.machine.registers().halt {
            self.machine.step();
        }
        while self.machine.pc() != halt {
            trap(self, self.machine.pc());
            self.machine.step();
            assert_eq!(self.machine.frame(), frame, "the frame's work overran");
        }
        self.frame();
    }

    /// At `touch_verdict`, turns a touch into a miss.
    pub fn miss(&mut self) {
        if self.machine.registers().bc > 0xFF {
            self.machine.edit_registers(|registers| registers.bc &= 0xFF);
        }
    }

    /// Takes the pursuers off the screen and stops them, for the rest of this life.
    pub fn remove_ghosts(&mut self) {
        self.fill(at("ghost_pixel"), &[0; 8]);
        self.fill(at("ghost_tile"), &[0; 8]);
        self.fill(at("ghost_speed_masks"), &[0; 56]);
        self.set("house_pace_mask", 0);
    }

    /// Puts the player at the centre of a tile.
    pub fn put_player(&mut self, [x, y]: Tile, heading: u8) {
        self.fill(at("pac_pixel"), &[8 * (y - 0x20) + 4, 8 * (x - 0x1E) + 4]);
        self.fill(at("pac_tile"), &[y, x]);
        self.set("pac_heading", heading);
        self.set_word("pac_vector", rules::VECTORS[usize::from(heading)]);
    }

    /// Puts the player where he cannot move: against the wall, in the bottom left corner.
    pub fn park_player(&mut self) {
        self.put_player(CORNER, rules::LEFT);
        self.fill(rules::video_address(CORNER), &[0]);
    }

    /// Has the player eat one dot or energizer, and parks him.
    pub fn feed(&mut self, food: u8) {
        self.put_player(CORNER, rules::RIGHT);
        self.fill(rules::video_address(CORNER), &[food]);
        self.run_until(|game| game.code(CORNER) != food);
        self.park_player();
    }

    /// Has the next frame find this pursuer on the player's tile.
    pub fn touch(&mut self, ghost: u16) {
        self.fill(at("ghost_tile") + 2 * ghost, &self.word("pac_tile").to_le_bytes());
        self.frame();
    }

    /// Loses a life.
    pub fn die(&mut self) {
        self.touch(0);
        self.run_until(|game| !game.playing());
    }

    pub fn run(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.frame());
    }

    /// Runs until `done`, and returns how many frames that took.
    #[track_caller]
    pub fn run_until(&mut self, mut done: impl FnMut(&Self) -> bool) -> u32 {
        for frames in 0..6000 {
            if done(self) {
                return frames;
            }
            self.frame();
        }
        panic!("it never happened");
    }

    pub fn hold(&mut self, button: Button) {
        self.machine.hold(Buttons::NONE.with(button));
    }

    /// Closes a contact for one frame, and opens it for one.
    pub fn press(&mut self, button: Button) {
        self.hold(button);
        self.frame();
        self.machine.hold(Buttons::NONE);
        self.frame();
    }

    pub fn byte(&self, name: &str) -> u8 {
        self.machine.peek(at(name))
    }

    pub fn word(&self, name: &str) -> u16 {
        self.machine.peek_word(at(name))
    }

    /// A byte for each pursuer.
    pub fn four(&self, name: &str) -> [u8; 4] {
        [0, 1, 2, 3].map(|ghost| self.machine.peek(at(name) + ghost))
    }

    /// One of an array of positions, as `[X, Y]`. The player is actor 4.
    pub fn place(&self, name: &str, actor: usize) -> Tile {
        self.machine.peek_word(at(name) + 2 * actor as u16).to_be_bytes()
    }

    pub fn set(&mut self, name: &str, value: u8) {
        self.fill(at(name), &[value]);
    }

    pub fn set_word(&mut self, name: &str, value: u16) {
        self.fill(at(name), &value.to_le_bytes());
    }

    pub fn fill(&mut self, address: u16, bytes: &[u8]) {
        (address..).zip(bytes).for_each(|(address, &byte)| self.machine.poke(address, byte));
    }

    pub fn playing(&self) -> bool {
        self.byte("round_step") == 3
    }

    pub fn score(&self, name: &str) -> u32 {
        let [low, middle, high, _] = self.four(name);
        format!("{high:02X}{middle:02X}{low:02X}").parse().unwrap()
    }

    pub fn code(&self, tile: Tile) -> u8 {
        self.machine.peek(rules::video_address(tile))
    }

    pub fn is_wall(&self, tile: Tile) -> bool {
        self.code(tile) >= 0xC0
    }

    /// The four tiles of the tunnel that are off the screen have no walls to look at.
    pub fn can_leave(&self, tile: Tile, way: u8) -> bool {
        match tile[0] {
            0x21..=0x3A => !self.is_wall(rules::ahead(tile, way, 1)),
            _ => way == rules::LEFT || way == rules::RIGHT,
        }
    }

    /// Every tile that can be reached from `start` through `allowed` ones, nearest first, with its
    /// distance and the first step towards it.
    pub fn explore(&self, start: Tile, allowed: impl Fn(Tile, u32) -> bool) -> Vec<Route> {
        let mut seen = [[false; 64]; 64];
        let mut routes = vec![Route { to: start, length: 0, first_step: None }];
        let mut visit = |[x, y]: Tile| !std::mem::replace(&mut seen[x as usize][y as usize], true);
        visit(start);
        let mut next = 0;
        while let Some(&Route { to, length, first_step }) = routes.get(next) {
            for way in (0..4).filter(|&way| self.can_leave(to, way)) {
                let (to, length) = (rules::neighbour(to, way), length + 1);
                if allowed(to, length) && visit(to) {
                    routes.push(Route { to, length, first_step: first_step.or(Some(way)) });
                }
            }
            next += 1;
        }
        routes
    }

    /// Every tile outside the house that can be walked on.
    pub fn corridors(&self) -> Vec<Tile> {
        self.explore(rules::DOOR, |_, _| true).iter().map(|route| route.to).collect()
    }

    /// Whether these words are anywhere on the screen.
    pub fn shows(&self, words: &str) -> bool {
        let cell = |row: u16, column: u16| match row {
            0..=1 => 0x43DD + 32 * row - column,
            2..=33 => 0x4040 + 32 * (27 - column) + row - 2,
            _ => 0x401D + 32 * (row - 34) - column,
        };
        let line =
            |row| (0..28).map(move |column| self.machine.peek(cell(row, column)).max(b' ') as char);
        (0..36).any(|row| line(row).collect::<String>().contains(words))
    }
}

#[derive(Clone, Copy)]
pub struct Route {
    pub to: Tile,
    pub length: u32,
    pub first_step: Option<u8>,
}
