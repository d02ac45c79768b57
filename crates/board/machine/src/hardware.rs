//! The CPU's bus: the plain [`Board`], with a [`Kit`] in front of it if the variant has one.

use pacboard_bus::{Bus, Clock, Time};
use pacboard_memmap::{Inputs, Memory, write_lands};
use pacboard_video::{self as video, Video};
use pacboard_watchdog::Watchdog;

use crate::board::Board;
use crate::kits::Kit;
use crate::model::Behaviour;
use crate::variant::Circuit;
use crate::{Roms, map};

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Hardware {
    pub(crate) board: Board,
    pub(crate) kit: Kit,
}

impl Hardware {
    pub(crate) fn new(roms: &Roms, mut behaviour: Behaviour, inputs: Inputs) -> Self {
        let other_video = match (roms.variant().circuit, &roms.second_bank) {
            (Circuit::Pengo, Some(bank)) => Some(video::Circuit::Pengo(bank)),
            (Circuit::JrPacMan, Some(bank)) => Some(video::Circuit::JrPacMan(bank)),
            (Circuit::Ponpoko, _) => Some(video::Circuit::Ponpoko),
            _ => None,
        };
        let watchdog = match roms.variant().circuit {
            Circuit::Pengo | Circuit::JrPacMan => Watchdog::slow(),
            _ => Watchdog::new(behaviour.watchdog_holds_reset),
        };
        // It is Pac-Man's video circuit that makes the CPU wait. What the others do is not known.
        behaviour.wait_states &= other_video.is_none();
        // Nor are those boards' audio circuits.
        behaviour.sound.has_circuit &= other_video.is_none();
        let mut video = match other_video {
            None => Video::new(&roms.descrambled_video(), behaviour.video),
            Some(circuit) => {
                Video::of_relative(&roms.descrambled_video(), behaviour.video, circuit)
            }
        };
        video.set_turn(roms.turn);

        let memory = Memory::new(roms.rom_board(), inputs);
        let mut board = Board::new(behaviour, memory, video, &roms.waveforms, watchdog);
        let kit = Kit::new(roms, &mut board);
        Self { board, kit }
    }

    /// A write whose data moves at `at`.
    #[inline(always)]
    pub(crate) fn store(&mut self, address: u16, data: u8, at: Time) {
        match self.kit {
            Kit::None(_) => self.board.store(address, data, at),
            _ => self.store_through_kit(address, data, at),
        }
    }

    #[inline(never)]
    fn write_any(&mut self, address: u16, data: u8, clock: &Clock) {
        if let Some(at) = self.board.write_time(clock) {
            self.store(address, data, at);
        }
        if self.board.kicked.is_some() {
            // Only the CPU knows which instruction this is.
            clock.stop();
        }
    }

    // These are out of line, so that they cost the plain board nothing but the test for a kit.

    #[inline(never)]
    fn store_through_kit(&mut self, address: u16, data: u8, at: Time) {
        self.board.idling.has_touched_chip = true;
        self.kit.get_mut().store(&mut self.board, address, data, at);
    }

    #[inline(never)]
    fn read_through_kit(&self, address: u16) -> u8 {
        self.kit.get().peek(&self.board, address)
    }

    #[inline(never)]
    fn fetch_through_kit(&self, address: u16) -> u8 {
        self.kit.get().peek_opcode(&self.board, address)
    }
}

impl Bus for Hardware {
    #[inline(always)]
    fn fetch(&mut self, address: u16, clock: &Clock) -> u8 {
        self.board.wait(address, clock);
        match self.kit {
            Kit::None(_) => self.board.memory.read(address),
            _ => self.fetch_through_kit(address),
        }
    }

    #[inline(always)]
    fn read(&mut self, address: u16, clock: &Clock) -> u8 {
        self.board.wait(address, clock);
        match self.kit {
            Kit::None(_) => self.board.memory.read(address),
            _ => self.read_through_kit(address),
        }
    }

    #[inline(always)]
    fn read_plainly(&self, address: u16, clock: &Clock) -> Option<u8> {
        if !map::RAM.contains(&address) || !matches!(self.kit, Kit::None(_)) {
            return None;
        }
        self.board.wait(address, clock);
        Some(self.board.memory.ram()[usize::from(address - map::RAM.start)])
    }

    /// Most writes are to work RAM, well inside a frame, and need nothing else.
    #[inline(never)]
    fn write(&mut self, address: u16, data: u8, clock: &Clock) {
        if map::WORK_RAM.contains(&address)
            && matches!(self.kit, Kit::None(_))
            && write_lands(clock.now()) < self.board.next_vblank
            && !self.board.watchdog_expired
        {
            self.board.memory.write_ram(usize::from(address - map::RAM.start), data);
        } else {
            self.write_any(address, data, clock);
        }
    }

    #[inline(never)]
    fn input(&mut self, port: u16, _: &Clock) -> u8 {
        self.board.idling.has_touched_chip = true;
        self.kit.get_mut().input(port)
    }

    #[inline(never)]
    fn output(&mut self, port: u16, data: u8, _: &Clock) {
        self.board.idling.has_touched_chip = true;
        self.kit.get().output(&mut self.board, port, data);
    }

    #[inline(always)]
    fn interrupt(&self) -> bool {
        self.board.irq
    }

    fn acknowledge(&mut self, _: &Clock) -> u8 {
        self.board.vector
    }
}
