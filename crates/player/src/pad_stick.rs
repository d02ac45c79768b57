//! From the position of a pad's stick to the directions that it presses.

use crate::PadButton;

/// A direction counts when it is at least this part of the other axis. So near a diagonal both
/// count, and the 4-way rule chooses, as it does between two keys.
const DIAGONAL: f32 = 0.8;
/// A direction that is pressed stays so down to this part of the limits, or it would flutter.
const HYSTERESIS: f32 = 0.8;

/// The directions that a stick at `x`, `y` presses, if it pressed those in `before` until now.
pub(crate) fn directions(x: f32, y: f32, dead_zone: f32, before: &[PadButton]) -> Vec<PadButton> {
    let mut pressed = Vec::new();
    for (name, along, across) in [("Up", y, x), ("Down", -y, x), ("Left", -x, y), ("Right", x, y)] {
        let button = PadButton::Named(name);
        let ease = if before.contains(&button) { HYSTERESIS } else { 1.0 };
        if along > ease * dead_zone.max(DIAGONAL * across.abs()) {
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
        let [up, left] = ["Up", "Left"].map(PadButton::Named);
        assert_eq!(directions(-0.35, 0.2, 0.4, &[]), []);
        assert_eq!(directions(-0.35, 0.2, 0.4, &[left]), [left]);
        assert_eq!(directions(-0.5, 0.85, 0.4, &[left]), [up]);
        assert_eq!(directions(-1.0, 1.0, 0.4, &[left]), [up, left]);
        assert_eq!(directions(f32::NAN, 0.0, 0.4, &[]), []);
    }
}
