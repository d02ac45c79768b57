//! Each rule of the board's relatives, with values from the hardware's description. No MAME needed.

use fastrand::Rng;
use pacboard_machine::{
    Button, Buttons, Controls, Machine, Model, Registers, RomRegion, Roms, Stop, Time, Timing,
    Turn, Use, Variant,
};

const RED: u32 = 0xFF0000;
const GREEN: u32 = 0x00FF00;
const BLUE: u32 = 0x0000FF;
const HALT: u8 = 0x76;

fn blank(variant: &str) -> Roms {
    Roms::blank_for(Variant::named(variant).unwrap())
}

fn power_on(roms: &Roms, controls: &str) -> Machine {
    Machine::new(roms, Model::Board, Controls::named(controls).unwrap().factory_inputs())
}

/// Runs one instruction from work RAM, where no cipher reaches, with this in A.
fn execute(machine: &mut Machine, a: u8, instruction: &[u8]) {
    let pc = machine.map().work_ram.end - 0x100;
    (pc..).zip(instruction).for_each(|(address, &byte)| machine.poke(address, byte));
    machine.set_registers(&Registers { pc, af: u16::from(a) << 8, ..Registers::default() });
    machine.step();
}

/// The picture after a frame in which the CPU does nothing.
fn still(machine: &mut Machine) -> pacboard_machine::Picture {
    machine.set_registers(&Registers { halt: true, ..Registers::default() });
    machine.run_frame();
    machine.picture().clone()
}

fn noisy(variant: &'static Variant, rng: &mut Rng) -> Roms {
    let mut roms = Roms::blank_for(variant);
    for region in [RomRegion::Program, RomRegion::Graphics, RomRegion::Colours, RomRegion::Sound] {
        let mut offset = 0;
        while offset < 0x10000 {
            offset += roms.socket_mut(region, offset).map_or(0x20, |socket| {
                rng.fill(socket);
                socket.len()
            });
        }
    }
    roms
}

#[test]
fn each_cipher_decodes_a_byte_as_described() {
    // The chip's offset and byte; the CPU's address; and what it reads, and fetches.
    for (variant, offset, byte, address, expected) in [
        ("pacplus", 0x0000, 0x12, 0x0000, [0x12; 2]),
        ("pacplus", 0x0800, 0x12, 0x0800, [0x12 ^ 0x28; 2]),
        ("pacplus", 0x0001, 0x02, 0x0001, [0x40 ^ 0x96; 2]),
        ("jumpshot", 0x0800, 0x08, 0x0800, [0x20 ^ 0x20; 2]),
        ("eyes", 0x0123, 0x08, 0x0123, [0x20; 2]),
        ("mspackpls", 0x8001, 0x08, 0x8001, [0x10; 2]),
        ("mspacmbe", 0x1001, 0x55, 0x1002, [0x55; 2]),
        ("mspacmbe", 0x1009, 0x55, 0x1009, [0x55; 2]),
        ("mspacmbn", 0x81FE, 0x55, 0x8101, [0x55; 2]),
        ("jrpacman", 0x00C2, 0x01, 0x00C2, [0x81; 2]),
        ("jrpacman", 0x9CA2, 0x00, 0x9CA2, [0x05; 2]),
        ("jrpacman", 0x9CA3, 0x00, 0x9CA3, [0x00; 2]),
        ("pengo-5010", 0x0000, 0x00, 0x0000, [0x28, 0xA0]),
        ("pengo-5010", 0x4010, 0x80, 0x4010, [0x80 ^ 0x28, 0x80 ^ 0x28]),
        ("pengo-5007", 0x1111, 0x0A, 0x1111, [0x0A, 0x0A]),
        ("pengo-5007", 0x0000, 0x02, 0x0000, [0x02 ^ 0x82, 0x02 ^ 0x08]),
    ] {
        let mut roms = blank(variant);
        roms.socket_mut(RomRegion::Program, offset).unwrap()[0] = byte;
        let machine = power_on(&roms, "pacman");
        assert_eq!(
            [machine.peek(address), machine.peek_opcode(address)],
            expected,
            "{variant} {address:04X}"
        );
    }
}

