//! macOS. minifb's keys already go by position here.

use minifb::Window;
use objc2_core_graphics::{CGDisplayPixelsHigh, CGDisplayPixelsWide, CGMainDisplayID};

use super::{Placement, Platform};

pub(super) fn prepare_process() {}

pub(crate) fn attach(_: &mut Window) -> Box<dyn Platform> {
    Box::new(MacOs)
}

struct MacOs;

impl Platform for MacOs {
    /// minifb's answer is the wrong way round, and then sticks.
    fn has_focus(&self, _: &mut Window) -> bool {
        true
    }

    fn monitor(&self, _: &Window) -> Option<Placement> {
        let display = CGMainDisplayID();
        let width = CGDisplayPixelsWide(display);
        let height = CGDisplayPixelsHigh(display);
        Some(Placement { left: 0, top: 0, width, height })
    }
}
