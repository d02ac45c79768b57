//! Where the last second went: by frame, and by routine.

use egui::{Align2, Rect, ScrollArea, Sense, Ui, pos2, vec2};
use pacboard_debugger::Profile;
use pacboard_machine::{FRAME_TSTATES, Time};

use crate::theme::{self, MONO};
use crate::view::{Request, View};
use crate::widgets::{Text, hint, line, list, tell};

const FRAMES: u64 = 60;

pub(super) fn show(ui: &mut Ui, view: &mut View) {
    if view.stopped_at().is_none() {
        return hint(ui, "Shown when the program stops.");
    }
    let session = view.debugger.session();
    let profile = view.findings.profile.take().unwrap_or_else(|| Profile::of(session, FRAMES, &()));
    ui.label(profile.summary());
    if !profile.frames.is_empty() {
        bars(ui, view, &profile);
        let table = profile.table(session);
        line(ui, Text::of(&table[0], theme::DIM), None);
        list(ui, ScrollArea::vertical(), profile.routines.len(), |ui, index| {
            if line(ui, Text::of(&table[index + 1], theme::TEXT), None).clicked()
                && let Some(address) = profile.routines[index].address
            {
                view.ask(Request::ShowCode(address));
            }
        });
    }
    view.findings.profile = Some(profile);
}

/// A bar for each frame, under a line at the budget.
fn bars(ui: &mut Ui, view: &mut View, profile: &Profile) {
    let size = vec2(ui.available_width(), (ui.available_height() / 4.0).clamp(32.0, 160.0));
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
    let plot = rect.with_max_x(rect.right() - 50.0);
    ui.painter().rect_filled(plot, 0.0, theme::CHROME);
    ui.painter().hline(plot.x_range(), plot.top(), (1.0, theme::RED));
    ui.painter().text(rect.right_top(), Align2::RIGHT_TOP, FRAME_TSTATES, MONO, theme::RED);
    ui.painter().text(rect.right_bottom(), Align2::RIGHT_BOTTOM, "0", MONO, theme::DIM);

    let x = |index: usize| (plot.left() + plot.width() * index as f32 / FRAMES as f32).round();
    for (index, &(frame, busy)) in profile.frames.iter().enumerate() {
        let share = (busy as f32 / FRAME_TSTATES as f32).min(1.0);
        let slot = Rect::from_x_y_ranges(x(index)..=x(index + 1) - 1.0, plot.y_range());
        let is_hovered = response.hover_pos().is_some_and(|at| slot.x_range().contains(at.x));
        let colour = match share {
            _ if is_hovered => theme::TEXT,
            0.99.. => theme::RED,
            _ => theme::BLUE,
        };
        let top = pos2(slot.left(), slot.bottom() - share * slot.height());
        ui.painter().rect_filled(Rect::from_min_max(top, slot.max), 0.0, colour);
        if is_hovered {
            tell(
                &response,
                format!("Frame {frame}: {busy} T-states\nClick to go back to its start"),
            );
            if response.clicked() {
                view.go_to_time(Time::of_frame(frame));
            }
        }
    }
}
