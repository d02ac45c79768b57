//! The last few instructions as a timing diagram.

use egui::{Align2, Color32, FontId, Rangef, Rect, ScrollArea, Sense, Ui, vec2};
use pacboard_debugger::{BusStep, Cycle, CycleKind, Pins};

use crate::theme;
use crate::view::View;
use crate::widgets::{hint, tell};

const STEPS_KEPT: usize = 16;
const SMALL: FontId = FontId::monospace(10.0);
/// Room for the names of the rows.
const MARGIN: f32 = 32.0;
/// The width of half a T-state.
const HALF_WIDTH: f32 = 8.0;

// The rows, from the top. The control pins come after these.
const TITLES: [&str; 6] = ["", "cycle", "chip", "clk", "addr", "data"];
const INSTRUCTION: usize = 0;
const KIND: usize = 1;
const CHIP: usize = 2;
const CLOCK: usize = 3;
const ADDRESS: usize = 4;
const DATA: usize = 5;
/// /HALT is left out, as the instruction's row says as much.
const CONTROLS: usize = 8;
const ROWS: usize = TITLES.len() + CONTROLS;

pub(super) fn show(ui: &mut Ui, view: &mut View) {
    if view.stopped_at().is_none() {
        return hint(ui, "Shown when the program stops.");
    }
    let is_new = view.findings.bus.is_none();
    let find = || BusStep::recent(view.debugger.session(), STEPS_KEPT);
    let steps = view.findings.bus.get_or_insert_with(find).clone();
    if steps.is_empty() {
        return hint(ui, "Nothing has run yet.");
    }
    let row_height = ((ui.available_height() - 12.0) / ROWS as f32).floor().clamp(13.0, 26.0);
    let height = ROWS as f32 * row_height;
    let width_of = |step: &BusStep| 2.0 * HALF_WIDTH * step.tstates() as f32;
    let width: f32 = steps.iter().map(|(step, _)| width_of(step)).sum();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            let (_, margin) = ui.allocate_space(vec2(MARGIN, height));
            titles(ui, margin, row_height);
            // The newest is at the right, and that is where each stop starts.
            let mut area = ScrollArea::horizontal().stick_to_right(true);
            if is_new {
                area = area.horizontal_scroll_offset((width - ui.available_width()).max(0.0));
            }
            area.show(ui, |ui| {
                let (_, rect) = ui.allocate_space(vec2(width, height));
                let mut diagram = Diagram { ui, top: rect.top(), row_height, left: rect.left() };
                for (step, text) in &steps {
                    diagram.step(view, step, text);
                    diagram.left += width_of(step);
                }
            });
        });
    });
}

fn titles(ui: &Ui, margin: Rect, row_height: f32) {
    let controls = Pins::default().controls().map(|(name, _)| format!("/{name}"));
    for (row, title) in TITLES.map(String::from).into_iter().chain(controls).take(ROWS).enumerate()
    {
        let place = margin.min + vec2(0.0, (row as f32 + 0.5) * row_height);
        ui.painter().text(place, Align2::LEFT_CENTER, title.to_uppercase(), SMALL, theme::DIM);
    }
}

/// Where one step is drawn.
struct Diagram<'a> {
    ui: &'a Ui,
    top: f32,
    row_height: f32,
    left: f32,
}

