//! One frame as the beam draws it, with what the program was doing at each moment.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use egui::ecolor::Hsva;
use egui::{Align2, Button, Color32, Pos2, Rect, Sense, Ui, UiBuilder, vec2};
use pacboard_debugger::{Activity, Mark, MarkKind, TILE_TSTATES, Timeline};
use pacboard_machine::{BeamSide, FRAME_LINES, FRAME_TSTATES, LINE_TSTATES, Time, VBLANK_LINES};

use crate::renderer::Bitmap;
use crate::theme::{self, MONO, ROW};
use crate::view::{Request, View};
use crate::widgets::{Text, aside, hint, strip, tell};

/// Room for the numbers of the scan lines.
const MARGIN: f32 = 26.0;
const LEGEND_WIDTH: f32 = 175.0;
/// The pointer is on a mark if it is this near.
const REACH: f32 = 7.0;
/// Going back to a frame's first or last mark can stop this many T-states outside that frame.
const SLACK: u64 = 64;

const MARKS: [(&str, Color32); 6] = [
    ("interrupt", theme::ACCENT),
    ("register read", theme::BLUE),
    ("register write", theme::NUMBER),
    ("point", theme::RED),
    ("video write", theme::GREEN),
    ("too late to show", Color32::from_rgb(0xFF, 0x70, 0xFF)),
];

/// Which frame is shown.
#[derive(Default)]
pub(crate) struct TimelinePanel {
    frame: u64,
    /// The program's time when that was chosen, and the revision of the points.
    chosen_at: Option<(Time, u64)>,
}

impl TimelinePanel {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) {
        if view.stopped_at().is_none() {
            self.chosen_at = None;
            return hint(ui, "Shown when the program stops.");
        }
        self.follow(view);
        ui.horizontal(|ui| self.tools(ui, view));
        let (session, points) = (view.debugger.session(), view.debugger.points());
        let known = view.findings.timeline.take().filter(|known| known.frame == self.frame);
        let timeline = match known.map_or_else(|| Timeline::of(session, points, self.frame), Ok) {
            Ok(timeline) => timeline,
            Err(error) => return hint(ui, error.to_string()),
        };
        let mut area = ui.available_rect_before_wrap();
        if area.width() > 2.0 * LEGEND_WIDTH {
            let side = area.with_min_x(area.right() - LEGEND_WIDTH);
            legend(&mut ui.new_child(UiBuilder::new().max_rect(side)), view, &timeline);
            area.max.x = side.left() - 6.0;
        }
        plot(ui, view, &timeline, Plot(area.with_min_x(area.left() + MARGIN)));
        view.findings.timeline = Some(timeline);
    }

    /// Turns to the frame that the program has stopped in, or has just completed.
    fn follow(&mut self, view: &mut View) {
        let (session, now) = (view.debugger.session(), view.machine().now());
        let here = (now, view.debugger.kept_revision());
        let before = self.chosen_at.replace(here);
        if before == Some(here) {
            return;
        }
        view.findings.timeline = None;
        let Time(start) = Time::of_frame(self.frame);
        let is_near = (start.saturating_sub(SLACK)..start + FRAME_TSTATES).contains(&now.0);
        if before.is_none_or(|(then, _)| then != now && !is_near) {
            self.frame = now.frame().saturating_sub(session.is_at_frame_start().into());
        }
        self.frame = self.frame.clamp(session.earliest().frame(), now.frame());
    }

    fn tools(&mut self, ui: &mut Ui, view: &View) {
        let session = view.debugger.session();
        let earlier = ui.add_enabled(self.frame > session.earliest().frame(), Button::new("⏴"));
        let later = ui.add_enabled(self.frame < session.now().frame(), Button::new("⏵"));
        self.frame -= u64::from(earlier.on_hover_text("The frame before").clicked());
        self.frame += u64::from(later.on_hover_text("The frame after").clicked());
        ui.label(format!("Frame {}", self.frame));
        aside(ui, "Click a mark to go to it");
    }
}

/// Where the frame is drawn: T-states go across, and scan lines down.
struct Plot(Rect);

impl Plot {
    fn place(&self, Time(tstates): Time) -> Pos2 {
        let across = (tstates % LINE_TSTATES) as f32 + 0.5;
        let down = Time(tstates).line() as f32 + 0.5;
        self.0.lerp_inside([across / LINE_TSTATES as f32, down / FRAME_LINES as f32])
    }

    /// The T-state of the frame at these shares of the width and the height.
    fn tstate(across: f32, down: f32) -> u64 {
        let part = |share: f32, whole: u64| ((share * whole as f32) as u64).min(whole - 1);
        part(down, FRAME_LINES) * LINE_TSTATES + part(across, LINE_TSTATES)
    }
}

fn plot(ui: &mut Ui, view: &mut View, timeline: &Timeline, plot: Plot) {
    let (rect, now) = (plot.0, view.machine().now());
    let pixels = (rect.size() * ui.pixels_per_point()).floor().max(vec2(1.0, 1.0));
    let colours = bands(timeline, now);
    let pixel = |x, y| colours[Plot::tstate(x as f32 / pixels.x, y as f32 / pixels.y) as usize];
    ui.painter().add(Bitmap::new([pixels.x as usize, pixels.y as usize], pixel).into_shape(rect));

    let at = |line, tstate| plot.place(Time(line * LINE_TSTATES + tstate));
    let picture = Rect::from_min_max(
        at(VBLANK_LINES, TILE_TSTATES.start),
        at(FRAME_LINES - 1, TILE_TSTATES.end - 1),
    );
    ui.painter().rect_stroke(picture, 0.0, (1.0, theme::DIM), egui::StrokeKind::Outside);
    let apart = if rect.height() < 8.0 * ROW { 120 } else { 40 };
    for line in (0..=FRAME_LINES - 24).step_by(apart) {
        let corner = at(line, 0) - vec2(4.0, 0.0);
        ui.painter().text(corner, Align2::RIGHT_TOP, line, MONO, theme::DIM);
    }
    for mark in &timeline.marks {
        let dot = Rect::from_center_size(plot.place(mark.time), vec2(4.0, 4.0));
        ui.painter().rect_filled(dot.expand(1.0), 0.0, Color32::BLACK);
        ui.painter().rect_filled(dot, 0.0, colour_of_mark(mark));
    }
    if now.frame() == timeline.frame {
        let beam = plot.place(now);
        ui.painter().hline(rect.x_range(), beam.y, (1.0, Color32::from_white_alpha(110)));
        ui.painter().circle_stroke(beam, 4.0, (1.5, Color32::WHITE));
    }
    point_at(ui, view, timeline, &plot);
}

