//! The Pac-Man board: a Z80, the memory map, video, sound and the watchdog.
//! Its relatives, from Pac-Man Plus to Pengo, are each a [`Variant`].
//!
//! A [`Machine`] is a plain value with no files, clocks or threads inside. The same ROMs, model
//! and inputs give the same bytes on every host, and a clone is a complete snapshot.
//!
//! ```
//! use pacboard_machine::{Inputs, Machine, Model, Roms};
//!
//! let mut roms = Roms::blank();
//! roms.program[..6].copy_from_slice(&[0x3E, 42, 0x32, 0x00, 0x4C, 0x76]); // LD ($4C00),42; HALT
//! let mut machine = Machine::new(&roms, Model::Board, Inputs::default());
//! machine.run_frame();
//! assert_eq!(machine.peek(0x4C00), 42);
//! ```

mod addresses;
mod board;
mod cipher;
mod fingerprint;
mod flat;
mod hardware;
mod idle;
mod inspect;
mod kits;
pub mod map;
mod model;
mod patching;
mod roms;
mod state;
mod variant;
mod watch;

use pacboard_bus::Bus;
pub use pacboard_bus::{CPU_HZ, FRAME_LINES, FRAME_TSTATES, LINE_TSTATES, Time, VBLANK_LINES};
use pacboard_memmap::Select;
pub use pacboard_memmap::{
    Button, Buttons, Controls, Inputs, Output, Port, RomByte, RomSpace, Switch,
};
pub use pacboard_video::{
    Banks, BeamLine, BeamSide, GraphicsBank, Picture, Shape, Turn, VideoRoms,
};
pub use pacboard_wsg::{FRAME_SAMPLES, Resampler, SAMPLE_HZ, Voice};
use pacboard_z80::Cpu;
pub use pacboard_z80::{Instruction, Register, Registers, Word};

use board::Board;
use flat::Flat;
use hardware::Hardware;
pub use map::{Map, Region, TileAddresses};
use model::Behaviour;
pub use model::{Model, Timing};
pub use roms::{Origin, RomRegion, Roms};
pub use state::Snapshot;
pub use variant::Variant;
pub use watch::{Access, Marks, Use};
use watch::{Watch, Watched};

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The deadline came.
    Deadline,
    /// The watchdog ran out. The program starts again if the machine runs on.
    Watchdog(WatchdogReset),
    /// The next instruction is marked.
    Before,
    /// The last instruction made a marked access.
    After,
}

/// The evidence that a watchdog reset leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WatchdogReset {
    /// The frame at which the reset began.
    pub frame: u64,
    /// The CPU as the reset found it.
    pub registers: Registers,
    /// The latest kick since the program started, if there was one.
    pub last_kick: Option<Kick>,
}

/// A write to the watchdog.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kick {
    /// The address of the instruction that made it.
    pub pc: u16,
    /// When it was made.
    pub time: Time,
}

/// A whole board, at a boundary between two instructions.
#[derive(Clone)]
pub struct Machine {
    cpu: Cpu,
    hardware: Hardware,
    now: Time,
    last_kick: Option<Kick>,
    /// MAME resets just after the frame is sampled, so its reset waits for the next run.
    reset_due: bool,
    /// The memory of a bare CPU, which takes the board's place.
    flat: Option<Box<[u8; 0x10000]>>,
}

/// What stays the same during one run.
struct Run<'a> {
    /// The CPU's short cut to ROM.
    rom: &'a [u8],
    watch: Option<Watch<'a>>,
}

impl Machine {
    /// A board at power-on. RAM is zeroed and the registers are as in MAME.
    pub fn new(roms: &Roms, model: Model, inputs: Inputs) -> Self {
        Self::with_timing(roms, model, Timing::default(), inputs)
    }

    /// The same with any edition of the board's timing, for a stored run.
    pub fn with_timing(roms: &Roms, model: Model, timing: Timing, inputs: Inputs) -> Self {
        let registers = Registers { af: 0x0040, ix: 0xFFFF, iy: 0xFFFF, ..Registers::default() };
        Self {
            cpu: Cpu::new(&registers),
            hardware: Hardware::new(roms, Behaviour::new(model, timing), inputs),
            now: Time(0),
            last_kick: None,
            reset_due: false,
            flat: None,
        }
    }

