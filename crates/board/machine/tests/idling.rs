//! Skipping idle loops changes nothing, and machines compare by what they are.
//!
//! The reference is a machine that runs one instruction at a time, which never skips.

use fastrand::Rng;
use pacboard_machine::{
    Access, Button, Buttons, Inputs, Machine, Marks, Model, Registers, Roms, Stop, Time, Use,
    Variant,
};

const MODELS: [Model; 2] = [Model::Board, Model::Mame];
const FRAMES: u64 = 7;
const HANDLER: u16 = 0x0038;
const SUBROUTINE: u16 = 0x0080;
const LOOP: u16 = 0x0100;

/// An instruction, or a few, and how many bytes from its start are opcodes.
struct Piece {
    bytes: Vec<u8>,
    opcodes: usize,
}

fn op(opcodes: &[u8], operands: &[u8]) -> Piece {
    Piece { bytes: [opcodes, operands].concat(), opcodes: opcodes.len() }
}

fn op_at(opcode: u8, address: u16) -> Piece {
    op(&[opcode], &address.to_le_bytes())
}

/// Something that a loop might do. Most leave it idle, and the rest only look as if they do.
fn random_step(random: &mut Rng, machine: &Machine) -> Vec<Piece> {
    let map = machine.map();
    let variable = map.work_ram.start + random.u16(..4);
    let (load, store) = (|address| op_at(0x3A, address), |address| op_at(0x32, address));
    let constant = |value| op(&[0x3E], &[value]);
    let blink = |address| vec![constant(1), store(address), constant(0), store(address)];
    match random.u8(..36) {
        0..6 => vec![load(variable)],
        6..8 => vec![op_at(0x2A, variable)], // LD HL,(nn)
        8..10 => vec![load(map.registers.start + 0x40 * random.u16(..4))],
        10..12 => vec![op(&[0xDD, 0x7E], &[random.u8(..4)])], // LD A,(IX+d)
        // NOP, AND A, XOR A, SCF, CCF, LD B,A, EX AF,AF', EXX and EI
        12..17 => vec![op(
            &[random.choice([0, 0xA7, 0xAF, 0x37, 0x3F, 0x47, 0x08, 0xD9, 0xFB]).unwrap()],
            &[],
        )],
        17 => vec![op(&[0x28], &[1]), op(&[0], &[])], // JR Z over a NOP
        18..20 => vec![op_at(0xCD, SUBROUTINE)],
        20..22 => vec![store(map.watchdog)],
        22 => vec![store(variable)],
        23 => blink(variable),
        24 => blink(map.tile_codes.start + random.u16(0x40..0x3C0)),
        25 => blink(map.sound.start + random.u16(..32)),
        26 => blink(map.sprite_positions.start + 2),
        27 => blink(map.latch.start + random.u16(1..8)),
        // LD A,R with little or nothing of it kept, and LD R,A
        28 => vec![op(&[0xED, 0x5F], &[]), op(&[0xE6], &[0x40]), store(variable)],
        29 => vec![op(&[0xDD, 0xED, 0x5F], &[]), op(&[0xE6], &[0x40])],
        30 => vec![op(&[0xED, 0x4F], &[])],
        31 => vec![op(&[random.choice([0xDB, 0xD3]).unwrap()], &[random.u8(..2)])], // IN or OUT
        32 => vec![op(&[0xDD, 0x34], &[0]), op(&[0xAF], &[])], // INC (IX+0), and XOR A to hide it
        33 => vec![op(&[0xF3], &[])],                          // DI
        // One of the auxiliary board's traps, or plain ROM
        34 => vec![load(random.choice([0x3FF8, 0x3FF0, 0x2000]).unwrap())],
        _ => vec![
            op_at(0x01, 3),
            op_at(0x21, variable),
            op_at(0x11, variable),
            op(&[0xED, 0xB0], &[]),
        ],
    }
}

fn assemble(roms: &mut Roms, mut address: u16, pieces: &[Piece]) -> Vec<u16> {
    let mut starts = Vec::new();
    for piece in pieces {
        starts.push(address);
        for (index, &byte) in piece.bytes.iter().enumerate() {
            roms.write_program(
                address,
                byte,
                if index < piece.opcodes { Use::Execute } else { Use::Read },
            );
            address += 1;
        }
    }
    starts
}

