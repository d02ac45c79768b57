//! Sprites 0 and 7, which MAME draws and the board does not.

use pacboard_machine::{Machine, Model};

use super::{Advance, Watcher};
use crate::Notice;

pub(super) const HIDDEN_SPRITES: [u8; 2] = [0, 7];
/// The x positions at which some of a sprite is on the screen.
const ON_SCREEN: std::ops::RangeInclusive<u8> = 16..=254;
const SPRITE_SIDE: usize = 16;

/// Says once that a program expects to see one of them.
#[derive(Clone, Default)]
pub(crate) struct HiddenSprites {
    is_reported: bool,
}

impl Watcher for HiddenSprites {
    fn has_marks(&self) -> bool {
        false
    }

    fn observe(&mut self, advance: &Advance, notices: &mut Vec<Notice>) {
        let machine = advance.machine;
        if self.is_reported || !advance.is_new_frame || machine.model() == Model::Mame {
            return;
        }
        if let Some(sprite) = HIDDEN_SPRITES.into_iter().find(|&sprite| would_show(machine, sprite))
        {
            self.is_reported = true;
            notices.push(Notice::HiddenSprite(sprite));
        }
    }
}

/// Whether `sprite` is on the screen with a pixel that is not clear, and a real board leaves it out.
pub(super) fn would_show(machine: &Machine, sprite: u8) -> bool {
    let x = machine.video().sprite_positions()[2 * usize::from(sprite)];
    let [code, colour] =
        machine.peek_word(machine.map().sprites.start + 2 * u16::from(sprite)).to_le_bytes();
    let has_ink =
        |y| (0..SPRITE_SIDE).any(|x| machine.video().sprite_pixel(code, colour, x, y).is_some());
    !machine.video().has_eight_sprites() && ON_SCREEN.contains(&x) && (0..SPRITE_SIDE).any(has_ink)
}

pub(crate) fn describe_hidden_sprite(sprite: u8) -> String {
    format!(
        "shows sprite {sprite}, which the board never draws. Use sprites 1-6, or choose the model `mame` to see it as MAME does"
    )
}
