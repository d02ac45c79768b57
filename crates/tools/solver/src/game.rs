//! The program as the search sees it: a stick, and a few variables with names.

use pacboard_ghosts::{Direction, Point, Traps};
use pacboard_machine::{Button, Buttons, Machine, Marks, Output, Stop, Time};
use pacboard_session::Session;

use crate::{Cell, Error};

/// `machine_mode` once someone has pressed a start button.
const IN_GAME: u8 = 3;
/// `round_step` while the maze is being played.
const PLAYING: u8 = 3;
/// The second player's score follows the first's.
const SCORE_SIZE: u16 = 4;

/// In the order of [`Direction::ALL`].
const FIRST_STICK: [Button; 4] = [Button::Right, Button::Down, Button::Left, Button::Up];
const SECOND_STICK: [Button; 4] = [Button::Right2, Button::Down2, Button::Left2, Button::Up2];

/// How a level stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Playing,
    Cleared,
    Lost,
}

/// What a ghost is to a hunter.
#[derive(Clone, Copy)]
pub(crate) struct Prey {
    /// Where it is, unless it is in the house.
    pub(crate) cell: Option<Cell>,
    pub(crate) is_edible: bool,
}

/// Where a maze game keeps its variables.
pub struct Game {
    traps: Traps,
    marks: Option<Marks>,
    // Each is the address of the symbol with its name.
    machine_mode: u16,
    round_step: u16,
    death_step: u16,
    level_index: u16,
    score_p1: u16,
    pac_pixel: u16,
    pac_tile: u16,
    pac_heading: u16,
    ghost_tile: u16,
    ghost_house_state: u16,
    ghost_life_state: u16,
    ghost_frightened: u16,
    fright_left: u16,
    ghosts_eaten: u16,
    /// A program for one player has none.
    player_up: Option<u16>,
}

impl Game {
    /// Looks up the symbols of the program that `session` runs.
    pub fn new(session: &Session) -> Result<Self, Error> {
        let symbols = session.symbols();
        let mut lacking = Vec::new();
        let mut address = |name| {
            symbols.value(name).unwrap_or_else(|| {
                lacking.push(name);
                0
            })
        };
        let mut game = Self {
            traps: Traps::default(),
            marks: None,
            machine_mode: address("machine_mode"),
            round_step: address("round_step"),
            death_step: address("death_step"),
            level_index: address("level_index"),
            score_p1: address("score_p1"),
            pac_pixel: address("pac_pixel"),
            pac_tile: address("pac_tile"),
            pac_heading: address("pac_heading"),
            ghost_tile: address("ghost_tile"),
            ghost_house_state: address("ghost_house_state"),
            ghost_life_state: address("ghost_life_state"),
            ghost_frightened: address("ghost_frightened"),
            fright_left: address("fright_left"),
            ghosts_eaten: address("ghosts_eaten"),
            player_up: symbols.value("player_up"),
        };
        if !lacking.is_empty() {
            return Err(Error::Lacks(lacking));
        }

        // The level is set before play begins, and a machine with no marks runs faster.
        let mut practice = session.setup().settings.practice;
        practice.level = None;
        game.traps = Traps::new(practice, symbols)?;
        if !game.traps.is_empty() {
            game.traps.mark(game.marks.insert(Marks::default()));
        }
        Ok(game)
    }

    /// A fork of `session` at the start of a frame of play. It puts in coins if it has to.
    pub fn reach_play(&self, session: &Session) -> Result<Session, Error> {
        Ok(crate::opening::reach_play(session, self)?.session)
    }

    /// Plays one frame of a level, with the user's practice options.
    pub(crate) fn play_frame(&self, machine: &mut Machine) -> Status {
        let end = Time::of_frame(machine.frame() + 1);
        match self.traps.run(machine, end, self.marks.as_ref()) {
            Stop::Deadline => self.status(machine),
            _ => Status::Lost,
        }
    }

    /// How a level stands that was being played a frame ago.
    pub(crate) fn status(&self, machine: &Machine) -> Status {
        if !self.is_in_game(machine) || machine.peek(self.death_step) != 0 {
            Status::Lost
        } else if machine.peek(self.round_step) == PLAYING {
            Status::Playing
        } else {
            Status::Cleared
        }
    }

    /// Whether someone has started a game, and it is not over.
    pub fn is_in_game(&self, machine: &Machine) -> bool {
        machine.peek(self.machine_mode) == IN_GAME
    }

    pub(crate) fn is_playing(&self, machine: &Machine) -> bool {
        self.status(machine) == Status::Playing
    }

    /// The contact that steers the player who is up.
    pub fn stick(&self, machine: &Machine, direction: Direction) -> Buttons {
        let stick = if machine.output(Output::FlipScreen) { SECOND_STICK } else { FIRST_STICK };
        Buttons::NONE.with(stick[direction as usize])
    }

    /// The way that the stick is held, if that is all that is held.
    pub(crate) fn held(&self, machine: &Machine) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&way| self.stick(machine, way) == machine.inputs().held)
    }

    /// From 1 to 256.
    pub fn level(&self, machine: &Machine) -> u16 {
        u16::from(machine.peek(self.level_index)) + 1
    }

    /// That of the player who is up.
    pub fn score(&self, machine: &Machine) -> u32 {
        let player = self.player_up.map_or(0, |address| machine.peek(address) & 1);
        let score = self.score_p1.wrapping_add(SCORE_SIZE * u16::from(player));
        let pairs = (0..3).rev().map(|index| u32::from(machine.peek(score.wrapping_add(index))));
        pairs.fold(0, |score, bcd| 100 * score + 10 * (bcd >> 4) + (bcd & 0x0F))
    }

    pub(crate) fn pixel(&self, machine: &Machine) -> Point {
        machine.peek_word(self.pac_pixel).into()
    }

    pub(crate) fn cell(&self, machine: &Machine) -> Cell {
        Cell::of(machine.peek_word(self.pac_tile).into())
    }

    pub(crate) fn heading(&self, machine: &Machine) -> Direction {
        Direction::ALL[usize::from(machine.peek(self.pac_heading) & 3)]
    }

    pub(crate) fn prey(&self, machine: &Machine) -> [Prey; 4] {
        const IN_MAZE: u8 = 1;
        [0, 1, 2, 3].map(|ghost| {
            let own_byte = |table: u16| machine.peek(table.wrapping_add(ghost));
            let tile = machine.peek_word(self.ghost_tile.wrapping_add(2 * ghost));
            Prey {
                cell: (own_byte(self.ghost_house_state) == IN_MAZE).then(|| Cell::of(tile.into())),
                is_edible: own_byte(self.ghost_frightened) != 0
                    && own_byte(self.ghost_life_state) == 0,
            }
        })
    }

    /// The frames of fright that are left. The program counts half frames.
    pub(crate) fn fright_left(&self, machine: &Machine) -> u16 {
        machine.peek_word(self.fright_left) / 2
    }

    /// How many ghosts have been eaten since the latest energizer.
    pub(crate) fn ghosts_eaten(&self, machine: &Machine) -> u8 {
        machine.peek(self.ghosts_eaten).min(4)
    }
}
