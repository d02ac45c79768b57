//! `stack`, `finish`, `next` and `over` on code that treats the stack as compilers do.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use pacboard_debugger::{Profile, Routine};
use pacboard_machine::{Machine, Model, Roms, Use};
use pacboard_session::{CallStack, Program, Session};
use pacboard_symbols::Symbols;

use crate::rig::{Rig, listed, maze, session};

#[test]
fn finish_and_next_survive_a_return_through_a_register() {
    let program = "
        0000 31C04F  start:  ld sp,$4FC0
        0003 32C050  loop:   ld ($50C0),a
        0006 F5              push af
        0007 CD0C00  site:   call callee
        000A 18F7    after:  jr loop
        000C 00      callee: nop
        000D E1              pop hl
        000E F1              pop af
        000F E9              jp (hl)";
    let mut rig = Rig::new(listed(program, Model::Board), 2);
    rig.run("until site; next; assert pc == after && frame == 0");
    for steps in 1..=4 {
        rig.run(&format!("until site; step {steps}"));
        rig.says("stack", "called from $0007 (site)");
        rig.run("finish; assert pc == after && frame == 0");
    }
}

#[test]
fn old_calls_are_found_at_an_odd_stack_offset() {
    let program = "
        0000 31C04F  start:  ld sp,$4FC0
        0003 CD0600          call outer
        0006 CD0900  outer:  call middle
        0009 CD0C00  middle: call inner
        000C 010000  inner:  ld bc,0
        000F 32C050  spin:   ld ($50C0),a
        0012 0B              dec bc
        0013 78              ld a,b
        0014 B1              or c
        0015 20F8            jr nz,spin
        0017 3B      even:   dec sp
        0018 33      odd:    inc sp
        0019 18F1            jr inner";
    let mut rig = Rig::new(listed(program, Model::Board), 100);
    for place in ["even", "odd"] {
        rig.run(&format!("until {place}; assert frame > 30"));
        assert_eq!(rig.run("stack").matches("called from").count(), 3, "{place}");
    }
    // With no history, they are guessed from the stack.
    let mut rig = Rig::new(rig.debugger.session().fork(), 100);
    assert_eq!(rig.run("stack").matches("called from").count(), 3);
}

#[test]
fn over_stays_out_of_calls_and_statement_goes_in() {
    let mut rig = Rig::new(maze(Model::Board), 2000);
    rig.run("until pick_exit");
    let call = rig.debugger.trail().calls[0];
    rig.run("back; statement; assert pc == pick_exit; back; over");
    assert_eq!(rig.machine().pc(), call.returns_to);
    Rig::clockwork().refuses("over", "no source lines");
}

#[test]
fn a_watchpoint_and_who_give_the_line_that_wrote() {
    let mut rig = Rig::new(maze(Model::Board), 2000);
    let said = rig.run("frame 20; watch lives if [lives] == 3; continue");
    let session = rig.debugger.session();
    let (file, line) = session.symbols().sources().around(session.accessor()).unwrap();
    assert!(file.lines[line - 1].contains("ld (lives),a"));
    let (place, next) = (format!("{}:{line}", file.name), format!(":{}", line + 1));
    assert!(said.contains(&place) && !said.contains(&next), "{said}");
    rig.says("who lives", &place);
}

/// `tests/programs/calls.c`, built by SDCC with these options.
fn compiled(options: &str) -> Session {
    let folder = tempfile::tempdir().unwrap();
    let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs");
    for name in ["start.s", "calls.c"] {
        fs::copy(programs.join(name), folder.path().join(name)).unwrap();
    }
    for line in [
        "sdasz80 -o start.rel start.s",
        &format!("sdcc -mz80 {options} -c calls.c"),
        &format!(
            "sdcc -mz80 {options} --no-std-crt0 --code-loc 0x40 --data-loc 0x4C00 -o calls.ihx start.rel calls.rel"
        ),
        "makebin -s 16384 calls.ihx calls.bin",
    ] {
        let words = Vec::from_iter(line.split_whitespace());
        let status = Command::new(words[0]).args(&words[1..]).current_dir(&folder).status();
        assert!(status.expect("SDCC is installed").success(), "{line}");
    }
    let mut roms = Roms::blank();
    roms.program.copy_from_slice(&fs::read(folder.path().join("calls.bin")).unwrap());
    let mut symbols = Symbols::default();
    for path in
        pacboard_symbols::Finder::default().symbol_files_beside(&folder.path().join("calls.ihx"))
    {
        let _ = symbols.add_file(&path, &Default::default());
    }
    session(Program::Board(Box::new(roms)), Model::Mame, symbols)
}

/// A machine that keeps a second stack, of return addresses only.
#[derive(Clone)]
struct Shadow {
    machine: Machine,
    returns: Vec<u16>,
}

