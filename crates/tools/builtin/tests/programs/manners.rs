//! Both programs must be safe on a real board. Here they run on a bus that watches every cycle.

use std::collections::{BTreeMap, BTreeSet};

use pacboard_builtin::Program;
use pacboard_bus::{Bus, Clock, FRAME_TSTATES, Time};
use pacboard_machine::{Button, Buttons, Inputs, Machine, Model, Registers, Stop};
use pacboard_z80::Cpu;

use crate::game::{Game, MODELS, STICK, at};
use crate::inputs;
use crate::rules::{self, LEFT, RIGHT, Tile};

/// Frames that a program may spend starting up, before it first idles.
const BOOT_FRAMES: u64 = 3;
const STACK: std::ops::RangeInclusive<u16> = 0x4F80..=0x4FC0;

struct Inspector {
    /// Never run: it answers for the ROM and the input ports.
    board: Machine,
    ram: [Option<u8>; 0x1000],
    registers: [Option<u8>; 0x100],
    irq: bool,
    last_opcode: u8,
}

impl Bus for Inspector {
    fn fetch(&mut self, address: u16, _: &Clock) -> u8 {
        assert!(address < 0x4000, "it runs code at {address:04X}");
        let opcode = self.board.peek(address);
        assert!([self.last_opcode, opcode] != [0xED, 0x5F], "it reads R at {address:04X}");
        self.last_opcode = opcode;
        opcode
    }

    fn read(&mut self, address: u16, _: &Clock) -> u8 {
        match address {
            ..0x4000 | 0x5000 | 0x5040 | 0x5080 => Some(self.board.peek(address)),
            0x4000..0x5000 => self.ram[usize::from(address - 0x4000)],
            _ => None,
        }
        .unwrap_or_else(|| panic!("it reads {address:04X}, which could hold anything"))
    }

    fn write(&mut self, address: u16, data: u8, _: &Clock) {
        match address {
            0x4000..0x4800 | 0x4C00..0x5000 => self.ram[usize::from(address - 0x4000)] = Some(data),
            0x5000..0x5008 | 0x5040..0x5070 | 0x50C0 => {
                self.registers[usize::from(address - 0x5000)] = Some(data);
            }
            _ => panic!("it writes to {address:04X}"),
        }
        self.irq &= self.interrupts_are_on();
    }

    fn input(&mut self, port: u16, _: &Clock) -> u8 {
        panic!("it reads port {port:04X}");
    }

    fn output(&mut self, _: u16, _: u8, _: &Clock) {}

    fn interrupt(&self) -> bool {
        self.irq
    }

    fn acknowledge(&mut self, _: &Clock) -> u8 {
        0xFF
    }
}

impl Inspector {
    fn interrupts_are_on(&self) -> bool {
        self.registers[0].is_some_and(|data| data & 1 == 1)
    }

    /// The pitch of a voice in hertz, if it is sounding.
    fn hertz(&self, voice: usize) -> Option<u32> {
        let nibble =
            |index: usize| u32::from(self.registers[0x51 + 5 * voice + index].unwrap() & 15);
        let pitch: u32 = (0..4).map(|index| nibble(index) << (4 * index)).sum();
        (nibble(4) != 0 && self.registers[1] == Some(1)).then_some((pitch * 96_000 + 0x8000) >> 16)
    }
}

/// Runs a program up to the last change of buttons. Returns each voice's pitch in each frame.
fn inspect(
    program: Program,
    switches: Inputs,
    changes: &BTreeMap<u64, Buttons>,
) -> Vec<[Option<u32>; 3]> {
    let board = Machine::new(&program.roms(), Model::Board, switches);
    let mut bus =
        Inspector { board, ram: [None; _], registers: [None; _], irq: false, last_opcode: 0 };
    let (mut cpu, mut now) = (Cpu::new(&Registers::default()), Time(0));
    let mut pitches = Vec::new();
    for frame in 0..*changes.keys().next_back().unwrap() {
        if let Some(&held) = changes.get(&frame) {
            bus.board.hold(held);
        }
        while now.frame() == frame {
            now = cpu.run(&mut bus, &[], now, Time::of_frame(frame + 1));
        }
        if frame >= BOOT_FRAMES {
            let Registers { halt, sp, iff1, .. } = cpu.registers();
            assert!(halt && iff1 && !bus.irq, "it is not idle at the end of frame {frame}");
            assert!(STACK.contains(&sp));
            assert!(bus.registers[0xC0].take().is_some(), "no watchdog kick in frame {frame}");
            // Colour 0 is clear. These two sprites exist only in MAME.
            assert_eq!([bus.ram[0xFF1], bus.ram[0xFFF]], [Some(0); 2], "sprite 0 or 7 shows");
            let mut margins = bus.ram[0xF00..0xF80].iter().chain(&bus.ram[0xFC0..0xFF0]);
            assert!(margins.all(|byte| byte.unwrap_or(0) == 0), "the stack has strayed");
            assert!(!bus.ram[..0x800].contains(&None), "part of the screen was never written");
        }
        pitches.push(
            [0, 1, 2].map(|voice| (frame >= BOOT_FRAMES).then(|| bus.hertz(voice)).flatten()),
        );
        bus.irq = bus.interrupts_are_on();
    }
    pitches
}

