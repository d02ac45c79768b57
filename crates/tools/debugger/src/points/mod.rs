//! Breakpoints, watchpoints, log points and catches.

mod hooks;
mod index;
mod list;
mod reading;
mod rule;

use std::fmt;
use std::ops::RangeInclusive;

use pacboard_ghosts::Ghost;
use pacboard_machine::{Access, Machine, Use};
use pacboard_session::Session;
use pacboard_symbols::Symbols;

pub(crate) use index::mark_mirrors;
pub(crate) use list::Points;
pub use rule::{HitCount, Rule};

use crate::language::Formula;
use crate::stop::{Event, Hit};

/// What a point waits for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trigger {
    /// The instruction at this address comes next.
    Execute(u16),
    /// Memory has been used.
    Access {
        /// Reading, writing or both.
        kinds: Vec<Use>,
        /// The addresses. Their mirrors count too.
        range: RangeInclusive<u16>,
    },
    /// A port has been used.
    Port {
        /// Input, output or both.
        kinds: Vec<Use>,
        /// The ports' low bytes.
        range: RangeInclusive<u16>,
    },
    /// An interrupt has been taken.
    Interrupt,
    /// The beam is this many T-states into a frame.
    Beam(u64),
}

impl Trigger {
    /// If it waits for `access`, the address or port in its range that was reached.
    pub(crate) fn watched_address(&self, access: Access, machine: &Machine) -> Option<u16> {
        match self {
            Self::Access { kinds, range } if kinds.contains(&access.kind) => {
                let first = |address| machine.first_mirror(address, access.kind);
                // A range is nearly always within one mirror, so its offset from the first will do.
                let offset = range.start().wrapping_sub(first(*range.start()));
                let reached = first(access.address);
                [access.address, reached, reached.wrapping_add(offset)]
                    .into_iter()
                    .find(|address| range.contains(address) && first(*address) == reached)
            }
            Self::Port { kinds, range } if kinds.contains(&access.kind) => {
                Some(access.address & 0xFF).filter(|port| range.contains(port))
            }
            _ => None,
        }
    }
}

/// Which calls of the ghosts' chooser a point is for. The default is no restriction at all.
///
/// It is displayed as a command takes it, with a space in front: ` for blinky at junctions`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GhostFilter {
    /// Only these ghosts' calls, unless it is empty.
    pub ghosts: Vec<Ghost>,
    /// Only where there are two or more exits.
    pub at_junctions: bool,
}

impl GhostFilter {
    fn accepts(&self, session: &Session) -> bool {
        let is_wanted_ghost =
            || session.ghost_in_chooser().is_some_and(|it| self.ghosts.contains(&it));
        let is_at_junction =
            || session.tracker().is_some_and(|tracker| tracker.is_at_junction(session.machine()));
        (self.ghosts.is_empty() || is_wanted_ghost()) && (!self.at_junctions || is_at_junction())
    }
}

impl fmt::Display for GhostFilter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let chosen = Ghost::ALL.into_iter().filter(|ghost| self.ghosts.contains(ghost));
        let names = Vec::from_iter(chosen.map(Ghost::name));
        if names.len() == Ghost::ALL.len() {
            f.write_str(" for ghosts")?;
        } else if !names.is_empty() {
            write!(f, " for {}", names.join(", "))?;
        }
        if self.at_junctions {
            f.write_str(" at junctions")?;
        }
        Ok(())
    }
}

/// Something that stops a run, or logs it.
#[derive(Clone, Debug)]
pub struct Point {
    /// The number by which commands name it.
    pub number: usize,
    /// The command that sets it. A symbol is kept by name, and any other place as an address.
    pub text: String,
    /// Whether it is in force.
    pub enabled: bool,
    /// How often it has been reached with its condition true.
    pub hits: u64,
    /// How many more hits are to be passed over.
    hits_to_ignore: u64,
    /// It was kept from an earlier run, and has not been asked for in this one.
    is_restored: bool,
    /// The text as far as its filter and condition.
    subject: String,
    trigger: Trigger,
    /// For a line in a macro, its address in each use of that.
    expansions: Vec<u16>,
    filter: GhostFilter,
    condition: Option<Formula>,
    /// A log point prints these, and does not stop.
    logged: Vec<Formula>,
}

