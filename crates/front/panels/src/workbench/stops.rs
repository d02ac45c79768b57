//! What the window does by itself when the program has stopped.

use pacboard_debugger::{Debugger, Event, Hit, StopReason};
use pacboard_machine::{Access, Region, Use};

use super::Workbench;
use crate::layout::Named;
use crate::panel::Panel;
use crate::view::{Findings, Snapshot, is_program_running};

impl Workbench {
    /// Lets a stopped debugger go through a little more of history.
    pub(super) fn survey(&mut self, debugger: &mut Debugger) {
        let was_surveying = self.is_surveying;
        self.is_surveying = !debugger.is_running() && debugger.survey();
        if was_surveying && !self.is_surveying {
            // Its oldest calls were guessed.
            self.findings.trail = None;
            self.has_news = true;
        }
    }

    /// Notices that the machine has stopped somewhere new, or has been changed.
    pub(super) fn notice_stop(&mut self, debugger: &Debugger) {
        if is_program_running(debugger) && self.latest_stop.is_some() {
            return;
        }
        let now = Snapshot::of(debugger.session().machine());
        let pc = now.registers.pc;
        let latest = self.latest_stop.as_ref();
        if latest.is_none_or(|latest| latest.time != now.time || latest.registers.pc != pc) {
            self.place.cursor = None;
            self.place.reveal(pc);
        }
        if latest != Some(&now) {
            self.stop_before = self.latest_stop.replace(now);
            self.findings = Findings::default();
        }
        if std::mem::replace(&mut self.stops_seen, debugger.stop_count()) == debugger.stop_count() {
            return;
        }
        for reason in debugger.stop_reasons() {
            match reason {
                // The stop before was in another run.
                StopReason::Reloaded | StopReason::Loaded => self.stop_before = None,
                StopReason::Hit(Hit { event: Event::Access { access, .. }, .. })
                    if !is_port(access) =>
                {
                    self.panels.memory.reveal(access.address);
                }
                _ => {}
            }
        }
        self.suit_stop(debugger);
    }

    /// Opens the layout that suits the stop, but only if the last stop was of another kind: until
    /// then, the user has chosen what to look at. Their own layout is never put away.
    fn suit_stop(&mut self, debugger: &Debugger) {
        let Some(suited) = suited_layout(debugger) else { return };
        if self.suited.replace(suited) == Some(suited) {
            return;
        }
        match self.layout.name() {
            Some(_) => self.choose_layout(Some(suited)),
            None if suited == Named::Ghosts => {
                self.bring_forward(Panel::Ghosts);
                self.bring_forward(Panel::Screen);
            }
            None => {}
        }
    }

    /// The keyboard is the debugger's from when something stops the program until that runs freely.
    pub(super) fn follow_keyboard(&mut self, debugger: &Debugger) {
        let is_stopping = |reason: &StopReason| {
            matches!(
                reason,
                StopReason::Hit(_) | StopReason::Watchdog { .. } | StopReason::Verdict { .. }
            )
        };
        self.wants_keyboard |= debugger.stop_reasons().iter().any(is_stopping);
        self.wants_keyboard &= !debugger.runs_freely();
    }
}

fn is_port(access: &Access) -> bool {
    matches!(access.kind, Use::Input | Use::Output)
}

/// A step has none, unless it comes to the chooser.
fn suited_layout(debugger: &Debugger) -> Option<Named> {
    let (machine, tracker) = (debugger.session().machine(), debugger.session().tracker());
    let hit = debugger.stop_reasons().iter().find_map(|reason| match reason {
        StopReason::Hit(hit) => Some(hit.event),
        _ => None,
    });
    let is_hardware = |access: &Access| {
        is_port(access) || !matches!(machine.region(access.address), Region::Rom | Region::WorkRam)
    };
    Some(match hit {
        _ if tracker.is_some_and(|tracker| tracker.chooser() == machine.pc()) => Named::Ghosts,
        Some(Event::Breakpoint) if tracker.is_some_and(|it| it.turn_ahead(machine).is_some()) => {
            Named::Ghosts
        }
        Some(Event::Interrupt | Event::Beam) => Named::Hardware,
        Some(Event::Access { access, .. }) if is_hardware(&access) => Named::Hardware,
        Some(_) => Named::Code,
        None => return None,
    })
}
