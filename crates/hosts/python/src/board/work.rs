//! A board's own patches and routines, in a form that Python can pickle.

use pacboard_debugger::{Debugger, Placed};
use pacboard_machine::{RomByte, RomSpace};

/// A pickle has each as its index here.
const SPACES: [RomSpace; 4] =
    [RomSpace::Program, RomSpace::Auxiliary, RomSpace::Tiles, RomSpace::Sprites];

/// A space, an address, what is written there, and whether that is switched on.
type Byte = (usize, u16, u8, bool);
/// An address, a size, the filler and the text.
type Routine = (u16, usize, u8, String);
pub(crate) type Work = (Vec<Byte>, Vec<Routine>);

pub(super) fn of(debugger: &Debugger) -> Work {
    let bytes = debugger.session().own_writes().filter_map(|(place, data, is_on)| {
        Some((SPACES.iter().position(|&it| it == place.space)?, place.address, data, is_on))
    });
    let routines = debugger.placed_routines().into_iter();
    (bytes.collect(), routines.map(|(at, it)| (at, it.size, it.filler, it.text)).collect())
}

pub(super) fn restore(debugger: &mut Debugger, (bytes, routines): Work) {
    for (space, address, data, is_on) in bytes {
        if let Some(&space) = SPACES.get(space) {
            debugger.session_mut().recall_patch(RomByte { space, address }, data, is_on);
        }
    }
    for (address, size, filler, text) in routines {
        debugger.recall_routine(address, Placed { size, filler, text, is_tweaked: false });
    }
}