#[test]
fn what_is_written_through_a_cipher_reads_back() {
    let rng = &mut Rng::with_seed(1);
    for variant in Variant::all().iter().filter(|variant| variant.name() != "aux") {
        let mut roms = noisy(variant, rng);
        let has_chip = |&at: &u16| roms.socket_mut(RomRegion::Program, at.into()).is_some();
        let addresses = Vec::from_iter((0..=0xFFFF).step_by(97).filter(has_chip));
        let kind = |address: u16| if address.is_multiple_of(3) { Use::Execute } else { Use::Read };
        for &address in &addresses {
            assert!(roms.write_program(address, address as u8, kind(address)));
        }
        let machine = power_on(&roms, "pacman");
        for address in addresses {
            let read =
                if kind(address) == Use::Read { Machine::peek } else { Machine::peek_opcode };
            assert_eq!(read(&machine, address), address as u8, "{variant:?} {address:04X}");
        }
        let before = roms.clone();
        roms.set_descrambled_video(&before.descrambled_video());
        assert!(roms == before && !roms.write_program(0xF000, 0, Use::Read));
    }
}

#[test]
fn pengo_deciphers_prefixes_and_opcodes_one_way_and_operands_the_other() {
    let mut roms = blank("pengo-5010");
    // LD IX,$8800; SET 0,(IX+5), whose last two bytes are not fetched as opcodes; HALT
    let program = [0xDD, 0x21, 0x00, 0x88, 0xDD, 0xCB, 0x05, 0xC6, HALT];
    for (address, byte) in (0..).zip(program) {
        let kind = if [2, 3, 6, 7].contains(&address) { Use::Read } else { Use::Execute };
        roms.write_program(address, byte, kind);
    }
    let mut machine = power_on(&roms, "pengo");
    assert_eq!(machine.instruction(4).bytes(), &program[4..8]);
    machine.run_frame();
    assert_eq!((machine.peek(0x8805), machine.pc()), (1, 9));

    // A patch shows both ways, and writing the old byte back takes it away.
    let views = |machine: &Machine| [machine.peek(0x100), machine.peek_opcode(0x100)];
    let [data, opcode] = views(&machine);
    assert_ne!(data, opcode);
    machine.poke(0x100, HALT);
    assert_eq!(views(&machine), [HALT; 2]);
    machine.poke(0x100, data);
    assert_eq!(views(&machine), [data, opcode]);
}

#[test]
fn each_in_steps_the_epos_key() {
    let mut machine = power_on(&blank("theglobp"), "theglobp");
    // A chip of zeros gives each key's XOR, reordered: FC, F6, 7D and 77.
    let [key_8, key_9, key_a, key_b] = [0xDB, 0xCF, 0xF3, 0xE7];
    assert_eq!(machine.peek(0), key_a);
    for (port, expected) in
        [(0, key_b), (2, key_b), (1, key_b), (3, key_a), (1, key_9), (1, key_8), (1, key_8)]
    {
        execute(&mut machine, 0, &[0xDB, port]);
        assert_eq!([machine.peek(0), machine.peek(0x8000)], [expected; 2]);
    }
    machine.press_reset();
    assert_eq!(machine.peek(0), key_a);
}

