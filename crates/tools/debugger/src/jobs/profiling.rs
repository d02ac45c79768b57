//! `profile` and `coverage`, which both replay some frames and then report on them.

use pacboard_machine::{Region, Use};
use pacboard_session::Session;
use pacboard_symbols::SourceFile;

use super::{Job, Progress, Status};
use crate::profile::Profiler;
use crate::{Debugger, Error, Profile};

const FRAMES_IN_A_SLICE: usize = 80;
const ROUTINES_SHOWN: usize = 30;

pub(crate) enum Report {
    Routines,
    Coverage,
}

pub(crate) struct Profiling {
    pub(crate) profiler: Profiler,
    pub(crate) report: Report,
}

impl Job for Profiling {
    fn progress(&self, _: &Debugger) -> Progress {
        let Profiler { start, end, .. } = self.profiler;
        Progress::between("Replaying history", start, end, self.profiler.reached())
    }

    fn work(&mut self, debugger: &mut Debugger) -> Result<Status, Error> {
        for _ in 0..FRAMES_IN_A_SLICE {
            if self.profiler.is_done() {
                let (profile, session) = (self.profiler.profile(), &debugger.session);
                debugger.output.say_all(match self.report {
                    Report::Routines => routines(&profile, session),
                    Report::Coverage => coverage(&profile, session),
                });
                return Ok(Status::Done);
            }
            self.profiler.replay_frame();
        }
        Ok(Status::Unfinished)
    }
}

fn routines(profile: &Profile, session: &Session) -> Vec<String> {
    let mut lines = vec![profile.summary()];
    let heading_and_routines = 1 + ROUTINES_SHOWN;
    lines.extend(profile.table(session).into_iter().take(heading_and_routines));
    lines
}

fn coverage(profile: &Profile, session: &Session) -> Vec<String> {
    let symbols = session.symbols();
    let count = (0..=u16::MAX).filter(|&address| profile.executed(address)).count();
    let since = session.earliest().frame();
    let mut lines = vec![format!("{count} instructions have run since frame {since}.")];
    lines.extend(symbols.sources().files().iter().map(|file| file_coverage(profile, file)));
    if symbols.sources().files().is_empty() {
        let machine = session.machine();
        let is_rom = |&at: &u16| {
            machine.region(at) == Region::Rom && machine.first_mirror(at, Use::Execute) == at
        };
        let missed = (0..=u16::MAX)
            .filter(is_rom)
            .filter(|&at| !profile.executed(at) && symbols.at(at).is_some());
        lines.extend(missed.map(|address| format!("not run: {}", symbols.describe(address))));
    }
    lines
}

/// `main.c: 10 of 14 lines; not 3, 7-9`.
fn file_coverage(profile: &Profile, file: &SourceFile) -> String {
    let missed = file.addresses.iter().filter(|&(_, &address)| !profile.executed(address));
    let missed = Vec::from_iter(missed.map(|(&line, _)| line));
    let has_no_code_between =
        |line: &usize, next: &usize| file.addresses.range(line + 1..*next).next().is_none();
    let runs = missed.chunk_by(has_no_code_between).filter_map(|run| match run {
        [] => None,
        [line] => Some(line.to_string()),
        [first, .., last] => Some(format!("{first}-{last}")),
    });
    let all = file.addresses.len();
    let mut line = format!("{}: {} of {all} lines", file.name, all - missed.len());
    if !missed.is_empty() {
        line += &format!("; not {}", Vec::from_iter(runs).join(", "));
    }
    line
}
