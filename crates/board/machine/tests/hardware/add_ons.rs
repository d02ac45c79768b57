//! Ms. Pac-Man's auxiliary board and the bootleggers' high ROM.
//!
//! Each experiment is a script, and what it should leave in video RAM by the published description
//! of the board. It runs under both models; an ignored test runs it on MAME too.

use std::ops::Range;

use fastrand::Rng;
use pacboard_machine::{Inputs, Machine, Model, RomRegion, Variant};

use crate::compare::agrees_with_mame;
use crate::script::Script;

const OFF_TRAPS: [u16; 7] = [0x0038, 0x03B0, 0x1600, 0x2120, 0x3FF0, 0x8000, 0x97F0];
const ON_TRAP: u16 = 0x3FF8;

/// Each patch's address, and where in U5 its 8 bytes come from.
const PATCHES: &str = "
    0410=8008 08E0=81D8 0A30=8118 0BD0=80D8 0C20=8120 0E58=8168 0EA8=8198 1000=8020 1008=8010
    1288=8098 1348=8048 1688=8088 16B0=8188 16D8=80C8 16F8=81C8 19A8=80A8 19B8=81A8 2060=8148
    2108=8018 21A0=81A0 2298=80A0 23E0=80E8 2418=8000 2448=8058 2470=8140 2488=8080 24B0=8180
    24D8=80C0 24F8=81C0 2748=8050 2780=8090 27B8=8190 2800=8028 2B20=8100 2B30=8110 2BF0=81D0
    2CC0=80D0 2CD8=80E0 2CF0=81E0 2D60=8160";

/// The longest stretch that has no trap or patch, and is the same in both maps.
const SAFE: Range<u16> = 0x19C0..0x2060;

const RET: u8 = 0xC9;

/// A script, and what the start of video RAM should hold at the end of each of its frames.
struct Experiment {
    script: Script,
    expected: Vec<Vec<u8>>,
}

impl Experiment {
    fn run(&self) {
        for model in [Model::Board, Model::Mame] {
            let mut machine = Machine::new(&self.script.roms, model, Inputs::default());
            for (frame, expected) in self.expected.iter().enumerate() {
                machine.run_frame();
                let wrong = machine.ram().iter().zip(expected).position(|(ours, it)| ours != it);
                assert_eq!(wrong, None, "{model:?}: the first wrong byte in block {frame}");
            }
        }
    }

    fn run_on_mame(&self) {
        let mame = agrees_with_mame(&self.script.roms, self.script.frames);
        for (frame, expected) in mame.frames.iter().zip(&self.expected) {
            assert!(frame.ram.starts_with(expected));
        }
    }
}

/// An auxiliary board, made from what the CPU should read by scrambling that into its chips.
struct Auxiliary {
    script: Script,
    /// U5, U6 and U7 in the clear, each at its CPU address.
    clear: Vec<u8>,
}

impl Auxiliary {
    /// Its chips are random, except that every byte of a trap can be called.
    fn new(rng: &mut Rng) -> Self {
        let mut script = Script::new(rng);
        script.move_to(SAFE.start);
        let mut clear = vec![0; 0x9800];
        rng.fill(&mut clear);
        // The trap at 8000 shows the start of script.asm, which returns too.
        for trap in OFF_TRAPS.into_iter().filter(|&trap| trap != 0x8000) {
            script.roms.program[usize::from(trap & 0x3FFF)..][..8].fill(RET);
        }
        clear[ON_TRAP.into()..][..8].fill(RET);

        let (mut u5, mut u6, mut u7) = ([0; 0x800], [0; 0x1000], [0; 0x1000]);
        scramble(&clear, 0x8000..0x8800, &[0, 1, 2, 4, 3, 6, 10, 9, 5, 7, 8], &mut u5);
        let lines = [0, 1, 2, 4, 5, 6, 8, 10, 9, 7, 3, 11];
        scramble(&clear, 0x8800..0x9800, &lines, &mut u6);
        scramble(&clear, 0x3000..0x4000, &lines, &mut u7);
        fit(&mut script, "aux", &[(0x8000, &u5), (0x9000, &u6), (0xB000, &u7)]);
        Self { script, clear }
    }

    fn set_latch(&mut self, on: bool) {
        self.script.read(if on { ON_TRAP } else { OFF_TRAPS[1] });
    }

    /// What each address should give once the latch has settled, by the finished script.
    fn map(&self, on: bool) -> Vec<u8> {
        let mut map = self.script.roms.program.repeat(3);
        if on {
            for own in [0x3000..0x4000, 0x8000..0x9800] {
                map[own.clone()].copy_from_slice(&self.clear[own]);
            }
            for (patch, source) in PATCHES.split_whitespace().filter_map(|p| p.split_once('=')) {
                let [patch, source] =
                    [patch, source].map(|n| usize::from_str_radix(n, 16).unwrap());
                map[patch..][..8].copy_from_slice(&self.clear[source..][..8]);
            }
        }
        map
    }

    fn finish(&mut self) -> [Vec<u8>; 2] {
        self.script.finish();
        assert!(SAFE.contains(&self.script.at));
        [false, true].map(|on| self.map(on))
    }
}