#[test]
fn some_boards_alter_the_vector_and_pengo_has_none() {
    for (variant, written, stored) in [
        ("piranha", 0xFA, 0x78),
        ("piranha", 0xFC, 0xFC),
        ("nmouse", 0xBF, 0x3C),
        ("nmouse", 0xC6, 0x40),
        ("mspacii", 0xFB, 0xFE),
        ("jrpacman", 0xFA, 0xFA),
        ("pengo", 0x10, 0xFF),
    ] {
        let mut roms = blank(variant);
        roms.write_program(stored, 0x34, Use::Read);
        roms.write_program(stored + 1, 0x12, Use::Read);
        let mut machine = power_on(&roms, "pacman");
        execute(&mut machine, written, &[0xD3, 0]);
        machine.poke(machine.map().latch.start, 1);
        machine.set_registers(&Registers { halt: true, iff1: true, im: 2, ..Registers::default() });
        while machine.registers().halt {
            machine.step();
        }
        assert_eq!(machine.pc(), 0x1234, "{variant}");
    }
}

#[test]
fn protection_answers_only_at_its_own_addresses() {
    let reads = |machine: &Machine, addresses: [u16; 4]| addresses.map(|at| machine.peek(at));
    let ms_pac_man = power_on(&blank("mspacii"), "mspacman");
    assert_eq!(reads(&ms_pac_man, [0x504B, 0x504D, 0x504E, 0x514D]), [0xFF, 0xEF, 0xFF, 0xFF]);
    let brush = power_on(&blank("mbrush"), "mbrush");
    assert_eq!(reads(&brush, [0x5080, 0x5081, 0x50C2, 0x50FF]), [0xF9, 0x39, 0x02, 0x10]);
    assert_eq!(reads(&brush, [0x50C4, 0x50C0, 0x5180, 0x51FF]), [0x39, 0x00, 0x39, 0x00]);
}

#[test]
fn crush_rollers_chip_changes_its_answers_every_60_steps() {
    let mut machine = power_on(&blank("crush"), "crush");
    let answers = |machine: &Machine| [0x5080, 0x5085, 0x50C0, 0x50C9].map(|at| machine.peek(at));
    for (steps, expected) in [
        (59, [0x31, 0x31, 0x1F, 0x1F]),
        (1, [0xF1, 0xF1, 0x3F, 0x3F]),
        (720, [0x71, 0x71, 0x2C, 0x2C]),
        (1019, [0x71, 0x71, 0x01, 0x01]),
        (1, [0x31, 0x31, 0x1F, 0x1F]),
    ] {
        (0..steps).for_each(|_| [1, 3].into_iter().for_each(|data| machine.poke(0x5004, data)));
        assert_eq!(answers(&machine), expected);
    }
    machine.poke(0x5004, 0);
    assert_eq!(answers(&machine), [0x31, 0xF1, 0x1F, 0x30]);
    machine.press_reset();
    assert_eq!(answers(&machine), [0x31, 0x31, 0x1F, 0x1F]);
}

/// In the first bank every pixel has pen 1, and in the second pen 2. In colour 0 and the first
/// banks of colour, those are red and green. Colour 1 is clear.
fn banked(variant: &str) -> Roms {
    let mut roms = blank(variant);
    for offset in [0x1000, 0x3000] {
        roms.socket_mut(RomRegion::Graphics, offset).unwrap_or_default().fill(0xF0);
    }
    (roms.video.tiles, roms.video.sprites) = ([0x0F; _], [0x0F; _]);
    roms.video.lookup[1..3].copy_from_slice(&[1, 2]);
    roms.video.lookup[0x81] = 3;
    roms.video.palette[1..4].copy_from_slice(&[0x07, 0x38, 0xC0]);
    roms.video.palette[0x11] = 0x3F;
    roms
}

/// Puts sprite `n` at 100 in both position registers, and returns a point inside it.
fn place_sprite(machine: &mut Machine, n: u16) -> (usize, usize) {
    let positions = machine.map().sprite_positions.start + 2 * n;
    machine.poke(positions, 100);
    machine.poke(positions + 1, 100);
    (145, 180)
}

