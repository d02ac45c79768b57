//! macOS. minifb's keys already go by position here.

use minifb::Window;
use objc2_core_graphics::{CGDisplayPixelsHigh, CGDisplayPixelsWide, CGMainDisplayID};

use super::{Placement, Platform};

pub(super) fn prepare_process() {}

pub(crate) fn with_screen_size<T>(open: impl FnOnce(Option<(usize, usize)>) -> T) -> T {
    open(Some(main_display()))
}

fn main_display() -> (usize, usize) {
    let display = CGMainDisplayID();
    (CGDisplayPixelsWide(display), CGDisplayPixelsHigh(display))
}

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
        let (width, height) = main_display();
        Some(Placement { left: 0, top: 0, width, height })
    }
}