/// A machine in a random loop, and the addresses of the loop's instructions.
fn looping(variant: &'static Variant, model: Model, random: &mut Rng) -> (Machine, Vec<u16>) {
    let mut roms = Roms::blank_for(variant);
    random.fill(&mut roms.video.tiles);
    random.fill(&mut roms.video.sprites);
    random.fill(&mut roms.video.lookup);
    random.fill(&mut roms.waveforms);
    let blank = Machine::new(&roms, model, Inputs::default());
    let map = blank.map();

    let mut body = Vec::from_iter((0..random.u8(..6)).flat_map(|_| random_step(random, &blank)));
    body.push(op_at(0xC3, LOOP));
    let starts = assemble(&mut roms, LOOP, &body);
    assemble(&mut roms, SUBROUTINE, &[op(&[0xC5], &[]), op(&[0xC1], &[]), op(&[0xC9], &[])]);
    // It clears the interrupt, counts in a variable, and returns with interrupts on.
    let latch = |level| [op(&[0x3E], &[level]), op_at(0x32, map.latch.start)];
    let count = [op(&[0xDD, 0x34], &[1]), op(&[0xFB], &[]), op(&[0xC9], &[])];
    assemble(
        &mut roms,
        HANDLER,
        &Vec::from_iter(latch(0).into_iter().chain(latch(1)).chain(count)),
    );

    let mut machine = Machine::new(&roms, model, Inputs::default());
    let (ix, sp, r) = (map.work_ram.start, map.work_ram.end - 16, random.u8(..));
    let iff = random.u8(..4) > 0;
    let registers =
        Registers { pc: LOOP, ix, sp, r, im: 1, iff1: iff, iff2: iff, ..Registers::default() };
    machine.set_registers(&registers);
    for address in map.sound.clone() {
        machine.poke(address, random.u8(..));
    }
    machine.poke(map.latch.start, 1);
    machine.poke(map.latch.start + 1, 1);
    (machine, starts)
}

/// Runs to `deadline`, in runs of at most `stride` T-states. Returns each stop on the way.
fn stops(
    machine: &mut Machine,
    deadline: Time,
    stride: u64,
    marks: Option<&Marks>,
) -> Vec<(Stop, Time, Registers, Vec<Access>)> {
    let mut stops = Vec::new();
    let mut resume = false;
    while machine.now() < deadline {
        let (until, mut accesses) = (deadline.min(machine.now() + stride), Vec::new());
        let stop = match marks {
            Some(marks) => machine.run_marked(until, marks, resume, &mut accesses),
            None => machine.run_until(until),
        };
        resume = stop == Stop::Before;
        if stop != Stop::Deadline {
            stops.push((stop, machine.now(), machine.registers(), accesses));
        }
    }
    stops
}

fn random_marks(random: &mut Rng, machine: &Machine, starts: &[u16]) -> Option<Marks> {
    let mut marks = Marks::default();
    let variable = machine.map().work_ram.start + random.u16(..4);
    match random.u8(..7) {
        0 => marks.set(*random.choice(starts).unwrap(), Use::Execute),
        1 => marks.set(variable, Use::Read),
        2 => marks.set(variable, Use::Write),
        3 => marks.set(random.choice([HANDLER, SUBROUTINE]).unwrap(), Use::Execute),
        4 => marks.set(0, Use::Interrupt),
        _ => return None,
    }
    Some(marks)
}

/// Returns whether anything was skipped.
fn check(variant: &'static Variant, model: Model, seed: u64) -> bool {
    let mut random = Rng::with_seed(seed);
    let (mut quick, starts) = looping(variant, model, &mut random);
    let mut slow = quick.clone();
    let case = format!("{} under {model:?}, seed {seed}", variant.name());
    while quick.frame() < FRAMES {
        // Marks come and go, so that they also land in a loop that is being skipped.
        let marks = random_marks(&mut random, &quick, &starts);
        let deadline = quick.now() + random.u64(1..90_000);
        let expected = stops(&mut slow, deadline, 1, marks.as_ref());
        assert!(stops(&mut quick, deadline, 1 << 20, marks.as_ref()) == expected, "{case}");
        assert_eq!(quick.registers(), slow.registers(), "{case}");
        assert!(quick == slow, "{case}");
        let held = if random.bool() { Buttons::NONE.with(Button::Up) } else { Buttons::NONE };
        quick.hold(held);
        slow.hold(held);
    }
    assert!(quick.save() == slow.save(), "{case}");
    assert_eq!(slow.skipped_tstates(), 0);
    quick.skipped_tstates() > 0
}

