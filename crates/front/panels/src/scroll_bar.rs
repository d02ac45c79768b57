//! Scrolling by whole lines, for the panels that make up their lines as they go.

use egui::{Color32, Rect, Sense, Ui, lerp, remap_clamp, vec2};

use crate::theme::{self, ROW};

pub(crate) const WIDTH: f32 = 10.0;
const SHORTEST_THUMB: f32 = 20.0;

/// A scroll bar at the right edge of some lines.
pub(crate) struct ScrollBar {
    /// The lines and the bar.
    area: Rect,
    track: Rect,
    lines_shown: usize,
    line_count: usize,
}

impl ScrollBar {
    pub(crate) fn new(area: Rect, lines_shown: usize, line_count: usize) -> Self {
        let track = area.with_min_x(area.right() - WIDTH + 2.0);
        Self { area, track, lines_shown, line_count }
    }

    /// Takes the wheel and the pointer, and paints the bar. `top` is the first line that is shown,
    /// with a fraction for a wheel that has moved by less than a line. Returns its new value.
    pub(crate) fn show(&self, ui: &Ui, mut top: f32) -> f32 {
        let last_top = self.line_count.saturating_sub(self.lines_shown) as f32;
        let share = self.lines_shown as f32 / self.line_count.max(1) as f32;
        let length = (share * self.track.height()).max(SHORTEST_THUMB).min(self.track.height());
        let travel = self.track.top()..=self.track.bottom() - length;
        let thumb_at = |top: f32| {
            let y = lerp(travel.clone(), top / last_top.max(1.0));
            Rect::from_x_y_ranges(self.track.x_range(), y..=y + length)
        };

        if ui.rect_contains_pointer(self.area) {
            top -= ui.input(|input| input.smooth_scroll_delta.y) / ROW;
        }
        let id = ui.id().with("scroll bar");
        let response = ui.interact(self.track, id, Sense::CLICK | Sense::DRAG);
        if let Some(pointer) = response.interact_pointer_pos() {
            if ui.input(|input| input.pointer.any_pressed()) {
                // The thumb is held where it was pressed. A press beside it holds its middle.
                let thumb = thumb_at(top);
                let is_on_thumb = thumb.y_range().contains(pointer.y);
                let grip = if is_on_thumb { pointer.y - thumb.top() } else { length / 2.0 };
                ui.data_mut(|data| data.insert_temp(id, grip));
            }
            let grip: f32 = ui.data(|data| data.get_temp(id)).unwrap_or_default();
            top = remap_clamp(pointer.y - grip, travel.clone(), 0.0..=last_top);
        }
        top = top.clamp(0.0, last_top);

        let visuals = ui.style().interact(&response);
        ui.painter().rect_filled(self.track, 2.0, theme::CHROME);
        ui.painter().rect_filled(thumb_at(top), 2.0, visuals.bg_fill);
        top
    }

    /// Shows where a line is.
    pub(crate) fn mark(&self, ui: &Ui, line: usize, colour: Color32) {
        let centre = self.track.lerp_inside([0.5, line as f32 / self.line_count.max(1) as f32]);
        let mark = Rect::from_center_size(centre, vec2(self.track.width(), 2.0));
        ui.painter().rect_filled(mark, 0.0, colour);
    }
}