/// Both sticks waggled at random, with a coin or a start button now and then.
fn mashing(seed: u64, frames: u64) -> BTreeMap<u64, Buttons> {
    use Button::*;
    let mut random = fastrand::Rng::with_seed(seed);
    let mut press = || {
        let rare = [Coin1, Coin2, Service, Test, Start1, Start2, Start2].get(random.usize(..100));
        let sticks = [STICK[random.usize(..4)], [Up2, Down2, Left2, Right2][random.usize(..4)]];
        sticks.into_iter().chain(rare.copied()).collect()
    };
    (0..frames).step_by(9).map(|frame| (frame, press())).collect()
}

/// Upright and cocktail, with every value of every switch among them.
fn cabinets() -> [Inputs; 4] {
    [0xC9, 0x10, 0xA6, 0x7F].map(|dsw1| {
        let mut inputs = Inputs::default();
        (inputs.dsw1, inputs.cocktail, inputs.rack_test) = (dsw1, dsw1 < 0xC0, dsw1 == 0x7F);
        inputs
    })
}

#[test]
fn both_programs_behave_whatever_is_pressed() {
    for (seed, switches) in (0..).zip(cabinets()) {
        for (program, frames) in [(Program::Maze, 6000), (Program::Testcard, 300)] {
            let changes = mashing(seed, frames);
            inspect(program, switches, &changes);
            // Wait states make the real board slower than the inspector.
            for model in MODELS {
                let mut machine = Machine::new(&program.roms(), model, switches);
                for frame in 0..frames {
                    machine.hold(*changes.range(..=frame).next_back().unwrap().1);
                    assert_eq!(machine.run_frame(), Stop::Deadline);
                    assert!(frame < BOOT_FRAMES || machine.registers().halt, "frame {frame}");
                }
            }
        }
    }
}

/// Everything at once: four pursuers decide at a crossroads, fright ends, and a dot brings the
/// treasure, a bonus life and the high score to a two-player game.
#[test]
fn the_busiest_frame_has_time_to_spare() {
    let mut game = Game::boot(Model::Board, cabinets()[2]);
    [Button::Coin1, Button::Start2].into_iter().for_each(|button| game.press(button));
    game.run_until(Game::playing);
    let is_crossroads = |tile: &Tile| (0..4).all(|way| game.can_leave(*tile, way));
    let crossroads = game.corridors().into_iter().find(is_crossroads).unwrap();
    let [x, y] = rules::ahead(crossroads, RIGHT, 1);
    for (name, each) in [
        ("ghost_pixel", &[8 * (y - 0x20) + 4, 8 * (x - 0x1E) + 4][..]),
        ("ghost_next_tile", &[y, x]),
        ("ghost_heading", &[LEFT]),
        ("ghost_planned_heading", &[LEFT]),
        ("ghost_house_state", &[1]),
        ("ghost_speed_masks", &[0xFF; 14]),
        ("pac_speed_masks", &[0xFF; 2]),
    ] {
        game.fill(at(name), &each.repeat(4));
    }
    game.put_player([0x3A, 0x3E], RIGHT);
    game.fill(at("score_p1"), &[0x90, 0x99, 0x01]);
    game.set("dots_eaten", 69);
    game.set("phase_index", 1);
    game.set("energized", 1);

    let (mut busy, mut scored) = (0, 0);
    let trap = at("pick_exit_scored");
    game.traced_frame(|game, pc| {
        busy = game.machine.now().0 % FRAME_TSTATES;
        scored += u32::from(pc == trap);
    });
    assert_eq!((scored, game.byte("lives"), game.byte("bonus_kind")), (4 * 3, 3, 1));
    println!("{busy} of {FRAME_TSTATES} T-states");
    assert!(busy < FRAME_TSTATES * 95 / 100, "{busy} T-states");
}

#[test]
fn the_demo_behaves_and_is_silent() {
    let pitches = inspect(Program::Maze, Inputs::default(), &[(4000, Buttons::NONE)].into());
    assert!(pitches.iter().all(|&voices| voices == [None; 3]));
}

#[test]
fn the_recording_behaves_and_opens_with_a_tune_on_three_voices() {
    let pitches = inspect(Program::Maze, Inputs::default(), &inputs::recording());
    // Start is pressed at frame 90.
    for voice in 0..3 {
        let notes: BTreeSet<_> = pitches[92..330].iter().filter_map(|frame| frame[voice]).collect();
        assert!(notes.len() >= 4, "voice {voice} plays {notes:?}");
        for hertz in notes {
            let semitones = 12.0 * (f64::from(hertz) / 440.0).log2();
            assert!((semitones - semitones.round()).abs() < 0.25, "{hertz} Hz is out of tune");
        }
        assert!(pitches[400..].iter().any(|frame| frame[voice].is_some()), "silent in play");
    }
    assert_eq!(pitches.last(), Some(&[None; 3]));
}

#[test]
fn the_test_card_plays_the_tones_that_it_names() {
    let pitches = inspect(Program::Testcard, Inputs::default(), &[(260, Buttons::NONE)].into());
    for (voice, named) in [440, 550, 660].into_iter().enumerate() {
        let sounding = pitches[32 + 64 * voice];
        assert_eq!(sounding.iter().flatten().count(), 1);
        assert!(sounding[voice].unwrap().abs_diff(named) <= 1);
    }
    assert_eq!(pitches[32 + 64 * 3], [None; 3]);
}

#[test]
fn the_test_card_shows_the_ports() {
    let mut card =
        Game { machine: Machine::new(&Program::Testcard.roms(), Model::Board, cabinets()[2]) };
    card.hold(Button::Coin1);
    (0..5).for_each(|_| _ = card.machine.run_frame());
    assert!(["IN0 DF", "IN1 7F", "DSW1 A6"].iter().all(|words| card.shows(words)));
}
