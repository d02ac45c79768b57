//! The timeline of scatter and chase, under the picture.

use pacboard_ghosts::Scene;

use crate::stage::Stage;

/// A wave that lasts for minutes, or for ever, is drawn as long as this.
const LONGEST: f32 = 1200.0;
const COLOURS: [u32; 2] = [0x4080FF, 0xE05050];

pub(crate) fn draw(stage: &mut Stage, scene: &Scene) {
    let start = |phase: usize| if phase == 0 { 0 } else { scene.phase_ends[phase - 1] };
    let length = |phase: usize| {
        scene.phase_ends.get(phase).map(|end| f32::from(end.saturating_sub(start(phase))))
    };
    let widths: [f32; 8] =
        std::array::from_fn(|phase| length(phase).unwrap_or(LONGEST).clamp(30.0, LONGEST));

    let ((left, _), (right, bottom)) = stage.corners();
    let (top, unit) = (bottom + 6.0 * stage.scale, stage.scale);
    let per_frame = (right - left) / widths.iter().sum::<f32>();
    let elapsed = f32::from(scene.clock.saturating_sub(start(scene.phase)));
    let mut x = left;
    for (phase, width) in widths.map(|width| width * per_frame).into_iter().enumerate() {
        let opacity = if phase == scene.phase { 1.0 } else { 0.45 };
        stage.canvas.rectangle(
            (x, top),
            (x + width - 1.0, top + 6.0 * unit),
            COLOURS[phase % 2],
            opacity,
        );
        if phase == scene.phase {
            let cursor = x + width
                * length(phase).map_or(0.5, |length| (elapsed / length.max(1.0)).min(1.0));
            stage.canvas.line(
                (cursor, top - 2.0 * unit),
                (cursor, top + 8.0 * unit),
                unit,
                None,
                0xFFFFFF,
            );
        }
        x += width;
    }
    let (name, next) =
        if scene.phase.is_multiple_of(2) { ("scatter", "chase") } else { ("chase", "scatter") };
    let text = match length(scene.phase) {
        Some(length) => format!(
            "wave {}: {name}; {next} in {:.0} s",
            scene.phase + 1,
            ((length - elapsed).max(0.0) / 60.6).ceil()
        ),
        None => "wave 8: chase, from now on".into(),
    };
    stage.label(((left + right) / 2.0, top + 13.0 * unit), &text, 0xFFFFFF);
}