impl Point {
    /// The instruction that it is on, if it is on one.
    pub fn address(&self) -> Option<u16> {
        if let Trigger::Execute(address) = self.trigger { Some(address) } else { None }
    }

    /// What it waits for.
    pub fn trigger(&self) -> &Trigger {
        &self.trigger
    }

    /// Which ghosts it is for, and where.
    pub fn filter(&self) -> &GhostFilter {
        &self.filter
    }

    /// What follows its `if`.
    pub(crate) fn condition(&self) -> Option<&str> {
        self.condition.as_ref().map(|condition| condition.text.as_str())
    }

    /// Whether it prints values and lets the run go on.
    pub fn is_log(&self) -> bool {
        !self.logged.is_empty()
    }

    /// Whether it is a breakpoint or a watchpoint in force, which `continue` is meant to reach.
    pub(crate) fn is_awaited(&self) -> bool {
        let is_catch = matches!(self.trigger, Trigger::Interrupt | Trigger::Beam(_));
        self.enabled && !self.is_log() && !is_catch
    }

    /// Follows any name in its text that has moved. If one has gone, it stays as it is.
    fn follow_names(&mut self, session: &Session) {
        if let Ok(new) = Self::of_command(&self.text, session) {
            (self.trigger, self.expansions) = (new.trigger, new.expansions);
            (self.condition, self.logged) = (new.condition, new.logged);
        }
    }

    fn set_filter(&mut self, filter: GhostFilter) {
        let condition = self.condition().map(|text| format!(" if {text}")).unwrap_or_default();
        self.text = format!("{}{filter}{condition}", self.subject);
        self.filter = filter;
    }

    /// The hit, if its filter and condition hold now that `event` has triggered it. A condition that
    /// cannot be worked out counts as true, so that it is not missed.
    fn hit(&self, event: Event, session: &Session) -> Option<Hit> {
        let machine = session.machine();
        let verdict = match (&self.condition, event) {
            (Some(condition), Event::Access { access, .. }) => {
                let address = self.trigger.watched_address(access, machine);
                let access = Access { address: address.unwrap_or(access.address), ..access };
                condition.expression.evaluate_after(access, machine)
            }
            (Some(condition), _) => condition.expression.evaluate(machine),
            (None, _) => Ok(1),
        };
        let holds = verdict != Ok(0) && self.filter.accepts(session);
        holds.then(|| Hit { number: self.number, event, condition_error: verdict.err() })
    }

    pub(crate) fn describe(&self, symbols: &Symbols) -> String {
        let mut line = format!("{}: {}", self.number, self.text);
        if let Some(address) = self.address() {
            line += &format!(", at {}", symbols.describe(address));
        }
        if self.expansions.len() > 1 {
            line += &format!(", and in {} uses of its macro in all", self.expansions.len());
        }
        match self.hits {
            0 => {}
            1 => line += ", hit 1 time",
            hits => line += &format!(", hit {hits} times"),
        }
        if !self.enabled {
            line += ", disabled";
        }
        line
    }

    fn log_line(&self, session: &Session) -> String {
        let machine = session.machine();
        let place = session.symbols().describe(machine.pc());
        let value = |Formula { text, expression }: &Formula| {
            format!("{text} = {}", expression.show(machine))
        };
        let values = Vec::from_iter(self.logged.iter().map(value));
        format!("frame {} {place}: {}", machine.frame(), values.join(", "))
    }
}

/// A point that cannot be set in this build of the program. It is tried again in the next.
#[derive(Clone, Debug)]
pub struct Dormant {
    /// The number by which commands name it.
    pub number: usize,
    /// The command that sets it.
    pub text: String,
    /// Whether it will be in force.
    pub enabled: bool,
    /// Why it cannot be set.
    pub reason: String,
}

impl Dormant {
    pub(crate) fn describe(&self) -> String {
        format!("`{}` is kept, but not set: {}", self.text, self.reason)
    }
}