/// Fills `chip`, whose address pin n is on the CPU's line `lines[n]`.
fn scramble(clear: &[u8], addresses: Range<usize>, lines: &[usize], chip: &mut [u8]) {
    /// The CPU's data line on each of the chip's pins, from pin 0 up.
    const DATA: [usize; 8] = [7, 0, 1, 2, 6, 5, 3, 4];
    let pins = |value: usize, lines: &[usize]| -> usize {
        lines.iter().enumerate().map(|(pin, line)| (value >> line & 1) << pin).sum()
    };
    for address in addresses {
        chip[pins(address, lines)] = pins(clear[address].into(), &DATA) as u8;
    }
}

/// The latch after an access to `address`.
fn latch_after(address: u16, on: bool) -> bool {
    address & !7 == ON_TRAP || on && !OFF_TRAPS.contains(&(address & !7))
}

/// ROM space, in blocks that can be copied in a frame.
fn blocks() -> impl Iterator<Item = Range<u16>> + Clone {
    (0..0x4000).chain(0x8000..0xC000).step_by(0x800).map(|start| start..start + 0x800)
}

/// Copies out all of both maps, setting the latch again after each trap.
fn both_maps() -> Experiment {
    let mut board = Auxiliary::new(&mut Rng::with_seed(1));
    let runs = [true, false].into_iter().flat_map(|on| blocks().map(move |block| (on, block)));
    for (on, block) in runs.clone() {
        let trap_ends = OFF_TRAPS.map(|trap| trap + 8).into_iter();
        let mut from = block.start;
        for end in trap_ends.filter(|end| block.contains(end)).chain([block.end]) {
            board.set_latch(on);
            board.script.copy(from, 0x4000 + from - block.start, end - from);
            from = end;
        }
        board.script.end_frame();
    }
    let maps = board.finish();
    let byte = |on, address| maps[usize::from(latch_after(address, on))][usize::from(address)];
    let expected = runs.map(|(on, block)| block.map(|at| byte(on, at)).collect()).collect();
    Experiment { script: board.script, expected }
}

/// Makes an `access` at these offsets from each trap, with the latch on and off, and logs where the
/// latch is left. It also logs where it is at power-on.
fn traps(offsets: &[u16], access: fn(&mut Script, u16)) -> Experiment {
    /// An address whose byte tells the two maps apart.
    const WITNESS: u16 = 0x3100;
    let mut board = Auxiliary::new(&mut Rng::with_seed(2));
    let mut latches = Vec::new();
    let mut log = |script: &mut Script, on: bool| {
        script.read(WITNESS);
        script.store(0x4000 + latches.len() as u16);
        latches.push(on);
    };
    log(&mut board.script, true);
    for trap in OFF_TRAPS.into_iter().chain([ON_TRAP]) {
        for address in offsets.iter().map(|&offset| trap.wrapping_add(offset)) {
            for on in [false, true] {
                board.set_latch(on);
                // One write lands on the first byte of the log, so it should change nothing.
                board.script.read(0x4000);
                access(&mut board.script, address);
                log(&mut board.script, latch_after(address, on));
            }
        }
    }
    board.script.end_frame();
    let [off, on] = board.finish().map(|map| map[usize::from(WITNESS)]);
    assert_ne!(off, on);
    let expected = latches.into_iter().map(|latch| if latch { on } else { off }).collect();
    Experiment { script: board.script, expected: vec![expected] }
}

fn auxiliary_experiments() -> [Experiment; 4] {
    // A trap's two ends, the bytes either side, and what would be its mirror on a plain board.
    let around = [0, 7, 0xFFFF, 8, 0x8000];
    [
        both_maps(),
        traps(&around, Script::read),
        traps(&around, Script::store),
        traps(&[0, 3, 7], Script::call),
    ]
}

/// Copies out all of ROM space, by a script that jumps to the high ROM to do so.
fn high_rom() -> Experiment {
    let rng = &mut Rng::with_seed(3);
    let mut script = Script::new(rng);
    let start = usize::from(script.at);
    script.with_word(0xC3, 0x8003 + script.at); // JP
    for block in blocks() {
        script.store(block.start + 0x777);
        script.copy(block.start, 0x4000, 0x800);
        script.end_frame();
    }
    script.finish();

    // The bootleg has two 4 KiB chips there, and the rest reads as zeros. The code moves up to them.
    let mut high = [0; 0x4000];
    rng.fill(&mut high[..0x2000]);
    let code = start + 3..script.at.into();
    high[code.clone()].swap_with_slice(&mut script.roms.program[code]);
    let expected = script.roms.program.chunks(0x800).chain(high.chunks(0x800));
    let expected = expected.map(Vec::from).collect();
    fit(&mut script, "high-rom", &[(0x8000, &high)]);
    Experiment { script, expected }
}

/// Moves the script to a board of this variant, with these chips at these offsets.
fn fit(script: &mut Script, variant: &str, chips: &[(usize, &[u8])]) {
    script.roms = script.roms.clone().moved_to(Variant::named(variant).unwrap());
    for &(offset, chip) in chips {
        script.roms.socket_mut(RomRegion::Program, offset).unwrap().copy_from_slice(chip);
    }
}

#[test]
fn the_auxiliary_board_unscrambles_patches_and_traps() {
    assert_eq!(PATCHES.matches('=').count(), 40);
    auxiliary_experiments().iter().for_each(Experiment::run);
}

#[test]
#[ignore = "needs MAME"]
fn the_auxiliary_board_agrees_with_mame() {
    auxiliary_experiments().iter().for_each(Experiment::run_on_mame);
}

#[test]
fn a15_selects_the_high_rom() {
    high_rom().run();
}

#[test]
#[ignore = "needs MAME"]
fn the_high_rom_agrees_with_mame() {
    high_rom().run_on_mame();
}
