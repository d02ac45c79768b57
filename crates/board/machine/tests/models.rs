//! Each way in which the board differs from MAME, with values from the hardware's description.

use pacboard_machine::{Inputs, Machine, Model, Output, Registers, Roms, Stop, Time};

const RED: u32 = 0xFF0000;
const BLUE: u32 = 0x0000FF;

/// Colour 1 makes every tile and sprite red, and colour 2 blue. Waveform 0 is a square.
fn machine(model: Model, program: &[u8]) -> Machine {
    let mut roms = Roms::blank().with_program(program);
    roms.video.palette[1..3].copy_from_slice(&[0x07, 0xC0]);
    (roms.video.lookup[4], roms.video.lookup[8]) = (1, 2);
    roms.waveforms[..16].fill(15);
    Machine::new(&roms, model, Inputs::default())
}

/// How long `instruction` takes with its data in RAM, starting on an even and on an odd T-state.
fn lengths(model: Model, instruction: &[u8]) -> [u64; 2] {
    [&[0x00][..], &[0x3E, 0]].map(|lead_in| {
        let mut machine = machine(model, &[lead_in, instruction].concat());
        machine.edit_registers(|registers| (registers.hl, registers.sp) = (0x4C00, 0x4D00));
        machine.step();
        let start = machine.now();
        machine.step();
        machine.now().0 - start.0
    })
}

#[test]
fn reads_of_the_shared_bus_wait_on_even_tstates() {
    let cases: [(&str, &[u8], u64, [u64; 2]); 9] = [
        ("LD A,(HL)", &[0x7E], 7, [8, 7]),
        ("LD A,($4C00)", &[0x3A, 0x00, 0x4C], 13, [14, 13]),
        ("LD A,($4800)", &[0x3A, 0x00, 0x48], 13, [14, 13]),
        ("LD A,($D040)", &[0x3A, 0x40, 0xD0], 13, [14, 13]),
        ("LD A,($8000)", &[0x3A, 0x00, 0x80], 13, [13, 13]),
        ("POP BC", &[0xC1], 10, [12, 11]),
        ("RET", &[0xC9], 10, [12, 11]),
        ("LD (HL),A", &[0x77], 7, [7, 7]),
        ("PUSH BC", &[0xC5], 11, [11, 11]),
    ];
    for (name, instruction, nominal, on_the_board) in cases {
        assert_eq!(lengths(Model::Board, instruction), on_the_board, "{name}");
        assert_eq!(lengths(Model::Mame, instruction), [nominal; 2], "{name}");
    }
}

#[test]
fn an_opcode_fetch_from_ram_waits_until_it_is_in_step() {
    let mut machine = machine(Model::Board, &[]);
    machine.edit_registers(|registers| registers.pc = 0x4C00);
    let ends = [(); 3].map(|()| (machine.step(), machine.now().0).1);
    assert_eq!(ends, [5, 9, 13]);
}

#[test]
fn the_board_has_no_sprites_0_and_7() {
    for (model, shown) in [(Model::Board, 1..=6), (Model::Mame, 0..=7)] {
        for n in 0..8 {
            let mut machine = machine(model, &[0x76]);
            machine.poke(0x4FF1 + 2 * n, 1);
            machine.poke(0x5060 + 2 * n, 100);
            machine.poke(0x5061 + 2 * n, 100);
            machine.run_frame();
            let red = machine.picture().pixels().filter(|&pixel| pixel == RED).count();
            assert_eq!(red, if shown.contains(&n) { 256 } else { 0 }, "{model:?} {n}");
        }
    }
}

#[test]
fn a_write_in_mid_frame_splits_the_boards_screen() {
    // 6720 NOPs take 140 lines, and then LD (HL),A turns one tile from red to blue. That is at
    // y = 100, half-way through tile row 12, which the player sees at x = 120-127.
    let program = [&[0; 6720][..], &[0x77, 0x76]].concat();
    for (model, expected) in [(Model::Board, [BLUE, BLUE, RED, RED]), (Model::Mame, [BLUE; 4])] {
        let mut machine = machine(model, &program);
        let colour = 0x4440 + 32 * 12;
        machine.poke(colour, 1);
        machine.edit_registers(|registers| (registers.hl, registers.af) = (colour, 0x0200));
        machine.run_frame();
        assert_eq!([120, 123, 124, 127].map(|x| machine.picture().pixel(x, 16)), expected);
    }
}

#[test]
fn a_sprite_can_be_shown_twice_in_one_frame_on_the_board() {
    for (model, copies) in [(Model::Board, 2), (Model::Mame, 1)] {
        let mut machine = machine(model, &[0x76]);
        for (address, data) in [(0x4FF7, 1), (0x5066, 60), (0x5067, 100)] {
            machine.poke(address, data);
        }
        machine.run_until(Time(192 * 150));
        machine.poke(0x5066, 200);
        machine.run_frame();
        assert_eq!(machine.picture().pixels().filter(|&pixel| pixel == RED).count(), copies * 256);
    }
}

