//! A patch belongs to the program, and to one chip of it.

use std::collections::BTreeMap;

use pacboard_machine::{Machine, Model, RomRegion, Roms, Time, Variant};
use pacboard_session::{Program, Replay, Session};
use pacboard_symbols::Symbols;

use crate::rig::{CLOCKWORK, Rig, listed, session};

/// Starts the same program again, as the page's "Start a game" does.
pub fn restart(rig: &mut Rig) {
    let session = rig.debugger.session();
    rig.debugger.rebuilt(session.setup().clone(), session.symbols().clone()).unwrap();
}

/// Checks that both a replay and a state of the run give this very machine, ROM and all.
#[track_caller]
pub fn assert_exact(rig: &Rig) {
    let ours = rig.debugger.session();
    let fresh = || Session::new(ours.setup().clone(), ours.symbols().clone()).unwrap();
    let mut replayed = fresh();
    replayed.play(Replay::parse("", &ours.replay().to_string()).unwrap().journal());
    replayed.run_until(ours.now(), &mut ());
    assert!(replayed.machine() == ours.machine(), "the replay differs");
    let mut loaded = fresh();
    loaded.restore_state("", &ours.state()).unwrap();
    assert!(loaded.machine() == ours.machine(), "the state differs");
}

#[test]
fn a_patch_is_put_in_again_whenever_the_run_goes_another_way() {
    let mut rig = Rig::clockwork();
    rig.run("frame 2");
    let state = rig.debugger.session().state();
    rig.run("frame 3; asm count dec (hl); frame 2; goto 50688");
    rig.says("assert [count] == $34; patches", "35, was 34 (made later)");
    rig.run("hold left; assert [count] == $35; frame 3; assert [4c00] == 253");
    assert_exact(&rig);

    rig.run("goto 0; set [4d00] = 1; assert [count] == $35");
    rig.debugger.session_mut().restore_state("", &state).unwrap();
    rig.run("assert [count] == $35; assert [4c00] == 1; frame 2; assert [4c00] == 255");
    assert_exact(&rig);

    restart(&mut rig);
    rig.run("assert [count] == $35; frame 3; unpatch; frame 2; goto 50688");
    rig.run("assert [count] == $35; hold up; assert [count] == $34");
    assert_exact(&rig);
}

#[test]
fn patches_are_switched_off_and_on() {
    let mut rig = Rig::clockwork();
    rig.says("asm count dec (hl); frame 2; patches off", "35, was 34 (off)");
    rig.run("assert [count] == $34; set [21] = 1");
    restart(&mut rig);
    rig.run("assert [count] == $34; assert [21] == 1; patches ON; assert [count] == $35");
    rig.says("patches off; unpatch; patches on", "no patches");
    rig.refuses("patches sideways", "patches [on|off]");
}

#[test]
fn a_state_brings_its_own_patches_for_its_own_run() {
    let mut maker = Rig::clockwork();
    let plain = maker.debugger.session().state();
    maker.run("asm count dec (hl); frame 2");
    let mut rig = Rig::clockwork();
    rig.debugger.session_mut().restore_state("", &maker.debugger.session().state()).unwrap();
    assert!(rig.machine() == maker.machine());
    assert_eq!(rig.debugger.parting_note(), None);
    rig.debugger.session_mut().restore_state("", &plain).unwrap();
    rig.says("assert [count] == $34; patches", "no patches");
}

#[test]
fn another_build_gets_no_patch_and_the_first_keeps_its_own() {
    let mut rig = Rig::clockwork();
    rig.run("asm count dec (hl)");
    let other = listed(&CLOCKWORK.replace("3E76", "3E77"), Model::Mame);
    rig.debugger.rebuilt(other.setup().clone(), other.symbols().clone()).unwrap();
    rig.says("assert [count] == $34", "without the last one's 1 patch");
    let first = listed(CLOCKWORK, Model::Mame);
    rig.debugger.rebuilt(first.setup().clone(), first.symbols().clone()).unwrap();
    rig.run("assert [count] == $35");
}

#[test]
fn an_inputs_file_loses_no_edit_to_a_patch_of_the_same_moment() {
    let mut rig = Rig::clockwork();
    rig.run("asm count dec (hl)");
    restart(&mut rig);
    rig.debugger.session_mut().play(Replay::parse("", "#! at 0 poke 4D00 07").unwrap().journal());
    rig.run("assert [4d00] == 7; assert [count] == $35");
}