    /// A CPU with this RAM and nothing else, for instruction exercisers.
    pub fn bare_cpu(ram: Box<[u8; 0x10000]>) -> Self {
        Self { flat: Some(ram), ..Self::new(&Roms::blank(), Model::Mame, Inputs::default()) }
    }

    /// Runs to the first instruction boundary at or after `deadline`, or to a watchdog reset.
    pub fn run_until(&mut self, deadline: Time) -> Stop {
        self.run(deadline, None)
    }

    /// Like [`run_until`](Self::run_until), but also stops at `marks`, and lists in `accesses` the
    /// marked ones that the last instruction made. With `resume`, the first instruction runs even
    /// if it is marked.
    pub fn run_marked(
        &mut self,
        deadline: Time,
        marks: &Marks,
        resume: bool,
        accesses: &mut Vec<Access>,
    ) -> Stop {
        accesses.clear();
        let resume_at = resume.then_some(self.now);
        self.run(deadline, Some(Watch { marks, resume_at, accesses, hit_breakpoint: false }))
    }

    fn run(&mut self, deadline: Time, watch: Option<Watch>) -> Stop {
        let rom = self.board().memory.rom().clone();
        let is_rom_watched = watch.as_ref().is_some_and(|watch| watch.marks.watches_rom());
        let has_short_cut = !is_rom_watched && self.hardware.kit.get().keeps_rom();
        let mut run = Run { rom: if has_short_cut { rom.plain_bytes() } else { &[] }, watch };
        let mut next_look = self.board().idling.next_look(self.now);
        while self.now < deadline {
            let stop = if self.now < next_look {
                self.run_slice(deadline.min(next_look), &mut run)
            } else {
                let stop = self.skip_idle_laps(deadline, &mut run);
                next_look = self.board().idling.next_look(self.now);
                stop
            };
            if let Some(stop) = stop {
                return stop;
            }
        }
        Stop::Deadline
    }

    /// Runs some of the way to `deadline`, and not past the next event. Returns why the run must
    /// stop, if it must.
    fn run_slice(&mut self, deadline: Time, run: &mut Run) -> Option<Stop> {
        if self.reset_due {
            self.reset_cpu();
        }
        let (now, until) = (self.now, deadline.min(self.board().next_event()));
        let Self { cpu, hardware, .. } = self;
        self.now = match &mut self.flat {
            Some(ram) => run_cpu(cpu, &mut Flat(ram), &[], run.watch.as_mut(), now, until),
            None if hardware.board.watchdog.holds_reset() => until,
            None => run_cpu(cpu, hardware, run.rom, run.watch.as_mut(), now, until),
        };
        let board = &mut self.hardware.board;
        if let Some(time) = board.kicked.take() {
            self.last_kick = Some(Kick { pc: self.cpu.last_instruction(), time });
            board.watchdog.start_timer(self.now);
        }
        match self.flat {
            Some(_) => board.next_vblank = Time::of_frame(self.now.frame() + 1),
            None => board.pass_time(self.now),
        }
        if std::mem::take(&mut board.watchdog_expired) {
            return Some(Stop::Watchdog(self.watchdog_reset()));
        }
        match &run.watch {
            Some(watch) if watch.hit_breakpoint => Some(Stop::Before),
            Some(watch) if !watch.accesses.is_empty() => Some(Stop::After),
            _ => None,
        }
    }

    /// Runs to the next frame boundary, and stops before its interrupt is taken. On the board, one
    /// more instruction can come before that.
    pub fn run_frame(&mut self) -> Stop {
        self.run_until(self.board().next_vblank)
    }

    /// Runs one instruction. Taking an interrupt counts as one, and so do 4 T-states of HALT.
    pub fn step(&mut self) -> Stop {
        let held = self.board().watchdog.holds_reset();
        self.run_until(if held { self.board().next_vblank } else { self.now + 1 })
    }

    /// Presses the reset button. RAM, the sprite positions and the sound registers are kept.
    pub fn press_reset(&mut self) {
        self.hardware.board.watchdog.press_reset();
        self.hardware.board.clear_latch(self.now);
        self.reset_cpu();
    }