#[test]
fn each_bank_acts_on_tiles_and_sprites() {
    const YELLOW: u32 = RED | GREEN;
    for (variant, address, tile, sprite) in [
        ("pengo", 0x9044, RED, RED),
        ("pengo", 0x9042, YELLOW, YELLOW),
        ("pengo", 0x9046, BLUE, BLUE),
        ("pengo", 0x9047, GREEN, GREEN),
        ("jrpacman", 0x5070, YELLOW, YELLOW),
        ("jrpacman", 0x5071, BLUE, BLUE),
        ("jrpacman", 0x5074, GREEN, RED),
        ("jrpacman", 0x5075, RED, GREEN),
    ] {
        let mut machine = power_on(&banked(variant), variant);
        let (x, y) = place_sprite(&mut machine, 3);
        // The tile under the sprite is black.
        machine.poke(machine.tile_at(x / 8, y / 8).colour, 1);
        machine.poke(address, 1);
        assert_eq!(machine.last_written(address), Some(1));
        let picture = still(&mut machine);
        assert_eq!([picture.pixel(50, 50), picture.pixel(x, y)], [tile, sprite], "{address:04X}");
        assert_eq!(
            (machine.video().tile_pixel(0, 0, 0, 0), machine.video().sprite_pixel(0, 0, 0, 0)),
            (tile, Some(sprite))
        );
        machine.press_reset();
        assert_eq!(still(&mut machine).pixel(50, 50), RED);
    }
}

#[test]
fn only_pengo_places_its_first_sprites_like_the_rest() {
    for (variant, left) in [("pengo", 139), ("jrpacman", 138), ("plain", 138)] {
        let mut machine = power_on(&banked(variant), "pacman");
        [1, 3].into_iter().for_each(|n| _ = place_sprite(&mut machine, n));
        assert_eq!([1, 3].map(|n| machine.video().sprite_corner(n)), [(left, 172), (139, 172)]);
    }
}

#[test]
fn jr_pac_mans_playfield_scrolls_and_its_scores_do_not() {
    let mut roms = banked("jrpacman");
    roms.video.tiles[16..32].fill(0xF0);
    for (scroll, leftmost_green) in [(0, None), (24, Some(0)), (100, Some(76)), (255, None)] {
        let mut machine = power_on(&roms, "jrpacman");
        // The playfield's line 240, which starts off the screen, in the upright row 7; and a score.
        machine.poke(0x4040 + 32 * 30 + 5, 1);
        machine.poke(0x4742, 1);
        machine.poke(0x5080, scroll);
        let picture = still(&mut machine);
        let green_in = |y| (0..224).find(|&x| picture.pixel(x, y) == GREEN);
        assert_eq!((green_in(7 * 8), green_in(0)), (leftmost_green, Some(216)), "{scroll}");
    }
    // Line 0 follows line 431.
    let mut machine = power_on(&roms, "jrpacman");
    machine.poke(0x4040 + 5, 1);
    machine.poke(0x5080, 255);
    assert_eq!([223 - 176, 223 - 177].map(|x| still(&mut machine).pixel(x, 7 * 8)), [RED, GREEN]);
}

#[test]
fn jr_pac_mans_tiles_in_front_cover_sprites_except_with_pen_0() {
    let mut roms = banked("jrpacman");
    roms.video.tiles[16..32].fill(0);
    // The backdrop is blue, whatever a tile's own pen 0 is. Sprites are green.
    (roms.video.lookup[0], roms.video.sprites) = (3, [0xF0; _]);
    roms.video.lookup[4] = 1;
    for (in_front, code, over_sprite, elsewhere) in
        [(0, 0, GREEN, RED), (1, 0, RED, RED), (1, 1, GREEN, BLUE), (0, 1, GREEN, RED)]
    {
        let mut machine = power_on(&roms, "jrpacman");
        let (x, y) = place_sprite(&mut machine, 3);
        for tile in [machine.tile_at(x / 8, y / 8), machine.tile_at(0, y / 8)] {
            machine.poke(tile.code, code);
            machine.poke(tile.colour, code);
        }
        machine.poke(0x5073, in_front);
        let picture = still(&mut machine);
        assert_eq!([picture.pixel(x, y), picture.pixel(0, y)], [over_sprite, elsewhere]);
    }
}

