//! The self-checking programs: they pass where they should, and fail where they should.

use pacboard_machine::{Button, Buttons, Inputs, Machine, Model, Roms, Stop, Variant};

use crate::chips::with_artwork;
use crate::compare::agrees_with_mame;

struct Check {
    program: &'static [u8],
    facts: usize,
    /// The facts that are untrue of MAME.
    mame_fails: &'static [&'static str],
}

const RELIANCE: Check = Check { program: program!("check-reliance"), facts: 12, mame_fails: &[] };
const MIRRORS: Check = Check { program: program!("check-mirrors"), facts: 17, mame_fails: &[] };
const CHECKS: [Check; 6] = [
    RELIANCE,
    MIRRORS,
    Check { program: program!("check-interrupts"), facts: 12, mame_fails: &[] },
    Check { program: program!("check-timing"), facts: 12, mame_fails: &[] },
    Check {
        program: program!("check-vector"),
        facts: 5,
        mame_fails: &["Port $0001", "Port $0080", "Port $FFFF"],
    },
    Check {
        program: program!("check-waits"),
        facts: 14,
        mame_fails: &[
            "LD A,(HL) even",
            "RAM even",
            "Input even",
            "Hole even",
            "POP even",
            "POP odd",
        ],
    },
];

/// One of the playfield's 32 rows, as text.
fn row(ram: &[u8], row: usize) -> String {
    let cells = (0..28).map(|column| ram[0x3A0 - 32 * column + row].max(b' '));
    cells.map(char::from).collect::<String>().trim_end().into()
}

fn has_verdict(machine: &Machine) -> bool {
    ["PASS", "FAIL"].contains(&row(machine.ram(), 31).as_str())
}

fn run_to_verdict(mut machine: Machine) -> Machine {
    while !has_verdict(&machine) {
        assert_eq!(machine.run_frame(), Stop::Deadline);
        assert!(machine.frame() < 300, "no verdict");
    }
    machine
}

/// Asserts that the screen lists all the facts, with just these as wrong, and the verdict to match.
fn assert_report(ram: &[u8], check: &Check, wrong: &[&str]) {
    let lines: Vec<_> = (1..31).map(|n| row(ram, n)).filter(|line| !line.is_empty()).collect();
    let report = format!("{}\n{}", row(ram, 0), lines.join("\n"));
    assert_eq!(lines.len(), check.facts, "{report}");
    let failed = lines.iter().filter(|line| !line.ends_with(" ok"));
    assert_eq!(failed.map(|line| line[..19].trim()).collect::<Vec<_>>(), wrong, "{report}");
    assert_eq!(row(ram, 31), if wrong.is_empty() { "PASS" } else { "FAIL" }, "{report}");
}

fn run(roms: &Roms, model: Model) -> Machine {
    run_to_verdict(Machine::new(roms, model, Inputs::default()))
}

#[test]
fn the_board_passes_every_check() {
    for check in &CHECKS {
        assert_report(run(&with_artwork(check.program), Model::Board).ram(), check, &[]);
    }
}

#[test]
fn the_mame_model_fails_only_where_mame_is_simpler() {
    for check in &CHECKS {
        let machine = run(&with_artwork(check.program), Model::Mame);
        assert_report(machine.ram(), check, check.mame_fails);
    }
}

#[test]
#[ignore = "needs MAME"]
fn every_check_agrees_with_mame() {
    for check in &CHECKS {
        let roms = with_artwork(check.program);
        let mame = agrees_with_mame(&roms, run(&roms, Model::Mame).frame() + 1);
        assert_report(&mame.frames.last().unwrap().ram, check, check.mame_fails);
    }
}

#[test]
fn the_checks_assume_nothing_of_ram_or_the_sprites_at_power_on() {
    let mut rng = fastrand::Rng::with_seed(1);
    for check in &CHECKS {
        let roms = with_artwork(check.program);
        let mut machine = Machine::new(&roms, Model::Board, Inputs::default());
        (0x4000..0x5000).chain(0x5060..0x5070).for_each(|at| machine.poke(at, rng.u8(..)));
        let [mut noisy, mut clean] = [run_to_verdict(machine), run(&roms, Model::Board)];
        assert_report(noisy.ram(), check, &[]);
        noisy.run_frame();
        clean.run_frame();
        assert!(noisy.picture() == clean.picture());
    }
}

#[test]
fn the_reliance_check_fails_with_a_switch_on() {
    let [mut test, mut rack_test, mut cocktail] = [Inputs::default(); 3];
    (rack_test.rack_test, cocktail.cocktail) = (true, true);
    test.held = Buttons::NONE.with(Button::Test);
    for (inputs, port) in [(rack_test, "IN0"), (test, "IN1"), (cocktail, "IN1")] {
        let machine = Machine::new(&with_artwork(RELIANCE.program), Model::Board, inputs);
        assert_report(run_to_verdict(machine).ram(), &RELIANCE, &[&format!("{port} idles high")]);
    }
}

#[test]
fn the_mirror_check_fails_on_a_board_that_decodes_a15() {
    let roms = with_artwork(MIRRORS.program).moved_to(Variant::named("high-rom").unwrap());
    assert_report(run(&roms, Model::Board).ram(), &MIRRORS, &["ROM at $8000"]);
}

#[test]
fn the_console_gets_the_report_and_then_the_verdict() {
    for (check, model) in CHECKS.iter().flat_map(|c| [(c, Model::Board), (c, Model::Mame)]) {
        let mut machine = Machine::new(&with_artwork(check.program), model, Inputs::default());
        let mut console = String::new();
        let verdict = loop {
            // check.inc writes to both addresses with LD (nn),A.
            let (pc, a) = (machine.pc(), char::from((machine.registers().af >> 8) as u8));
            match (machine.peek(pc), machine.peek_word(pc.wrapping_add(1))) {
                (0x32, 0x50A0) => console.push(a),
                (0x32, 0x50A1) => break a,
                _ => assert!(machine.frame() < 300, "no verdict"),
            }
            machine.step();
        };
        let screen = (0..32).map(|n| row(machine.ram(), n)).filter(|line| !line.is_empty());
        assert_eq!(console, screen.map(|line| line + "\n").collect::<String>());
        let passes = model == Model::Board || check.mame_fails.is_empty();
        assert_eq!(verdict, if passes { 'P' } else { 'F' });
    }
}
