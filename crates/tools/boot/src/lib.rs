//! Runs a set with no window, and reports whether it comes up.
//!
//! Any program must keep the watchdog quiet, take interrupts and draw. One that has the ghost
//! symbols also goes through a smoke test, and its chooser is held to the rule. The report has no
//! ROM bytes in it, so that the owner of a commercial set can send it to us.

mod chooser;
mod run;
mod smoke_test;

use std::sync::Arc;

use pacboard_builtin::Program as Builtin;
use pacboard_launch::{Error, Loader, Options};
use pacboard_machine::Roms;
use pacboard_roms::{Report, Unfit};
use pacboard_session::{Program, Session};
use pacboard_symbols::Symbols;

use run::Run;
use smoke_test::Figures;

/// Long enough for any self-test to end: 20 seconds.
const LEAST_FRAMES: u64 = 1200;
/// How long a game is played, to see the chooser at work: a minute.
const PLAY_FRAMES: u64 = 3600;
/// The sets that the published figures describe.
const ORIGINALS: [&str; 2] = ["pacman", "puckman"];
/// A program that differs from Tidepool in no more bytes than this is a patched Tidepool.
const PATCH_LIMIT: usize = 64;

/// What a set did.
#[derive(Clone, Debug)]
pub struct Boot {
    /// How long it ran.
    pub frames: u64,
    /// Each thing that was expected of it.
    pub checks: Vec<Check>,
}

/// One expectation, and what became of it.
#[derive(Clone, Debug)]
pub struct Check {
    /// A short name, such as `watchdog`.
    pub name: &'static str,
    /// What should happen.
    pub expectation: &'static str,
    /// Whether it did.
    pub verdict: Verdict,
    /// What was seen, or why the check did not run.
    pub detail: String,
}

/// What became of a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It held.
    Passed,
    /// It did not hold.
    Failed,
    /// It does not apply to this program, or an earlier step failed.
    NotRun,
}

impl Boot {
    /// Whether no check failed.
    pub fn passed(&self) -> bool {
        self.checks.iter().all(|check| check.verdict != Verdict::Failed)
    }
}

impl Check {
    fn new(name: &'static str, expectation: &'static str, seen: Result<String, String>) -> Self {
        match seen {
            Ok(detail) => Self { name, expectation, verdict: Verdict::Passed, detail },
            Err(detail) => Self { name, expectation, verdict: Verdict::Failed, detail },
        }
    }

    fn not_run(name: &'static str, expectation: &'static str, reason: &str) -> Self {
        Self { name, expectation, verdict: Verdict::NotRun, detail: reason.into() }
    }
}

/// Runs what `options` name. If it has been verified, it runs with the very chips of that `report`.
pub fn boot(options: Options, report: Option<&Report>) -> Result<Boot, Error> {
    let loader = Loader::new(&options.chips)?;
    let mut loaded = loader.load(options.roms.as_deref())?;
    if let Some(roms) = report.and_then(|report| report.roms.clone()) {
        loaded.program = Program::Board(roms);
    }
    let Program::Board(roms) = &loaded.program else {
        return Err(Unfit::Cpm.at(&loaded.path.unwrap_or_default()).into());
    };
    let set = report.and_then(|report| report.set.as_deref());
    let is_original = set.is_some_and(|set| ORIGINALS.contains(&set));
    let symbols = ghost_symbols(&loader.symbols(&loaded, false)?, roms, is_original);
    // A user's manifest may give an original's name to another program.
    let has_figures = is_original && symbols.value("self_test_failed").is_some();
    let figures = if has_figures { Figures::Original } else { Figures::General };
    Ok(check(loaded.start(&options, None, symbols, &mut Vec::new())?, figures))
}