    fn watchdog_reset(&mut self) -> WatchdogReset {
        let (frame, registers) = (self.frame(), self.registers());
        let reset = WatchdogReset { frame, registers, last_kick: self.last_kick };
        self.reset_due = true;
        if self.board().watchdog.holds_reset() {
            self.reset_cpu();
        }
        reset
    }

    fn reset_cpu(&mut self) {
        let im = self.registers().im;
        self.cpu.reset();
        if !self.board().behaviour.reset_clears_interrupt_mode {
            self.cpu = Cpu::new(&Registers { im, ..self.registers() });
        }
        let Hardware { board, kit } = &mut self.hardware;
        kit.get_mut().reset(board, self.now);
        self.last_kick = None;
        self.reset_due = false;
    }

    fn board(&self) -> &Board {
        &self.hardware.board
    }

    /// Sets which buttons are held from now on.
    pub fn hold(&mut self, buttons: Buttons) {
        self.hardware.board.memory.inputs.held = buttons;
    }

    /// The controls and switches.
    pub fn inputs(&self) -> Inputs {
        self.board().memory.inputs
    }

    /// The time since power-on.
    pub fn now(&self) -> Time {
        self.now
    }

    /// How many frames have been completed.
    pub fn frame(&self) -> u64 {
        self.now.frame()
    }

    /// The CPU's registers.
    pub fn registers(&self) -> Registers {
        self.cpu.registers()
    }

    /// Replaces the CPU's registers.
    pub fn set_registers(&mut self, registers: &Registers) {
        self.cpu = Cpu::new(registers);
    }

    /// Changes some of the CPU's registers.
    pub fn edit_registers(&mut self, change: impl FnOnce(&mut Registers)) {
        let mut registers = self.registers();
        change(&mut registers);
        self.set_registers(&registers);
    }

    /// The address of the next instruction.
    pub fn pc(&self) -> u16 {
        self.cpu.pc()
    }

    /// The stack pointer.
    pub fn sp(&self) -> u16 {
        self.cpu.sp()
    }

    /// What the CPU would read at `address`, other than as an opcode. Nothing notices.
    pub fn peek(&self, address: u16) -> u8 {
        match &self.flat {
            Some(ram) => ram[usize::from(address)],
            None => self.hardware.kit.get().peek(self.board(), address),
        }
    }

    /// What the CPU would fetch at `address` as an opcode. Only Pengo's cipher makes that differ.
    pub fn peek_opcode(&self, address: u16) -> u8 {
        match &self.flat {
            Some(ram) => ram[usize::from(address)],
            None => self.hardware.kit.get().peek_opcode(self.board(), address),
        }
    }

    /// The little-endian word at `address`.
    pub fn peek_word(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.peek(address), self.peek(address.wrapping_add(1))])
    }

    /// Writes as the CPU would, hardware registers included, but in no time. ROM is patched.
    pub fn poke(&mut self, address: u16, data: u8) {
        let Hardware { board, kit } = &mut self.hardware;
        match (&mut self.flat, kit.get().select(address)) {
            (Some(ram), _) => ram[usize::from(address)] = data,
            (_, Select::Rom) => kit.get_mut().patch_rom(board, address, data),
            _ => kit.get_mut().store(board, address, data, self.now),
        }
        if board.kicked.take().is_some() {
            board.watchdog.start_timer(self.now);
        }
    }

    /// [`Map::ram`] as the CPU reads it: `4000-4FFF` on all boards but Pengo's.
    pub fn ram(&self) -> &[u8; 0x1000] {
        self.board().memory.ram()
    }

    /// The level of one of the output latch's bits.
    pub fn output(&self, output: Output) -> bool {
        self.board().latch.get(output)
    }

    /// The screen. At a frame boundary, it is the frame that has just been completed.
    pub fn picture(&self) -> &Picture {
        self.board().video.picture()
    }

    /// The sound of the last completed frame, at [`SAMPLE_HZ`]. Play it through a [`Resampler`].
    pub fn sound(&self) -> &[i16] {
        &self.board().sound
    }
}

fn run_cpu(
    cpu: &mut Cpu,
    bus: &mut impl Bus,
    rom: &[u8],
    watch: Option<&mut Watch>,
    now: Time,
    until: Time,
) -> Time {
    match watch {
        Some(watch) => cpu.run(&mut Watched { bus, marks: watch.marks, watch }, rom, now, until),
        None => cpu.run(bus, rom, now, until),
    }
}