#[test]
fn a_bank_that_changes_in_mid_frame_splits_the_screen() {
    let mut machine = power_on(&banked("pengo"), "pengo");
    machine.set_registers(&Registers { halt: true, ..Registers::default() });
    machine.run_until(Time(192 * 140));
    machine.poke(0x9047, 1);
    assert_eq!([122, 123].map(|x| still(&mut machine.clone()).pixel(x, 50)), [GREEN, RED]);
}

#[test]
fn what_a_debugger_is_told_is_what_is_drawn_however_the_monitor_is_turned() {
    let rng = &mut Rng::with_seed(2);
    for variant in ["eyes", "ponpoko", "pengo", "jrpacman"] {
        for (turn, size) in [
            (Turn::Clockwise, (224, 288)),
            (Turn::Anticlockwise, (224, 288)),
            (Turn::Level, (288, 224)),
        ] {
            let mut roms = noisy(Variant::named(variant).unwrap(), rng);
            roms.turn = turn;
            let mut machine = power_on(&roms, "pacman");
            let before = machine.picture().clone();
            machine.map().ram.clone().for_each(|address| machine.poke(address, rng.u8(..)));
            place_sprite(&mut machine, 2);
            let picture = still(&mut machine);
            assert_eq!((picture.size(), picture.changed_columns(&before).count()), (size, size.0));

            let (left, top) = machine.video().sprite_corner(2);
            let [attributes, colour] =
                machine.peek_word(machine.map().sprites.start + 4).to_le_bytes();
            for (index, pixel) in picture.pixels().enumerate() {
                let (x, y) = (index % size.0, index / size.0);
                let (u, v) = (x.wrapping_sub(left as usize), y.wrapping_sub(top as usize));
                let sprite = (u < 16 && v < 16)
                    .then(|| machine.video().sprite_pixel(attributes, colour, u, v));
                let tile = machine.tile_at(x / 8, y / 8);
                let tile = machine.video().tile_pixel(
                    machine.peek(tile.code),
                    machine.peek(tile.colour),
                    x,
                    y,
                );
                assert_eq!(pixel, sprite.flatten().unwrap_or(tile), "{variant} {turn:?} {x}, {y}");
            }
        }
    }
}

#[test]
fn only_boards_with_pac_mans_video_have_wait_states() {
    for variant in Variant::all() {
        let mut machine = power_on(&Roms::blank_for(variant), "pacman");
        execute(&mut machine, 0, &[0x00]);
        let is_other =
            ["pengo", "jrpacman", "ponpoko"].iter().any(|it| variant.name().starts_with(it));
        assert_eq!(machine.now(), Time(if is_other { 4 } else { 5 }), "{variant:?}");
        assert_eq!(machine.video().shows_sprite(7), variant.name() == "ponpoko");
    }
}

#[test]
fn pengos_watchdog_waits_for_a_kick_and_then_allows_three_seconds() {
    let mut roms = blank("pengo");
    roms.program[0] = HALT;
    let mut machine = power_on(&roms, "pengo");
    assert_eq!(machine.run_until(Time::of_frame(200)), Stop::Deadline);
    machine.poke(0x9070, 0);
    assert!(matches!(machine.run_until(Time::of_frame(999)), Stop::Watchdog(_)));
    assert_eq!(machine.now(), Time::of_frame(200) + 3 * 3_072_000);
    assert_eq!(machine.run_until(Time::of_frame(600)), Stop::Deadline);
}