#[test]
fn any_port_loads_the_boards_vector() {
    // IM 0; LD A,$D7; OUT (0),A; LD A,$DF; OUT ($55),A; LD ($5000),A; EI; HALT
    let program =
        [0xED, 0x46, 0x3E, 0xD7, 0xD3, 0, 0x3E, 0xDF, 0xD3, 0x55, 0x32, 0, 0x50, 0xFB, 0x76];
    for (model, restart) in [(Model::Board, 0x18), (Model::Mame, 0x10)] {
        let mut machine = machine(model, &program);
        machine.run_frame();
        while !machine.takes_interrupt() {
            machine.step();
        }
        machine.step();
        assert_eq!(machine.pc(), restart);
    }
}

#[test]
fn the_boards_watchdog_holds_reset_for_a_frame() {
    // NOP; LD ($50C0),IX; LD A,1; LD ($5003),A; LD HL,$4C00; INC (HL); JR $
    let program =
        [0, 0xDD, 0x22, 0xC0, 0x50, 0x3E, 1, 0x32, 3, 0x50, 0x21, 0, 0x4C, 0x34, 0x18, 0xFE];
    for (model, frame) in [(Model::Board, 15), (Model::Mame, 16)] {
        let mut machine = machine(model, &program);
        let Stop::Watchdog(reset) = machine.run_until(Time::of_frame(100)) else { panic!() };
        assert_eq!((reset.frame, reset.registers.pc), (frame, 14));
        assert_eq!(reset.last_kick.map(|kick| (kick.pc, kick.time.frame())), Some((1, 0)));
        assert!(!machine.output(Output::FlipScreen));

        machine.run_until(Time::of_frame(16));
        assert_eq!(machine.peek(0x4C00), 1);
        machine.run_frame();
        assert_eq!(machine.peek(0x4C00), 2, "both restart at frame 16, and keep RAM");
    }
}

#[test]
fn a_kick_in_the_16th_frame_is_too_late_for_the_board() {
    for (model, survives) in [(Model::Board, false), (Model::Mame, true)] {
        let mut machine = machine(model, &[0x76]);
        let first = machine.run_until(Time::of_frame(15) + 100);
        machine.poke(0x50C0, 0);
        let second = machine.run_until(Time::of_frame(20));
        assert_eq!([first, second] == [Stop::Deadline; 2], survives);
    }
}

#[test]
fn a_write_that_straddles_vblank_keeps_its_order_on_the_board() {
    // LD ($5000),A enables the interrupt 10 T-states after it starts, which is after the edge.
    for (model, interrupted) in [(Model::Board, false), (Model::Mame, true)] {
        let mut machine = machine(model, &[0x76, 0x32, 0x00, 0x50]);
        machine.run_until(Time(Time::of_frame(1).0 - 4));
        machine.edit_registers(|registers| {
            *registers = Registers { pc: 1, af: 0x0100, im: 1, iff1: true, ..Registers::default() };
        });
        machine.step();
        machine.step();
        assert_eq!(machine.pc() == 0x38, interrupted);
    }
}

#[test]
fn the_model_reaches_the_sound_chip() {
    // Voice 3 stands still in the high half of its square wave, unless the CPU moves it.
    // On the board, 6/16 of 5,963 ohms against 12,880 is 0.4475, where 0.6835 is 32,000.
    for (model, high, moved) in [(Model::Board, 20_950, 0), (Model::Mame, 4_480, 4_480)] {
        let mut machine = machine(model, &[0x76]);
        machine.poke(0x5001, 1);
        machine.poke(0x505F, 15);
        machine.run_frame();
        assert!(
            machine.sound()[200..].iter().all(|sample| sample.abs_diff(high) <= high as u16 / 500)
        );
        machine.poke(0x504E, 8);
        machine.run_frame();
        assert_eq!(machine.sound()[200..], [moved; 1384]);
    }
}

#[test]
fn random_programs_run_the_same_however_the_run_is_cut_up() {
    for seed in 0..60 {
        let mut rng = fastrand::Rng::with_seed(seed);
        // Without HALT, a program goes on for long enough to do some damage.
        let program: Vec<u8> =
            (0..0x4000).map(|_| rng.u8(..)).filter(|&byte| byte != 0x76).collect();
        let mut whole = machine([Model::Board, Model::Mame][seed as usize % 2], &program);
        let mut pieces = whole.clone();
        let end = Time::of_frame(35);
        while whole.now() < end {
            whole.run_frame();
        }
        while pieces.now() < end {
            pieces.run_until(end.min(pieces.now() + rng.u64(1..300)));
        }
        assert!(whole == pieces, "seed {seed}");
    }
}