impl Diagram<'_> {
    fn row(&self, row: usize) -> Rangef {
        let top = self.top + row as f32 * self.row_height;
        Rangef::new(top, top + self.row_height)
    }

    /// Some half T-states of a row.
    fn cell(&self, row: usize, first: usize, count: usize) -> Rect {
        let x = |half: usize| self.left + half as f32 * HALF_WIDTH;
        Rect::from_x_y_ranges(x(first)..=x(first + count), self.row(row))
    }

    fn column(&self, first: usize, count: usize) -> Rect {
        self.cell(KIND, first, count).union(self.cell(ROWS - 1, first, count))
    }

    /// A box with the first of `texts` that fits in it.
    fn label(&self, cell: Rect, texts: &[&str], ink: Color32) {
        let painter = self.ui.painter();
        painter.rect_filled(cell.shrink(1.0), 2.0, theme::RAISED);
        let mut galleys = texts.iter().map(|&text| painter.layout_no_wrap(text.into(), SMALL, ink));
        if let Some(galley) = galleys.find(|galley| galley.size().x < cell.width() + 1.0) {
            painter.galley(cell.center() - galley.size() / 2.0, galley, ink);
        }
    }

    fn step(&self, view: &mut View, step: &BusStep, text: &str) {
        let pins = Vec::from_iter(step.pins());
        let mnemonic = text.split(' ').next().unwrap_or_default();
        let with_address = format!("{:04X} {text}", step.step.pc);
        let title = self.cell(INSTRUCTION, 0, pins.len()).intersect(self.ui.clip_rect());
        self.label(title, &[&with_address, text, mnemonic], theme::ACCENT);
        for (half, _) in pins.iter().enumerate().filter(|(_, pins)| pins.wait) {
            // /WAIT falls one T-state before the wait state that it causes.
            self.ui.painter().rect_filled(self.column(half + 2, 1), 0.0, theme::CURRENT);
        }
        let mut first = 0;
        for cycle in &step.cycles {
            self.cycle(view, step, &with_address, cycle, first);
            first += 2 * cycle.tstates as usize;
        }
        self.wave(CLOCK, pins.iter().map(|pins| pins.clk), theme::DIM);
        self.values(ADDRESS, &pins, |pins| Some(format!("{:04X}", pins.address)));
        for control in 0..CONTROLS {
            let levels = pins.iter().map(|pins| !pins.controls()[control].1);
            self.wave(TITLES.len() + control, levels, theme::GREEN);
        }
        self.values(DATA, &pins, |pins| pins.data.map(|data| format!("{data:02X}")));
    }

    fn cycle(&self, view: &mut View, step: &BusStep, title: &str, cycle: &Cycle, first: usize) {
        let (halves, chip) = (2 * cycle.tstates as usize, cycle.chip(view.machine()));
        let column = self.column(first, halves);
        self.ui.painter().vline(column.left(), column.y_range(), (1.0, theme::RAISED));
        let kind = cycle.kind.name();
        let ink = if cycle.kind == CycleKind::Internal { theme::DIM } else { theme::BLUE };
        self.label(self.cell(KIND, first, halves), &[kind, &kind[..3]], ink);
        let first_word = chip.split(' ').next().unwrap_or_default();
        self.label(self.cell(CHIP, first, halves), &[&chip, first_word], theme::NAME);

        let response = self.ui.interact(column, self.ui.id().with(cycle.start), Sense::CLICK);
        if response.hovered() {
            let Cycle { address, tstates, waits, .. } = *cycle;
            let moved = cycle.data.map(|data| format!(": ${data:02X} at ${address:04X}, {chip}"));
            let moved = moved.unwrap_or_default();
            let waits = if waits > 0 { ", with a wait for the video circuit" } else { "" };
            let help = "Click to go back to just before it";
            tell(&response, format!("{title}\n{kind}{moved}\n{tstates} T{waits}\n{help}"));
        }
        if response.clicked() {
            view.go_to_time(step.step.time);
        }
    }

    /// A box for each stretch in which a bus holds one value.
    fn values(&self, row: usize, pins: &[Pins], value: impl Fn(&Pins) -> Option<String>) {
        let mut first = 0;
        for stretch in pins.chunk_by(|one, next| value(one) == value(next)) {
            if let Some(text) = value(&stretch[0]) {
                self.label(self.cell(row, first, stretch.len()), &[&text], theme::TEXT);
            }
            first += stretch.len();
        }
    }

    /// A line at each level, with an edge at both ends of each low pulse.
    fn wave(&self, row: usize, levels: impl Iterator<Item = bool>, ink: Color32) {
        let (levels, mut first) = (Vec::from_iter(levels), 0);
        let painter = self.ui.painter();
        for stretch in levels.chunk_by(|one, next| one == next) {
            let cell = self.cell(row, first, stretch.len()).shrink2(vec2(0.0, 3.0));
            let y = if stretch[0] { cell.top() } else { cell.bottom() };
            painter.hline(cell.x_range(), y, (1.0, ink));
            if stretch.len() < levels.len() && !stretch[0] {
                painter.vline(cell.left(), cell.y_range(), (1.0, ink));
                painter.vline(cell.right(), cell.y_range(), (1.0, ink));
            }
            first += stretch.len();
        }
    }
}
