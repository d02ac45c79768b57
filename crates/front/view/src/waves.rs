//! The timeline of scatter and chase, and the key to the targets, under the picture.

use pacboard_ghosts::Scene;

use crate::FRAMES_PER_SECOND;
use crate::canvas::SCORE_ROWS;
use crate::geometry::{Place, Rect};
use crate::stage::Stage;

const WAVES: usize = 8;
/// In frames. Every wave is drawn with a length in this range, even one that lasts for ever.
const SHORTEST: f32 = 30.0;
const LONGEST: f32 = 1200.0;
const SCATTER_COLOUR: u32 = 0x4080FF;
const CHASE_COLOUR: u32 = 0xE05050;
const KEY_COLOUR: u32 = 0xA0A8B8;

/// Where there is no margin, the bar lies on the maze's bottom wall, with only a short caption.
pub(crate) fn draw(stage: &mut Stage, scene: &Scene, with_paths: bool) {
    let line = stage.canvas.label_height();
    let bar_height = 4.0 * stage.scale;
    let floor = stage.canvas.bounds().bottom;
    let under_picture = stage.picture.bottom + 2.0 * stage.scale;
    let has_margin = under_picture + bar_height + line <= floor;
    let on_wall = stage.picture.bottom - SCORE_ROWS as f32 * stage.scale - bar_height;
    let top = if has_margin { under_picture } else { on_wall };
    let bar = Rect { top, bottom: top + bar_height, ..stage.picture };
    draw_bar(stage, scene, bar);

    let under_bar = Place::new(bar.centre().x, bar.bottom);
    stage.label_below(under_bar, caption(scene, has_margin), 0xFFFFFF);
    if has_margin && bar.bottom + 2.0 * line <= floor {
        let path = if with_paths { "  ... path ahead" } else { "" };
        let key = format!("(+) target  -> chosen exit{path}");
        stage.label_below(under_bar.moved(0.0, line), key, KEY_COLOUR);
    }
}

fn draw_bar(stage: &mut Stage, scene: &Scene, bar: Rect) {
    let lengths: [f32; WAVES] =
        std::array::from_fn(|wave| length(scene, wave).unwrap_or(LONGEST).clamp(SHORTEST, LONGEST));
    let per_frame = bar.width() / lengths.iter().sum::<f32>();
    stage.canvas.rectangle(bar, 0, 1.0);
    stage.canvas.keep_clear(bar);
    let mut left = bar.left;
    for (wave, drawn_length) in lengths.into_iter().enumerate() {
        let width = drawn_length * per_frame;
        let colour = if is_scatter(wave) { SCATTER_COLOUR } else { CHASE_COLOUR };
        let opacity = if wave == scene.phase { 1.0 } else { 0.45 };
        stage.canvas.rectangle(Rect { left, right: left + width - 1.0, ..bar }, colour, opacity);
        if wave == scene.phase {
            let done = length(scene, wave).map_or(0.5, |length| elapsed(scene) / length.max(1.0));
            let x = left + width * done.min(1.0);
            let cursor = Rect { left: x - stage.scale, right: x + stage.scale, ..bar };
            stage.canvas.rectangle(cursor, 0xFFFFFF, 1.0);
        }
        left += width;
    }
}

fn caption(scene: &Scene, is_long: bool) -> String {
    let number = scene.phase + 1;
    let (name, next) =
        if is_scatter(scene.phase) { ("scatter", "chase") } else { ("chase", "scatter") };
    let seconds = length(scene, scene.phase)
        .map(|length| (f64::from((length - elapsed(scene)).max(0.0)) / FRAMES_PER_SECOND).ceil());
    match (seconds, is_long) {
        (Some(seconds), true) => format!("wave {number}: {name}; {next} in {seconds} s"),
        (Some(seconds), false) => format!("{name} {seconds} s"),
        (None, true) => format!("wave {number}: {name}, from now on"),
        (None, false) => name.into(),
    }
}

fn is_scatter(wave: usize) -> bool {
    wave.is_multiple_of(2)
}

/// The clock's reading when a wave begins.
fn start(scene: &Scene, wave: usize) -> u16 {
    wave.checked_sub(1).map_or(0, |before| scene.phase_ends[before])
}

/// A wave's frames, unless it lasts for ever.
fn length(scene: &Scene, wave: usize) -> Option<f32> {
    scene.phase_ends.get(wave).map(|end| end.saturating_sub(start(scene, wave)).into())
}

/// The frames since this wave began.
fn elapsed(scene: &Scene) -> f32 {
    scene.clock.saturating_sub(start(scene, scene.phase)).into()
}
