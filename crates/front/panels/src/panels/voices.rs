//! The sound chip's three voices.

use egui::{Color32, Rect, Ui, pos2, vec2};
use pacboard_machine::{Output, Voice};

use crate::theme::{self, ROW};
use crate::view::View;
use crate::widgets::{Text, hint};

const NOTES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];

pub(super) fn show(ui: &mut Ui, view: &View) {
    let is_on = view.machine().output(Output::SoundEnable);
    let state = if is_on { "enabled" } else { "disabled" };
    hint(
        ui,
        format!(
            "Sound is {state} (${:04X})",
            view.machine().map().latch.start + Output::SoundEnable as u16
        ),
    );
    let height = (ui.available_height() / 3.0 - 4.0).clamp(3.0 * ROW, 160.0);
    for (number, voice) in (1..).zip(view.machine().voices()) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
        let is_heard = is_on && voice.volume > 0 && voice.hertz > 0.0;
        let lines = [
            Text::of(format!("Voice {number}"), theme::ACCENT)
                .then(format!("  wave {}", voice.waveform), theme::TEXT),
            Text::of(format!("{:.1} Hz ", voice.hertz), theme::TEXT)
                .then(note(voice.hertz), theme::NAME),
            Text::of("Volume ", theme::DIM).then(format!("{} of 15", voice.volume), theme::TEXT),
        ];
        for (row, text) in (-1..).zip(lines) {
            text.paint(ui, rect.left_center() + vec2(0.0, row as f32 * ROW));
        }
        let colour = if is_heard { theme::GREEN } else { theme::DIM };
        waveform(ui, rect.with_min_x(rect.left() + 140.0), &voice, colour);
    }
}

fn waveform(ui: &Ui, rect: Rect, voice: &Voice, colour: Color32) {
    ui.painter().rect_filled(rect, 2.0, theme::CHROME);
    let plot = rect.shrink(5.0);
    let x = |step: usize| plot.left() + plot.width() * step as f32 / voice.samples.len() as f32;
    let y = |sample: u8| plot.bottom() - plot.height() * f32::from(sample & 0x0F) / 15.0;
    for (step, &sample) in voice.samples.iter().enumerate() {
        let next = voice.samples.get(step + 1).unwrap_or(&sample);
        let corner = pos2(x(step + 1), y(sample));
        ui.painter().line_segment([pos2(x(step), corner.y), corner], (1.0, colour));
        ui.painter().line_segment([corner, pos2(corner.x, y(*next))], (1.0, colour));
    }
}

/// The nearest note, if one cycle of the waveform is one of the pitch.
fn note(hertz: f64) -> String {
    if hertz < 16.0 {
        return String::new();
    }
    let semitones_above_c0 = (57.0 + 12.0 * (hertz / 440.0).log2()).round() as usize;
    format!("{}{}", NOTES[semitones_above_c0 % 12], semitones_above_c0 / 12)
}