/// A damaged program is not given its symbols automatically, and it is the one to be checked.
fn ghost_symbols(given: &Arc<Symbols>, roms: &Roms, is_original: bool) -> Arc<Symbols> {
    let tidepool = Builtin::Maze.roms().program;
    let changes = roms.program.iter().zip(tidepool).filter(|&(&own, other)| own != other).count();
    let mut symbols = Symbols::default();
    if changes <= PATCH_LIMIT && given.value("SCARED_CRAB").is_none() {
        symbols.add_text(Builtin::Maze.symbols(), &|_| None);
    } else if is_original && given.value("pick_exit").is_none() {
        symbols.add_original();
    } else {
        return given.clone();
    }
    Arc::new(symbols)
}

fn check(mut session: Session, figures: Figures) -> Boot {
    let has_ghosts = session.watch_ghosts().is_ok();
    let mut run = Run::new(session);
    let ghost_checks = if has_ghosts {
        let mut checks = smoke_test::go_through(&mut run, figures);
        run.play(PLAY_FRAMES);
        checks.push(run.check_chooser());
        checks
    } else {
        let reason = "this program does not have the ghost symbols";
        vec![Check::not_run("ghosts", "It plays, and its ghosts follow the rule", reason)]
    };
    run.wait(LEAST_FRAMES.saturating_sub(run.frame()), |_| false);
    Boot { frames: run.frame(), checks: [run.signs_of_life(), ghost_checks].concat() }
}

#[cfg(test)]
mod tests {
    use pacboard_session::Setup;

    use super::*;

    fn session(roms: Roms, is_original: bool) -> Session {
        let symbols = ghost_symbols(&Arc::default(), &roms, is_original);
        let program = Program::Board(Box::new(roms));
        Session::new(Setup { program, settings: Default::default() }, symbols).unwrap()
    }

    fn with_verdict(boot: &Boot, verdict: Verdict) -> Vec<&'static str> {
        boot.checks.iter().filter(|it| it.verdict == verdict).map(|it| it.name).collect()
    }

    fn failures(code: &[u8]) -> Vec<&'static str> {
        let roms = pacboard_builtin::artwork().with_program(code);
        with_verdict(&check(session(roms, false), Figures::General), Verdict::Failed)
    }

    #[test]
    fn tidepool_passes_every_check_and_the_test_card_those_that_apply() {
        let boot = check(session(Builtin::Maze.roms(), false), Figures::General);
        assert_eq!(with_verdict(&boot, Verdict::Passed).len(), boot.checks.len(), "{boot:#?}");
        assert!(boot.checks.len() > 8);

        let boot = check(session(Builtin::Testcard.roms(), false), Figures::General);
        assert_eq!(with_verdict(&boot, Verdict::Passed), ["watchdog", "interrupts", "picture"]);
        assert!(boot.passed());
    }

    #[test]
    fn each_sign_of_life_can_fail() {
        // jr $
        assert_eq!(failures(&[0x18, 0xFE]), ["watchdog", "interrupts", "picture"]);
        // ld ($50C0),a; jr $-3
        assert_eq!(failures(&[0x32, 0xC0, 0x50, 0x18, 0xFB]), ["interrupts", "picture"]);
    }

    #[test]
    fn a_chooser_that_breaks_ties_wrongly_fails() {
        let mut roms = Builtin::Maze.roms();
        let symbols = ghost_symbols(&Arc::default(), &roms, false);
        let scored = usize::from(symbols.value("pick_exit_scored").unwrap());
        // `or a` becomes `scf`, so the subtraction after it rejects an equal score.
        let or_a = roms.program[scored..].iter().position(|&byte| byte == 0xB7).unwrap();
        roms.program[scored + or_a] = 0x37;
        let boot = check(session(roms, false), Figures::General);
        assert_eq!(with_verdict(&boot, Verdict::Failed), ["chooser"]);
        assert!(boot.checks.last().unwrap().detail.contains("tie"), "{boot:#?}");
    }

    #[test]
    fn another_program_does_not_meet_the_originals_figures() {
        let boot = check(session(Builtin::Maze.roms(), false), Figures::Original);
        assert_eq!(with_verdict(&boot, Verdict::Failed), ["start-up"]);
        assert!(with_verdict(&boot, Verdict::NotRun).contains(&"coin"));
    }
}
