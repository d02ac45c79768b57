//! What an editor does with a mouse, where others would type a command.

use pacboard_machine::Region;
use pacboard_session::Call;

use super::Debugger;
use super::control::clean;
use crate::c_values::Scope;
use crate::inspection::{inspect, names_in, number};
use crate::jobs::{LastHit, LineBack, Search, StepsBack};
use crate::{Error, Inspection, Rule, commands};

/// How far to go back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Back {
    /// One instruction.
    Step,
    /// To the start of the last line of source, over calls and interrupts.
    Line,
    /// To the latest hit of a point.
    Hit,
}

impl Debugger {
    /// For a host that shows by itself where a run has stopped, so that the output need not say it.
    pub fn stop_quietly(&mut self) {
        self.stops_quietly = true;
    }

    /// A line that says why the latest run stopped, and where.
    pub fn describe_stop(&self) -> String {
        self.last_stop.heading(&self.session)
    }

    /// How many times the program has been started again.
    pub fn restart_count(&self) -> u64 {
        self.restart_count
    }

    /// Runs on, and stops even for a point on the very next instruction.
    pub fn set_out(&mut self) {
        self.runner.start_afresh();
        self.resume();
    }

    /// Ends the debugging, as `quit` does.
    pub fn quit(&mut self) {
        self.is_finished = true;
    }

    /// Leaves a job that goes back, for [`run`](Self::run).
    pub fn go_back(&mut self, how_far: Back) {
        self.runner.pursuit = None;
        match how_far {
            Back::Step => self.open_job(Search::new(StepsBack { left: 1 }, &self.session)),
            Back::Line => self.open_job(Search::new(LineBack::default(), &self.session)),
            Back::Hit => self.open_job(Search::new(LastHit, &self.session)),
        }
    }

    /// Adds the point that a `break` or `watch` command would, and returns its number. If it cannot
    /// be set in this build, it is dormant.
    pub fn add_point(&mut self, command: &str, mut rule: Rule) -> Result<usize, Error> {
        let program = self.session.symbols().c_program();
        // Any other is checked at once, and is quicker.
        let plain =
            rule.condition.take_if(|it| !names_in(it).any(|name| program.has_variable(name)));
        let ending = plain.map(|condition| format!(" if {condition}")).unwrap_or_default();
        self.points.add_with_rule(&clean(&format!("{command}{ending}"))?, rule, &self.session)
    }

    /// Removes the point with this number.
    pub fn remove_point(&mut self, number: usize) {
        self.points.retain(|other| other != number);
    }

    /// The value of a C expression, or of one of the debugger's with C variables in it.
    pub fn inspect(&self, text: &str) -> Result<Inspection, Error> {
        inspect(clean(text)?.trim(), &self.session, &|| self.trail())
    }

    /// The names of the C variables of the function that is running.
    pub fn locals(&self) -> Vec<String> {
        Scope::new(&self.session, &|| self.trail()).names(true)
    }

    /// A name and an expression for each other variable. Without a type, a name in RAM is a byte.
    pub fn globals(&self) -> Vec<(String, String)> {
        let typed = Scope::new(&self.session, &|| self.trail()).names(false);
        let mut globals = Vec::from_iter(typed.into_iter().map(|name| (name.clone(), name)));
        let (symbols, machine) = (self.session.symbols(), self.session.machine());
        let program = symbols.c_program();
        for symbol in symbols.all() {
            let first_word = symbol.name.split('.').next().unwrap_or_default();
            let is_typed = symbol
                .name
                .split('.')
                .chain([first_word.trim_start_matches('_')])
                .any(|it| program.has_variable(it));
            if machine.region(symbol.value) == Region::WorkRam
                && !is_typed
                && symbols.is_label(&symbol.name)
            {
                globals.push((symbol.name.clone(), format!("[\"{}\"]", symbol.name)));
            }
        }
        globals
    }

    /// Gives a C variable, a register, `[ADDR]` or `word[ADDR]` the value of an expression.
    pub fn assign(&mut self, target: &str, value: &str) -> Result<(), Error> {
        let (target, value) = (clean(target)?, clean(value)?);
        let trail = || self.trail();
        let (scope, decimal) = (Scope::new(&self.session, &trail), value.trim().parse().ok());
        let whole = number(&value, &self.session, &trail);
        if scope.inspect(&target).is_err() {
            return commands::carry_out(self, &format!("set {target} = {}", whole?));
        }
        let whole = if decimal.is_some() { whole.ok() } else { Some(whole?) };
        let (address, bytes) = scope.bytes_to_assign(&target, whole, decimal)?;
        self.write_bytes(address, &bytes)
    }

    /// Another debugger, at the moment at which `call` was made, if history reaches that.
    pub fn at_call(&self, call: &Call) -> Option<Self> {
        let time = call.time.filter(|&time| time >= self.session.earliest())?;
        let mut past = self.session.clone();
        past.go_back_to(time);
        Some(Self::new(past, None))
    }
}