impl Shadow {
    fn step(&mut self) {
        let machine = &mut self.machine;
        let text = machine.instruction(machine.pc()).text(|_| None);
        let (sp, is_interrupt) = (machine.sp(), machine.takes_interrupt());
        machine.step();
        let has_returned = text.starts_with("ret") && machine.sp() > sp || text.starts_with("jp (");
        if is_interrupt || text.starts_with("call") && machine.sp() < sp {
            self.returns.push(machine.peek_word(machine.sp()));
        } else if has_returned {
            self.returns.pop_if(|address| *address == machine.pc());
        }
    }
}

#[test]
#[ignore = "needs SDCC"]
fn on_compiled_code_the_stack_matches_a_shadow_stack_and_finish_reaches_the_caller() {
    let mut rng = fastrand::Rng::with_seed(1);
    for options in ["--debug", "--opt-code-size", "--opt-code-speed --fomit-frame-pointer"] {
        let session = compiled(options);
        let mut shadow = Shadow { machine: session.machine().clone(), returns: Vec::new() };
        let mut rig = Rig::new(session, 1000);
        let (mut deepest, mut interrupts) = (0, 0);
        for _ in 0..250 {
            for _ in 0..rng.u32(10..600) {
                shadow.step();
            }
            let (now, pc) = (shadow.machine.now().0, shadow.machine.pc());
            rig.run(&format!("goto {now}"));
            while rig.debugger.survey() {}
            let calls = rig.debugger.trail().calls;
            let returns = Vec::from_iter(calls.iter().rev().map(|call| call.returns_to));
            assert_eq!(returns, shadow.returns, "{options}: at ${pc:04X}, T-state {now}");
            deepest = deepest.max(calls.len());
            interrupts += calls.iter().filter(|call| call.is_interrupt).count();

            // Nothing ever returns from `main`.
            if calls.len() > 1 {
                while shadow.returns.len() >= calls.len() {
                    shadow.step();
                }
                rig.run("finish");
                assert_eq!(rig.now(), shadow.machine.now().0, "{options}: from ${pc:04X} at {now}");
            }
        }
        assert!(deepest >= 6 && interrupts > 0, "{options}: {deepest}, {interrupts}");
    }
}

#[test]
#[ignore = "needs SDCC"]
fn over_goes_through_a_c_function_line_by_line() {
    let mut rig = Rig::new(compiled("--debug"), 1000);
    rig.run("until main");
    // This is long enough for some interrupts to come.
    let mut lines = Vec::new();
    while rig.machine().frame() < 5 {
        rig.run("over");
        let (symbols, pc) = (rig.debugger.session().symbols(), rig.machine().pc());
        assert_eq!(symbols.function(pc).unwrap().name.trim_start_matches('_'), "main");
        let (file, line) = symbols.sources().around(pc).unwrap();
        lines.push(file.lines[line - 1].trim().to_owned());
    }
    let body = ["choose(n);", "sink = 0;"];
    assert!(lines.windows(body.len()).any(|some| some == body), "{:?}", &lines[..12]);
    rig.run("set [sink] = 42; display sink");
    rig.says("show sink", "sink = 42");
    assert!(rig.debugger.displays().any(|(_, value)| value.contains("holds 42")));
}

/// The profiler skims the past. This goes through it a step at a time, and adds the time up.
#[test]
fn the_profile_agrees_with_a_count_of_every_step() {
    for (session, frames) in [(maze(Model::Board), 120), (crate::rig::chaos(2, Model::Board), 3)] {
        let mut walker = session.fork();
        let mut rig = Rig::new(session, 1000);
        rig.run(&format!("catch watchdog off; frame {frames}"));

        let mut stack = CallStack::default();
        let mut ran = BTreeSet::new();
        let (mut own, mut total) = (BTreeMap::new(), BTreeMap::new());
        walker.walk(rig.machine().now(), |step, machine| {
            let before = stack.clone();
            stack.follow(step, machine);
            if step.is_idle {
                return;
            }
            if step.is_instruction() {
                ran.extend([step.pc, machine.first_mirror(step.pc, Use::Execute)]);
            }
            let calls = if step.is_interrupt { stack.calls() } else { before.calls() };
            let tstates = machine.now().0 - step.time.0;
            *own.entry(calls.last().map(|call| call.to)).or_insert(0) += tstates;
            let interrupt = calls.iter().rposition(|call| call.is_interrupt);
            let open = calls[interrupt.unwrap_or(0)..].iter().map(|call| Some(call.to));
            for address in BTreeSet::from_iter(open.chain(interrupt.is_none().then_some(None))) {
                *total.entry(address).or_insert(0) += tstates;
            }
        });

        let profile = Profile::of(rig.debugger.session(), frames, &());
        let column = |value: fn(&Routine) -> u64| {
            let used = profile.routines.iter().filter(|routine| value(routine) > 0);
            BTreeMap::from_iter(used.map(|routine| (routine.address, value(routine))))
        };
        assert_eq!(column(|routine| routine.own), own);
        assert_eq!(column(|routine| routine.total), total);
        assert_eq!(BTreeSet::from_iter((0..=u16::MAX).filter(|&at| profile.executed(at))), ran);
        rig.says("coverage", &format!("{} instructions have run", ran.len()));
    }
}