#[test]
fn the_rom_is_what_was_asked_for_after_any_wandering() {
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut rig = Rig::new(listed(CLOCKWORK, Model::Board), 1000);
        let state = rig.debugger.session().state();
        // These bytes hold zeros, and never run.
        let mut model = BTreeMap::<u16, (u8, bool)>::new();
        for _ in 0..30 {
            let (address, data) = (0x100 + 2 * random.u16(..4), random.u8(1..));
            rig.run(&format!("frame 2; goto {}", random.u64(..=rig.now())));
            match random.u8(..6) {
                0 | 1 if model.get(&address).is_some_and(|&(old, is_on)| !is_on && old != data) => {
                    rig.refuses(&format!("set [4d00] = 1; set [${address:X}] = {data}"), "off");
                }
                0 | 1 => {
                    rig.run(&format!("set [${address:X}] = {data}"));
                    model.insert(address, (data, true));
                }
                2 if model.remove(&address).is_some() => {
                    rig.run(&format!("set [4d00] = 1; unpatch ${address:X}"));
                }
                3 => {
                    let is_on = random.bool();
                    rig.run(&format!(
                        "set [4d00] = 1; patches {}",
                        if is_on { "on" } else { "off" }
                    ));
                    model.values_mut().for_each(|patch| patch.1 = is_on);
                }
                4 => rig.debugger.session_mut().restore_state("", &state).unwrap(),
                _ => rig.debugger.session_mut().forget_future(),
            }
            for address in 0x100..0x108 {
                let wanted = model.get(&address).filter(|patch| patch.1).map_or(0, |patch| patch.0);
                assert_eq!(rig.machine().peek(address), wanted, "seed {seed}");
            }
        }
        assert_exact(&rig);
    }
}

fn auxiliary_roms() -> Roms {
    let mut roms = Roms::blank_for(Variant::named("aux").unwrap());
    // LD A,($0038), which turns the latch off; LD A,($3FF8), which turns it on.
    roms.program[..6].copy_from_slice(&[0x3A, 0x38, 0x00, 0x3A, 0xF8, 0x3F]);
    roms.program[0x3100] = 0x11;
    roms
}

fn auxiliary_rig() -> Rig {
    let program = Program::Board(Box::new(auxiliary_roms()));
    Rig::new(session(program, Model::Board, Symbols::default()), 10)
}

#[test]
fn on_the_auxiliary_board_a_patch_and_its_undoing_reach_one_chip() {
    let mut rig = auxiliary_rig();
    rig.says("set [3100] = $42; patches", "$3100: 42, was 00 (auxiliary board)");
    rig.run("step; assert [3100] == $11; set [3100] = $43; step; assert [3100] == $42");
    assert!(rig.debugger.session().replay().to_string().contains("0 patch-auxiliary 3100 42\n"));
    assert_exact(&rig);
    rig.says("unpatch 3100; assert [3100] == 0; patches", "$3100: 43, was 11");
    rig.run("set pc = 0; step; assert [3100] == $43; unpatch; assert [3100] == $11");
    assert_exact(&rig);
}

/// What the CPU can read, with the latch on and then off.
fn both_maps(mut machine: Machine) -> Vec<u8> {
    let map = |machine: &Machine| Vec::from_iter((0..=0xFFFF).map(|at| machine.peek(at)));
    let on = map(&machine);
    machine.run_until(Time(1));
    [on, map(&machine)].concat()
}

#[test]
fn a_patch_shows_wherever_a_change_to_that_chip_would() {
    let roms = auxiliary_roms();
    let power_on = |roms: &Roms| Machine::new(roms, Model::Board, Default::default());
    let unpatched = both_maps(power_on(&roms));
    // In 6E, under a piece of U5, and in 6J; in U5, in one of its pieces, in U6 and in U7.
    for offset in [0x0100, 0x0412, 0x3200, 0x8700, 0x800A, 0x9123, 0xB123] {
        let mut changed = roms.clone();
        changed.socket_mut(RomRegion::Program, offset).unwrap()[0] = 0xFF;
        let expected = both_maps(power_on(&changed));
        let places = (0..expected.len()).filter(|&at| expected[at] != unpatched[at]);
        assert_ne!(places.clone().count(), 0);
        for at in places {
            let mut machine = power_on(&roms);
            let place = machine.rom_bytes(at as u16).unwrap()[usize::from(at <= 0xFFFF)];
            machine.patch(place, 0xFF);
            assert!(both_maps(machine) == expected, "{offset:X}, through {at:X}");
        }
    }
}

#[test]
fn a_replay_of_0_2_0_still_reaches_both_chips_and_unpatch_mends_both() {
    let mut rig = auxiliary_rig();
    rig.debugger.session_mut().play(Replay::parse("", "#! at 0 poke 3100 42").unwrap().journal());
    rig.run("assert [3100] == $42; step; assert [3100] == $42");
    rig.run("unpatch; assert [3100] == $11; step; assert [3100] == 0");
}
