//! The board's relatives against MAME, each with random chips and a random program.

use std::fs;

use fastrand::Rng;
use pacboard_machine::{Button, Buttons, Controls, Machine, Map, Model, Roms, Use, Variant};

use crate::compare::follow;
use crate::oracle;

const KNOWN_SETS: &str = include_str!("../../../../tools/roms/known-sets.tsv");
/// From the next frame on, MAME sometimes ends one a T-state early.
const FRAMES: u64 = 10;

/// A row of the table of sets.
struct Row {
    set: &'static str,
    size: usize,
    file: &'static str,
    board: &'static str,
    inputs: &'static str,
    rotate: &'static str,
}

/// The chips of the sets that run.
fn rows() -> Vec<Row> {
    let row = |line: &'static str| {
        let cells = Vec::from_iter(line.split('\t'));
        let [set, _, _, _, _, _, _, size, file, _, _, board, _, rotate, inputs] = cells[..] else {
            panic!("{line}")
        };
        Row { set, size: size.parse().unwrap(), file, board, inputs, rotate }
    };
    KNOWN_SETS.lines().skip(1).map(row).filter(|row| Variant::named(row.board).is_some()).collect()
}

/// Loads named files as `set`.
fn load(set: &str, files: impl IntoIterator<Item = (&'static str, Vec<u8>)>) -> (Roms, Controls) {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let loaded = crate::load_set(folder.path(), set);
    (loaded.roms, loaded.controls)
}

/// A set with random bytes in every chip. It is exported under its own names, as some of the usual
/// sets would not be.
fn stand_in(set: &str, rng: &mut Rng) -> (Roms, Controls) {
    let noise = |row: Row| (row.file, Vec::from_iter((0..row.size).map(|_| rng.u8(..))));
    let files = Vec::from_iter(rows().into_iter().filter(|row| row.set == set).map(noise));
    let (mut roms, controls) = load(set, files.clone());
    let files = files.into_iter().map(|(name, bytes)| (name.into(), bytes)).collect();
    roms.origin = Some(pacboard_machine::Origin { set: set.into(), files }.into());
    (roms, controls)
}

/// Writes code in the first 4 KiB, which every set has, enciphered as the board needs.
struct Writer {
    roms: Roms,
    map: &'static Map,
    at: u16,
}

/// The page of the interrupt table. Its bytes lead to a handler in each of the next three pages.
const TABLE_PAGE: u8 = 0x0C;
const HANDLER_PAGES: std::ops::RangeInclusive<u8> = 0x0D..=0x0F;

impl Writer {
    fn new(roms: Roms) -> Self {
        Self { map: Machine::new(&roms, Model::Mame, Default::default()).map(), roms, at: 0 }
    }

    fn bytes(&mut self, kind: Use, bytes: &[u8]) {
        for &byte in bytes {
            assert!(self.roms.write_program(self.at, byte, kind));
            self.at += 1;
        }
    }

    fn op(&mut self, opcodes: &[u8], operands: &[u8]) {
        self.bytes(Use::Execute, opcodes);
        self.bytes(Use::Read, operands);
    }

    fn with_word(&mut self, opcode: u8, word: u16) {
        self.op(&[opcode], &word.to_le_bytes());
    }

    fn write(&mut self, address: u16, data: u8) {
        self.op(&[0x3E], &[data]); // LD A,n
        self.with_word(0x32, address); // LD (nn),A
    }

    fn copy(&mut self, from: u16, to: u16, length: u16) {
        self.with_word(0x21, from); // LD HL,nn
        self.with_word(0x11, to); // LD DE,nn
        self.with_word(0x01, length); // LD BC,nn
        self.op(&[0xED, 0xB0], &[]); // LDIR
    }

    /// Steps any key from RAM, reads ROM into IX, and steps the key back.
    fn read_rom_after_ins(&mut self, rng: &mut Rng) {
        let (count, port, [low, high]) =
            (rng.u8(1..18), rng.u8(..), rng.u16(..0x3000).to_le_bytes());
        let ins = |port| [0x06, count, 0xDB, port, 0x10, 0xFC]; // LD B,n; IN A,(n); DJNZ
        let routine = [&ins(port)[..], &[0xDD, 0x2A, low, high], &ins(port ^ 1), &[0xC9]].concat();
        let (length, in_ram) = (routine.len() as u16, self.map.work_ram.end - 0x100);
        self.op(&[0x18], &[length as u8]); // JR
        self.bytes(Use::Read, &routine);
        self.copy(self.at - length, in_ram, length);
        self.with_word(0xCD, in_ram); // CALL
    }

    /// One frame of a random program. What it reads stays in RAM or a register until the frame ends.
    fn frame(&mut self, rng: &mut Rng, noise: u16) {
        let map = self.map;
        let registers = map.registers.start;
        self.copy(noise + rng.u16(..0x800), map.sprites.start, 16);
        self.copy(noise + rng.u16(..0x800), map.sprite_positions.start, 16);
        // Every bank, and whatever the plain board has in their place.
        self.copy(noise + rng.u16(..0x800), map.latch.start + 1, 7);
        self.copy(noise + rng.u16(..0x800), registers + 0x70, 17);
        for _ in 0..3 {
            self.write(rng.u16(..), rng.u8(..));
            self.write(registers + rng.u16(..0x100), rng.u8(..));
            self.write(map.ram.start + rng.u16(..0x1000), rng.u8(..));
        }
        // Crush Roller's chip counts these.
        self.op(&[0x06], &[rng.u8(..)]); // LD B,n
        self.write(map.latch.start + 4, (rng.u8(..4) > 0).into());
        self.op(&[0x10], &[0xFB]); // DJNZ
        self.read_rom_after_ins(rng);
        self.copy(rng.u16(..0xFF00), map.tile_codes.start + 0x100, 0x100);
        self.copy(registers, map.tile_codes.start + 0x200, 0x100);
        let vector = rng.choice([0xFA, 0xBF, 0xC6, 0xFB, rng.clone().u8(..)]).unwrap();
        self.op(&[0x3E], &[vector]); // LD A,n
        self.op(&[0xD3], &[rng.choice([0, 0, 0, 0x55]).unwrap()]); // OUT (n),A
        self.end_frame();
    }

    fn end_frame(&mut self) {
        self.write(self.map.watchdog, 0);
        self.write(self.map.latch.start, 0);
        self.write(self.map.latch.start, 1);
        self.op(&[0xFB, 0x76], &[]); // EI; HALT
    }

    fn random_program(mut self, rng: &mut Rng) -> Roms {
        // Woodpecker has nothing at 1000.
        let noise = if self.roms.program[0x1000..0x1100] == [0; 0x100] { 0x8000 } else { 0x1000 };
        // Straight into a trap that turns the auxiliary board's patches off.
        self.with_word(0xC3, 0x38); // JP
        self.at = 0x38;
        self.with_word(0x31, self.map.work_ram.end - 0x30); // LD SP,nn
        self.op(&[0x3E], &[TABLE_PAGE]); // LD A,n
        self.op(&[0xED, 0x47, 0xED, 0x5E], &[]); // LD I,A; IM 2
        for half in [0, 0x800] {
            self.copy(noise + half, self.map.ram.start + half, 0x800);
            self.end_frame();
        }
        for _ in 2..FRAMES {
            self.frame(rng, noise);
        }
        assert!(self.at < u16::from(TABLE_PAGE) << 8);

        self.at = u16::from(TABLE_PAGE) << 8;
        self.bytes(Use::Read, &Vec::from_iter((0..=0x100).map(|_| rng.u8(HANDLER_PAGES))));
        for page in HANDLER_PAGES {
            // Each of the nine entries takes a time of its own.
            self.at = u16::from_be_bytes([page, *HANDLER_PAGES.start()]);
            self.op(&[0x00, 0x00], &[]); // NOP; NOP
            for _ in 0..page {
                self.op(&[0xFD, 0x23], &[]); // INC IY
            }
            self.op(&[0xC9], &[]); // RET
        }
        self.roms
    }
}

/// Some of the cabinet's buttons and a DIP switch, and the oracle's words for them.
fn random_buttons(controls: Controls, set: &str, rng: &mut Rng) -> (Buttons, String) {
    // The oracle cannot roll a trackball.
    let buttons = Button::all().skip(if set == "shootbul" { 4 } else { 0 });
    let buttons = buttons.filter(|&button| controls.has(button));
    let buttons = buttons.map(|button| (Buttons::NONE.with(button), button.name().to_owned()));
    let bank = if controls.name() == "jrpacman" { "DSW" } else { "DSW1" };
    let switch = (Buttons::NONE.with_port_bits(bank, 2).unwrap(), format!("{bank}:02"));

    let (held, words): (Vec<_>, Vec<_>) = buttons.chain([switch]).filter(|_| rng.bool()).unzip();
    let words = if words.is_empty() { "none".into() } else { words.join("+") };
    (held.into_iter().fold(Buttons::NONE, |all, one| all | one), words)
}

fn set_agrees_with_mame(set: &str, seed: u64) {
    println!("{set}, seed {seed}");
    let rng = &mut Rng::with_seed(seed);
    let (mut roms, controls) = stand_in(set, rng);
    // One in 16 lookup entries is clear by chance, which would test little.
    roms.video.lookup.iter_mut().filter(|_| rng.u8(..4) == 0).for_each(|byte| *byte &= 0xF0);
    let roms = Writer::new(roms).random_program(rng);

    let (mut held, mut inputs) = (vec![Buttons::NONE], String::new());
    for frame in 1..FRAMES {
        let (buttons, words) = random_buttons(controls, set, rng);
        held.push(buttons);
        inputs += &format!("{frame} {words}\n");
    }
    let mame = oracle::record_frames(&roms, 1..=FRAMES, &inputs);
    // Ours runs the very files that MAME was given.
    let (name, files) = pacboard_roms::export_set(&roms);
    assert_eq!(name, set);
    let mut machine = Machine::new(&load(set, files).0, Model::Mame, controls.factory_inputs());
    follow(&mut machine, &mame, held.into_iter());
    assert!(machine.registers().halt && machine.pc() > 0x500, "the program should get to its end");

    // MAME's sweep fires the auxiliary board's traps, which have tests of their own.
    if roms.variant().name() != "aux" {
        let opcodes = mame.opcodes.as_ref().unwrap_or(&mame.space);
        // It also comes just before MAME moves Pengo's coin pulses on.
        let is_pulsed =
            |address: &u16| controls.name() == "pengo" && (0x90C0..0x9100).contains(address);
        for address in (0..=u16::MAX).filter(|address| !is_pulsed(address)) {
            let at = usize::from(address);
            let ours = (machine.peek(address), machine.peek_opcode(address));
            assert_eq!(
                ours,
                (mame.space[at], opcodes[at]),
                "the byte and the opcode at {address:04X}"
            );
        }
    }
}

/// With `EVERY_SET` set, this runs all 117, and that number is added to the seeds.
#[test]
#[ignore = "needs MAME"]
fn each_variant_cabinet_and_turn_agrees_with_mame() {
    let every_set = std::env::var("EVERY_SET").ok().map(|seed| seed.parse::<u64>().unwrap());
    let (mut sets, mut seen) = (rows(), Vec::new());
    sets.dedup_by_key(|row| row.set);
    assert_eq!(sets.len(), 117);
    let mut failed = Vec::new();
    for (seed, row) in (every_set.unwrap_or(0)..).zip(&sets) {
        let traits = [("board", row.board), ("inputs", row.inputs), ("rotate", row.rotate)];
        if every_set.is_some() || traits.iter().any(|it| !seen.contains(it)) {
            seen.extend(traits);
            if std::panic::catch_unwind(|| set_agrees_with_mame(row.set, seed)).is_err() {
                failed.push(row.set);
            }
        }
    }
    assert_eq!(failed, [""; 0]);
    assert!(Variant::all().iter().all(|variant| seen.contains(&("board", variant.name()))));
}

#[test]
#[ignore = "needs MAME"]
fn the_slow_watchdog_resets_when_mames_does() {
    for set in ["pengo", "jrpacman"] {
        let (roms, controls) = stand_in(set, &mut Rng::with_seed(1));
        let mut code = Writer::new(roms);
        let (starts, laps) = (code.map.work_ram.start, code.map.work_ram.start + 2);
        code.with_word(0x21, starts); // LD HL,nn
        code.op(&[0x34, 0xCB, 0x4E], &[]); // INC (HL); BIT 1,(HL)
        code.op(&[0x28], &[1]); // JR Z
        code.op(&[0x76], &[]); // HALT, after the reset
        // The reset is to clear the banks.
        code.copy(0x1000, code.map.ram.start, 0x800);
        let banks = if set == "pengo" { 0x9042 } else { 0x5070 };
        (banks..banks + 6).for_each(|address| code.write(address, 1));
        code.write(code.map.watchdog, 0);
        let lap = code.at;
        code.op(&[0x23], &[]); // INC HL
        code.with_word(0x22, laps); // LD (nn),HL
        code.with_word(0xC3, lap); // JP

        let mame = oracle::record_frames(&code.roms, 184..=184, "");
        let mut machine = Machine::new(&code.roms, Model::Mame, controls.factory_inputs());
        while machine.frame() < 184 {
            machine.run_frame();
        }
        assert_eq!(machine.peek(starts), 2);
        assert!(machine.ram()[..] == mame.frames[0].ram, "{set}");
        crate::compare::same_picture(machine.picture(), &mame.frames[0], 184);
    }
}
