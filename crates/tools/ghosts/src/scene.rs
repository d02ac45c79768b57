//! Where everyone is, and in what mood, as the program's RAM has it.

use pacboard_machine::{Machine, Output};
use pacboard_symbols::Symbols;

use crate::{Ghost, Needs, Point, Unfit};

/// What a ghost is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Mood {
    Home,
    Scatter,
    Chase,
    Frightened,
    Eyes,
    /// Cruise Elroy, stage 1 or 2.
    Elroy(u8),
}

impl Mood {
    /// In lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Home => "home",
            Self::Scatter => "scatter",
            Self::Chase => "chase",
            Self::Frightened => "frightened",
            Self::Eyes => "eyes",
            Self::Elroy(1) => "elroy 1",
            Self::Elroy(_) => "elroy 2",
        }
    }
}

/// Where a ghost or the player is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Actor {
    pub pixel: Point,
    pub tile: Point,
}

/// One moment of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scene {
    /// The four ghosts, and then the player.
    pub actors: [Actor; 5],
    /// The ghosts' moods.
    pub moods: [Mood; 4],
    /// The wave: even ones scatter and odd ones chase.
    pub phase: usize,
    /// Frames of unenergized play in this life.
    pub clock: u16,
    /// The clock's readings at which the first seven waves end.
    pub phase_ends: [u16; 7],
    /// The picture is upside down, for the second player at a table.
    pub flipped: bool,
}

const PLAYING: u8 = 3;
const IN_MAZE: u8 = 1;
/// After this step of the player's death, the ghosts have left the screen.
const LAST_DEATH_STEP_WITH_GHOSTS: u8 = 4;

/// Reads [`Scene`]s from a program's RAM.
#[derive(Clone, Debug)]
pub struct SceneReader {
    // Each is the address of the symbol with its name.
    round_step: u16,
    death_step: u16,
    ghost_pixel: u16,
    pac_pixel: u16,
    ghost_tile: u16,
    pac_tile: u16,
    ghost_house_state: u16,
    ghost_life_state: u16,
    ghost_frightened: u16,
    elroy_1: u16,
    elroy_2: u16,
    phase_index: u16,
    phase_clock: u16,
    phase_ends: u16,
}

impl SceneReader {
    /// A reader for the program that these symbols describe.
    pub fn new(symbols: &Symbols) -> Result<Self, Unfit> {
        let needs = Needs::new("following the actors", symbols);
        Ok(Self {
            round_step: needs.address("round_step")?,
            death_step: needs.address("death_step")?,
            ghost_pixel: needs.address("ghost_pixel")?,
            pac_pixel: needs.address("pac_pixel")?,
            ghost_tile: needs.address("ghost_tile")?,
            pac_tile: needs.address("pac_tile")?,
            ghost_house_state: needs.address("ghost_house_state")?,
            ghost_life_state: needs.address("ghost_life_state")?,
            ghost_frightened: needs.address("ghost_frightened")?,
            elroy_1: needs.address("elroy_1")?,
            elroy_2: needs.address("elroy_2")?,
            phase_index: needs.address("phase_index")?,
            phase_clock: needs.address("phase_clock")?,
            phase_ends: needs.address("phase_ends")?,
        })
    }

    /// The scene, if the maze is being played.
    pub fn read(&self, machine: &Machine) -> Option<Scene> {
        if machine.peek(self.round_step) != PLAYING
            || machine.peek(self.death_step) > LAST_DEATH_STEP_WITH_GHOSTS
        {
            return None;
        }
        let word =
            |table: u16, index: usize| machine.peek_word(table.wrapping_add(2 * index as u16));
        let actor = |pixels: u16, tiles: u16, index: usize| Actor {
            pixel: word(pixels, index).into(),
            tile: word(tiles, index).into(),
        };
        let [blinky, pinky, inky, clyde] =
            Ghost::ALL.map(|ghost| actor(self.ghost_pixel, self.ghost_tile, ghost as usize));
        Some(Scene {
            actors: [blinky, pinky, inky, clyde, actor(self.pac_pixel, self.pac_tile, 0)],
            moods: Ghost::ALL.map(|ghost| self.mood(machine, ghost)),
            phase: usize::from(machine.peek(self.phase_index) & 7),
            clock: machine.peek_word(self.phase_clock),
            phase_ends: std::array::from_fn(|index| word(self.phase_ends, index)),
            flipped: machine.output(Output::FlipScreen),
        })
    }

    fn mood(&self, machine: &Machine, ghost: Ghost) -> Mood {
        let own_byte = |table: u16| machine.peek(table.wrapping_add(ghost as u16));
        match ghost {
            _ if own_byte(self.ghost_life_state) != 0 => Mood::Eyes,
            _ if own_byte(self.ghost_house_state) != IN_MAZE => Mood::Home,
            _ if own_byte(self.ghost_frightened) != 0 => Mood::Frightened,
            Ghost::Blinky if machine.peek(self.elroy_2) != 0 => Mood::Elroy(2),
            Ghost::Blinky if machine.peek(self.elroy_1) != 0 => Mood::Elroy(1),
            _ if machine.peek(self.phase_index).is_multiple_of(2) => Mood::Scatter,
            _ => Mood::Chase,
        }
    }
}
