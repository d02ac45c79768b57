//! From the position of a pad's stick to the directions that it presses.

use crate::keys::PadButton;

/// A direction counts when it is at least this part of the other axis. So near a diagonal both
/// count, and the 4-way rule chooses, as it does between two keys.
const FOUR_WAY_DIAGONAL: f32 = 0.8;
/// The tangent of 22.5 degrees, which gives each of eight ways the same share.
const EIGHT_WAY_DIAGONAL: f32 = 0.414;
/// A direction that is pressed stays so down to this part of the limits, or it would flutter.
const HYSTERESIS: f32 = 0.8;

/// How a stick's position is read.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) dead_zone: f32,
    pub(crate) is_eight_way: bool,
}

/// The directions that a stick at `x`, `y` presses, if it pressed those in `before` until now.
pub(super) fn directions(x: f32, y: f32, limits: Limits, before: &[PadButton]) -> Vec<PadButton> {
    let diagonal = if limits.is_eight_way { EIGHT_WAY_DIAGONAL } else { FOUR_WAY_DIAGONAL };
    let mut pressed = Vec::new();
    for (name, along, across) in [("Up", y, x), ("Down", -y, x), ("Left", -x, y), ("Right", x, y)] {
        let button = PadButton::Named(name);
        let ease = if before.contains(&button) { HYSTERESIS } else { 1.0 };
        if along > ease * limits.dead_zone.max(diagonal * across.abs()) {
            pressed.push(button);
        }
    }
    pressed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stronger_axis_wins_outside_the_dead_zone() {
        let limits = Limits { dead_zone: 0.4, is_eight_way: false };
        let [up, left] = ["Up", "Left"].map(PadButton::Named);
        assert_eq!(directions(-0.35, 0.2, limits, &[]), []);
        assert_eq!(directions(-0.35, 0.2, limits, &[left]), [left]);
        assert_eq!(directions(-0.5, 0.85, limits, &[left]), [up]);
        assert_eq!(directions(-1.0, 1.0, limits, &[left]), [up, left]);
        assert_eq!(
            directions(-0.5, 0.85, Limits { is_eight_way: true, ..limits }, &[]),
            [up, left]
        );
        assert_eq!(directions(f32::NAN, 0.0, limits, &[]), []);
    }
}
