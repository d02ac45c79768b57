//! Where everyone is, and in what mood, as the program's RAM has it.

use pacboard_machine::{Machine, Output};
use pacboard_symbols::Symbols;

use crate::{Ghost, Needs, Point, Unfit};

/// What a ghost is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
#[non_exhaustive]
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

const NAMES: [&str; 14] = [
    "round_step",
    "death_step",
    "ghost_pixel",
    "pac_pixel",
    "ghost_tile",
    "pac_tile",
    "ghost_house_state",
    "ghost_life_state",
    "ghost_frightened",
    "elroy_1",
    "elroy_2",
    "phase_index",
    "phase_clock",
    "phase_ends",
];
const PLAYING: u8 = 3;
const IN_MAZE: u8 = 1;

/// Reads [`Scene`]s from a program's RAM.
#[derive(Clone, Debug)]
pub struct SceneReader([u16; NAMES.len()]);

impl SceneReader {
    /// A reader for the program that these symbols describe.
    pub fn new(symbols: &Symbols) -> Result<Self, Unfit> {
        let mut addresses = [0; NAMES.len()];
        for (address, name) in addresses.iter_mut().zip(NAMES) {
            *address = Needs("following the actors", symbols).address(name)?;
        }
        Ok(Self(addresses))
    }

    /// The scene, if the maze is being played.
    pub fn read(&self, machine: &Machine) -> Option<Scene> {
        let [
            step,
            death,
            pixels,
            pac_pixel,
            tiles,
            pac_tile,
            house,
            life,
            frightened,
            elroy_1,
            elroy_2,
            phase,
            clock,
            ends,
        ] = self.0;
        if machine.peek(step) != PLAYING || machine.peek(death) > 4 {
            return None;
        }
        let byte = |table: u16, index: usize| machine.peek(table.wrapping_add(index as u16));
        let word =
            |table: u16, index: usize| machine.peek_word(table.wrapping_add(2 * index as u16));
        let actor = |index| {
            let (pixel, tile) = if index < 4 {
                (word(pixels, index), word(tiles, index))
            } else {
                (word(pac_pixel, 0), word(pac_tile, 0))
            };
            Actor { pixel: pixel.into(), tile: tile.into() }
        };
        let mood = |ghost: Ghost| match ghost as usize {
            g if byte(life, g) != 0 => Mood::Eyes,
            g if byte(house, g) != IN_MAZE => Mood::Home,
            g if byte(frightened, g) != 0 => Mood::Frightened,
            0 if byte(elroy_2, 0) != 0 => Mood::Elroy(2),
            0 if byte(elroy_1, 0) != 0 => Mood::Elroy(1),
            _ if byte(phase, 0) % 2 == 0 => Mood::Scatter,
            _ => Mood::Chase,
        };
        Some(Scene {
            actors: std::array::from_fn(actor),
            moods: Ghost::ALL.map(mood),
            phase: usize::from(byte(phase, 0) & 7),
            clock: word(clock, 0),
            phase_ends: std::array::from_fn(|index| word(ends, index)),
            flipped: machine.output(Output::FlipScreen),
        })
    }
}
