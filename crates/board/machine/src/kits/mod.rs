//! What a variant puts between the CPU and the plain board. Each kit is one small file, which says
//! only what it changes.

mod crush_roller;
mod epos;
mod jr_pacman;
mod magic_brush;
mod pengo;
mod vectors;
mod views;

use pacboard_bus::{Exchange, Time};
use pacboard_memmap::{Select, UNDRIVEN};

use crate::board::Board;
use crate::cipher::{DATA, OPCODES, View};
use crate::map::{self, Map};
use crate::variant::Circuit;
use crate::{Roms, Use};

use crush_roller::CrushRoller;
use epos::Epos;
use jr_pacman::JrPacMan;
use magic_brush::MagicBrush;
use pengo::Pengo;
use vectors::{AlteredVectors, MsPacManIi};
use views::Views;

impl Map {
    /// Every board's map, with the plain board's first.
    pub fn all() -> [&'static Self; 3] {
        [&map::PAC_MAN, &pengo::MAP, &jr_pacman::MAP]
    }
}

/// All that a kit can change. Each method's default is the plain board.
pub(crate) trait Rewiring {
    /// What a read gives.
    fn peek(&self, board: &Board, address: u16) -> u8 {
        board.memory.peek(address)
    }

    /// What an opcode fetch gives.
    fn peek_opcode(&self, board: &Board, address: u16) -> u8 {
        self.peek(board, address)
    }

    /// Whether `0000-3FFF` is the board's own ROM, which the CPU may then read by a short cut.
    fn keeps_rom(&self) -> bool {
        true
    }

    /// The chip that a write selects, among those of the plain board.
    fn select(&self, address: u16) -> Select {
        Select::of_write(address)
    }

    /// A write whose data moves at `at`.
    fn store(&mut self, board: &mut Board, address: u16, data: u8, at: Time) {
        board.store_in(self.select(address), address, data, at);
    }

    /// An `IN`.
    fn input(&mut self, _port: u16) -> u8 {
        UNDRIVEN
    }

    /// An `OUT`.
    fn output(&self, board: &mut Board, port: u16, data: u8) {
        board.load_vector(port, data);
    }

    /// What /RESET does to the kit.
    fn reset(&mut self, _board: &mut Board, _at: Time) {}

    /// Saves or restores the kit.
    fn exchange(&mut self, _board: &mut Board, _state: &mut Exchange) {}

    // The rest are for debuggers.

    fn map(&self) -> &'static Map {
        &map::PAC_MAN
    }

    /// The lowest address that reaches the same thing as `address`, when used in this way.
    fn first_mirror(&self, board: &Board, address: u16, kind: Use) -> u16 {
        match (address & 0x5000, kind, Select::of_write(address)) {
            (0x0000 | 0x1000, ..) => board.memory.first_rom_mirror(address),
            (0x4000, ..) => address & 0x4FFF,
            (_, Use::Write, Select::Latch(_)) => address & 0x5007,
            (_, Use::Write, Select::Watchdog) => map::PAC_MAN.watchdog,
            (_, Use::Write, _) => address & 0x50FF,
            _ => address & 0x50C0,
        }
    }

    /// Changes a byte of ROM, so that every way of reading it gives `data`.
    fn patch_rom(&mut self, board: &mut Board, address: u16, data: u8) {
        board.memory.patch_rom(address, data);
    }

    /// What a register of the kit's own holds, if one is at `address`.
    fn last_written(&self, _board: &Board, _address: u16) -> Option<u8> {
        None
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct NoKit;

impl Rewiring for NoKit {}

/// An enum, and not a box, so that a machine stays a value that can be cloned and compared.
#[derive(Clone, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Kit {
    None(NoKit),
    AlteredVectors(AlteredVectors),
    MsPacManIi(MsPacManIi),
    CrushRoller(CrushRoller),
    MagicBrush(MagicBrush),
    Epos(Epos),
    Pengo(Pengo),
    JrPacMan(JrPacMan),
}

impl Kit {
    /// The kit for `roms`, fitted to `board`.
    pub(crate) fn new(roms: &Roms, board: &mut Board) -> Self {
        match roms.variant().circuit {
            Circuit::Usual | Circuit::Auxiliary | Circuit::Ponpoko => Self::None(NoKit),
            Circuit::Epos(keys) => Self::Epos(Epos::new(roms, keys)),
            Circuit::Pengo => Self::Pengo(Pengo::new(roms, board)),
            Circuit::JrPacMan => Self::JrPacMan(JrPacMan::new(roms, board)),
            Circuit::AlteredVectors(changes) => Self::AlteredVectors(AlteredVectors { changes }),
            Circuit::MsPacManIi => Self::MsPacManIi(MsPacManIi),
            Circuit::CrushRoller => Self::CrushRoller(CrushRoller::AT_RESET),
            Circuit::MagicBrush => Self::MagicBrush(MagicBrush),
        }
    }

    /// The program, if it can be decoded in several ways, and the way that this use gets now.
    pub(crate) fn views(&self, kind: Use) -> Option<(&Views, View)> {
        match self {
            Self::Epos(kit) => Some((&kit.programs, kit.key.into())),
            Self::Pengo(kit) if kind == Use::Execute => Some((&kit.program, OPCODES)),
            Self::Pengo(kit) => Some((&kit.program, DATA)),
            _ => None,
        }
    }

    pub(crate) fn views_mut(&mut self) -> Option<&mut Views> {
        match self {
            Self::Epos(kit) => Some(&mut kit.programs),
            Self::Pengo(kit) => Some(&mut kit.program),
            _ => None,
        }
    }

    pub(crate) fn get(&self) -> &dyn Rewiring {
        match self {
            Self::None(kit) => kit,
            Self::AlteredVectors(kit) => kit,
            Self::MsPacManIi(kit) => kit,
            Self::CrushRoller(kit) => kit,
            Self::MagicBrush(kit) => kit,
            Self::Epos(kit) => kit,
            Self::Pengo(kit) => kit,
            Self::JrPacMan(kit) => kit,
        }
    }

    pub(crate) fn get_mut(&mut self) -> &mut dyn Rewiring {
        match self {
            Self::None(kit) => kit,
            Self::AlteredVectors(kit) => kit,
            Self::MsPacManIi(kit) => kit,
            Self::CrushRoller(kit) => kit,
            Self::MagicBrush(kit) => kit,
            Self::Epos(kit) => kit,
            Self::Pengo(kit) => kit,
            Self::JrPacMan(kit) => kit,
        }
    }
}