fn check_many(variant: &'static Variant, seeds: std::ops::Range<u64>) -> usize {
    seeds.filter(|&seed| check(variant, MODELS[seed as usize % 2], seed)).count()
}

#[test]
fn skipping_changes_nothing_on_the_plain_board() {
    let skipping = check_many(Roms::blank().variant(), 0..150);
    assert!((50..140).contains(&skipping), "{skipping} of the loops were skipped");
}

#[test]
fn skipping_changes_nothing_on_any_variant() {
    let seeds = |index: u64| 1000 + 4 * index..1004 + 4 * index;
    let variants = Variant::all().iter().zip(0..);
    let skipping: usize = variants.map(|(variant, index)| check_many(variant, seeds(index))).sum();
    assert!(skipping > Variant::all().len());
}

#[test]
#[ignore = "slow"]
fn skipping_changes_nothing_in_many_more_loops() {
    check_many(Roms::blank().variant(), 2000..3000);
    for variant in Variant::all() {
        check_many(variant, 3000..3040);
    }
}

fn program(code: &[u8], model: Model) -> Machine {
    Machine::new(&pacboard_builtin::artwork().with_program(code), model, Inputs::default())
}

#[test]
fn the_polling_benchmark_works_for_a_third_of_the_time_and_the_rest_is_skipped() {
    for model in MODELS {
        let mut quick = program(include_bytes!("../../../../tests/programs/polling.bin"), model);
        quick.run_until(Time::of_frame(10));
        let (mut slow, before) = (quick.clone(), quick.skipped_tstates());
        assert_eq!(quick.run_until(Time::of_frame(30)), Stop::Deadline);
        stops(&mut slow, Time::of_frame(30), 1, None);
        assert!(quick == slow);
        let percent = 100 * (quick.skipped_tstates() - before) / Time::of_frame(20).0;
        assert!((60..=67).contains(&percent), "{percent}");
    }
}

#[test]
fn a_restored_machine_equals_the_one_that_was_saved() {
    let mut random = Rng::with_seed(1);
    let busy =
        MODELS.map(|model| program(include_bytes!("../../../../tests/programs/busy.bin"), model));
    let bare = Machine::bare_cpu(Box::new([0x3C; _]));
    for power_on in busy.iter().chain([&bare]) {
        let mut machine = power_on.clone();
        for _ in 0..30 {
            machine.run_until(machine.now() + random.u64(1..30_000));
            let restored = power_on.restored(&machine.save()).unwrap();
            assert!(restored == machine);
        }
    }
}

#[test]
fn fingerprints_see_what_they_say_they_see() {
    let mut machine = program(include_bytes!("../../../../tests/programs/busy.bin"), Model::Board);
    machine.run_until(Time::of_frame(3));
    let flip = |machine: &mut Machine, address| machine.poke(address, !machine.peek(address));
    // Whether `==` and the memory's fingerprint still match after a change.
    let after = |change: &dyn Fn(&mut Machine)| {
        let mut other = machine.clone();
        change(&mut other);
        [other == machine, other.memory_fingerprint() == machine.memory_fingerprint()]
    };
    let map = machine.map();
    assert_eq!(after(&|_| {}), [true; 2]);
    assert_eq!(after(&|it| flip(it, map.work_ram.start)), [false; 2]);
    assert_eq!(after(&|it| flip(it, it.sp() - 1)), [false, true]);
    assert_eq!(after(&|it| it.hold(Buttons::NONE.with(Button::Up))), [false, true]);
    let move_r = |it: &mut Machine| {
        it.set_registers(&Registers { r: it.registers().r ^ 1, ..it.registers() })
    };
    assert_eq!(after(&move_r), [false, true]);
    assert_eq!(after(&|it| it.poke(map.sound.end - 1, 3)), [false, true]);
}