/// Explains what is under the pointer, and goes there if it is clicked.
fn point_at(ui: &Ui, view: &mut View, timeline: &Timeline, plot: &Plot) {
    let response = ui.interact(plot.0.expand(REACH / 2.0), ui.id().with("plot"), Sense::CLICK);
    let Some(pointer) = response.hover_pos().or(response.interact_pointer_pos()) else { return };
    let distance = |mark: &Mark| plot.place(mark.time).distance(pointer);
    let nearest = timeline.marks.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let (time, start, text) = match nearest.filter(|mark| distance(mark) <= REACH) {
        Some(mark) => {
            ui.painter().circle_stroke(plot.place(mark.time), REACH, (1.5, Color32::WHITE));
            (mark.time, mark.step.time, mark.describe(view.debugger.session()))
        }
        None => {
            let share = (pointer - plot.0.min) / plot.0.size();
            let time = Time::of_frame(timeline.frame) + Plot::tstate(share.x, share.y);
            let band = timeline.bands.iter().find(|(span, _)| span.contains(&time));
            let Some(&(_, activity)) = band else { return };
            (time, time, name(view, activity))
        }
    };
    let to_come = if start >= view.machine().now() { ", still to come" } else { "" };
    let (line, tstate) = (time.line(), time.0 % LINE_TSTATES);
    tell(&response, format!("Line {line} + {tstate} T{to_come}\n{text}"));
    if response.clicked() {
        view.go_to_time(start);
    }
}

/// The colour of each T-state. What is still to come at `now` is dim.
fn bands(timeline: &Timeline, now: Time) -> Vec<u32> {
    let mut colours = vec![0; FRAME_TSTATES as usize];
    for (span, activity) in &timeline.bands {
        let [red, green, blue, _] = colour_of(*activity).to_array();
        let colour = u32::from_be_bytes([0, red, green, blue]);
        for time in span.start.0..span.end.0 {
            let dimmed = colour - (colour >> 2 & 0x3F3F3F) - (colour >> 3 & 0x1F1F1F);
            colours[(time % FRAME_TSTATES) as usize] = if time < now.0 { colour } else { dimmed };
        }
    }
    colours
}

fn colour_of(activity: Activity) -> Color32 {
    match activity {
        Activity::Idle => theme::CHROME,
        Activity::Outside => Color32::from_gray(90),
        // Neighbouring routines get hues that are far apart.
        Activity::Routine(address) => {
            Hsva::new((f32::from(address) * 0.618).fract(), 0.75, 0.22, 1.0).into()
        }
    }
}

fn colour_of_mark(mark: &Mark) -> Color32 {
    let index = match mark.kind {
        MarkKind::Interrupt => 0,
        MarkKind::RegisterRead => 1,
        MarkKind::RegisterWrite => 2,
        MarkKind::Point(_) => 3,
        MarkKind::Video if matches!(mark.side, None | Some(BeamSide::Ahead)) => 4,
        MarkKind::Video => 5,
    };
    MARKS[index].1
}

fn name(view: &View, activity: Activity) -> String {
    match activity {
        Activity::Idle => "(idle)".into(),
        Activity::Outside => "(no call)".into(),
        Activity::Routine(address) => {
            view.symbols().label(address).unwrap_or_else(|| format!("${address:04X}"))
        }
    }
}

/// The kinds of mark, and then as many of the busiest routines as there is room for.
fn legend(ui: &mut Ui, view: &mut View, timeline: &Timeline) {
    ui.shrink_clip_rect(ui.max_rect());
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut shares = BTreeMap::<Activity, u64>::new();
    for (span, activity) in &timeline.bands {
        *shares.entry(*activity).or_default() += span.end.0 - span.start.0;
    }
    let mut shares = Vec::from_iter(shares);
    shares.sort_by_key(|&(_, tstates)| Reverse(tstates));
    let room = (ui.available_height() / ROW) as usize;

    let mut entry = |text: Text, colour, side: f32| {
        let row = strip(ui, None);
        let swatch =
            Rect::from_center_size(row.rect.left_center() + vec2(6.0, 0.0), vec2(side, side));
        ui.painter().rect_filled(swatch, 0.0, colour);
        text.paint_on(ui, row, ROW)
    };
    for (title, colour) in MARKS.into_iter().take(room) {
        entry(Text::of(title, theme::DIM), colour, 5.0);
    }
    for (activity, tstates) in shares.into_iter().take(room.saturating_sub(MARKS.len())) {
        let share = Text::of(format!("{:2}% ", 100 * tstates / FRAME_TSTATES), theme::DIM);
        let row = entry(share.then(name(view, activity), theme::TEXT), colour_of(activity), 12.0);
        if let (true, Activity::Routine(address)) = (row.clicked(), activity) {
            view.ask(Request::ShowCode(address));
        }
    }
}