#[test]
fn a_coin_in_pengo_lasts_two_frames_and_the_stick_rolls_a_trackball() {
    let ports = |variant, controls, address, held: &[Buttons]| {
        let mut machine = power_on(&blank(variant), controls);
        let read = |&buttons: &Buttons| {
            machine.hold(buttons);
            let port = machine.peek(address);
            still(&mut machine);
            port
        };
        Vec::from_iter(held.iter().map(read))
    };
    let [none, coin, right] =
        [None, Some(Button::Coin1), Some(Button::Right)].map(Buttons::from_iter);
    let both = coin.with(Button::Button1);
    assert_eq!(
        ports("pengo", "pengo", 0x90C0, &[both, both, both, none, coin, none, none]),
        [0x6F, 0x6F, 0x7F, 0xFF, 0xEF, 0xEF, 0xFF]
    );
    assert_eq!(
        ports("jumpshot", "shootbul", 0x5000, &[right, right, none, none]),
        [0xE0, 0xE3, 0xE6, 0xE6]
    );
}

#[test]
fn the_board_takes_the_interrupt_two_tstates_into_the_frame_and_first_did_at_once() {
    for (model, timing, expected) in [
        (Model::Board, Timing::Corrected, [4, 5, 2, 3]),
        (Model::Board, Timing::First, [0, 1, 2, 3]),
        (Model::Mame, Timing::Corrected, [0, 1, 2, 3]),
    ] {
        // Each lead-in puts the HALT on another phase of its 4 T-states.
        let lead_ins: [&[u8]; 4] = [&[], &[0x3A, 0, 0], &[0x23], &[0x3E, 0]];
        let taken = lead_ins.map(|lead_in| {
            let roms = Roms::blank().with_program(&[lead_in, &[0xFB, HALT]].concat());
            let mut machine = Machine::with_timing(&roms, model, timing, Default::default());
            machine.poke(0x5000, 1);
            machine.run_frame();
            // Neither the timing nor the interrupt on its way is lost in a state.
            let mut machine =
                Machine::new(&roms, model, Default::default()).restored(&machine.save()).unwrap();
            while !machine.takes_interrupt() {
                machine.step();
            }
            machine.now().0 - Time::of_frame(1).0
        });
        assert_eq!(taken, expected, "{model:?} {timing:?}");
    }
}

#[test]
fn each_variant_goes_on_alike_from_a_state_saved_at_any_instruction() {
    let rng = &mut Rng::with_seed(3);
    for (variant, model) in
        Variant::all().iter().flat_map(|it| [(it, Model::Board), (it, Model::Mame)])
    {
        let roms = noisy(variant, rng);
        let controls = rng.choice(["pengo", "shootbul", "ponpoko"]).unwrap();
        let fresh = Machine::new(&roms, model, Controls::named(controls).unwrap().factory_inputs());
        let (mut whole, map) = (fresh.clone(), fresh.map());
        for _ in 0..12 {
            // Random code soon halts, and seldom finds the registers, so it gets some help.
            whole.set_registers(&Registers { pc: rng.u16(..0x4000), ..Registers::default() });
            for _ in 0..300 {
                whole.poke(map.registers.start + rng.u16(..0x88), rng.u8(..4));
                whole.poke(map.ram.start + rng.u16(..0x1000), rng.u8(..));
                whole.poke(map.latch.start + 4, 1);
            }
            let usual = Buttons::from_iter(rng.choice([Button::Coin1, Button::Up, Button::Left]));
            whole.hold(usual.with(Button::Button1).with_port_bits("DSW0", rng.u8(..)).unwrap());
            whole.run_until(whole.now() + rng.u64(..60_000));

            let mut restored = fresh.restored(&whole.save()).unwrap();
            let end = whole.now() + rng.u64(..60_000);
            while whole.now() < end {
                whole.run_until(end);
            }
            while restored.now() < end {
                restored.run_until(end.min(restored.now() + rng.u64(1..3000)));
            }
            let ports = |machine: &Machine| {
                Vec::from_iter(map.registers.clone().chain(0..16).map(|at| machine.peek(at)))
            };
            assert_eq!(ports(&restored), ports(&whole), "{variant:?} {model:?}");
            assert!(restored.save() == whole.save(), "{variant:?} {model:?}");
            assert!(restored.picture_so_far() == whole.picture_so_far());
        }
    }
}
