//! What the window does by itself when the program has stopped.

use pacboard_debugger::{Debugger, Event, GhostFilter, Hit, StopReason};

use super::Workbench;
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
        if self.stops_seen != debugger.stop_count() {
            self.stops_seen = debugger.stop_count();
            for reason in debugger.stop_reasons() {
                if let StopReason::Hit(hit) = reason {
                    self.show_hit(hit, debugger);
                }
            }
        }
    }

    fn show_hit(&mut self, hit: &Hit, debugger: &Debugger) {
        if let Event::Access { access, .. } = hit.event {
            self.panels.memory.reveal(access.address);
        }
        let point = debugger.points().iter().find(|point| point.number == hit.number);
        let is_for_a_turn = point.is_some_and(|point| *point.filter() != GhostFilter::default());
        // Only once: after that, the user has chosen which panels to look at.
        if is_for_a_turn && !self.has_shown_turn {
            self.has_shown_turn = true;
            self.bring_forward(Panel::Ghosts);
            self.bring_forward(Panel::Screen);
        }
    }
}
