//! The CPU's registers and flags, and where the beam and the watchdog have got to.

use egui::{Align2, Id, Key, Rect, ScrollArea, Sense, TextEdit, Ui, vec2};
use pacboard_machine::{LINE_TSTATES, Registers as Values, VBLANK_LINES};

use crate::theme::{self, MONO};
use crate::view::View;
use crate::widgets::{Text, line, select, take_key};

const WIDTH: f32 = 243.0;
const HEIGHT: f32 = 20.0;

/// A register's name in commands, its hex digits, and how to read it.
type Field = (&'static str, usize, fn(&Values) -> u16);

#[rustfmt::skip]
const FIELDS: [[Field; 3]; 6] = [
    [("af", 4, |r| r.af), ("af'", 4, |r| r.af2), ("pc", 4, |r| r.pc)],
    [("bc", 4, |r| r.bc), ("bc'", 4, |r| r.bc2), ("sp", 4, |r| r.sp)],
    [("de", 4, |r| r.de), ("de'", 4, |r| r.de2), ("ix", 4, |r| r.ix)],
    [("hl", 4, |r| r.hl), ("hl'", 4, |r| r.hl2), ("iy", 4, |r| r.iy)],
    [("i", 2, |r| r.i.into()), ("r", 2, |r| r.r.into()), ("wz", 4, |r| r.wz)],
    [("im", 1, |r| r.im.into()), ("iff1", 1, |r| r.iff1.into()), ("iff2", 1, |r| r.iff2.into())],
];

/// From bit 7 down.
const FLAGS: [(char, &str); 8] = [
    ('S', "Sign"),
    ('Z', "Zero"),
    ('Y', "A copy of bit 5"),
    ('H', "Half carry"),
    ('X', "A copy of bit 3"),
    ('P', "Parity or overflow"),
    ('N', "Subtract"),
    ('C', "Carry"),
];

#[derive(Default)]
pub(crate) struct Registers {
    /// The register that is being edited, and what has been typed for it.
    editing: Option<(&'static str, String)>,
}

impl Registers {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) {
        let is_narrow = ui.available_width() < WIDTH;
        ScrollArea::new([is_narrow, true]).auto_shrink(false).show(ui, |ui| {
            for row in FIELDS {
                let (_, rect) = ui.allocate_space(vec2(WIDTH, HEIGHT));
                for (column, field) in row.into_iter().enumerate() {
                    let corner = rect.min + vec2(82.0 * column as f32, 0.0);
                    self.field(ui, view, field, Rect::from_min_size(corner, vec2(78.0, HEIGHT)));
                }
            }
            ui.add_space(4.0);
            ui.horizontal(|ui| flags(ui, view));
            ui.separator();
            board(ui, view);
        });
    }

    fn field(&mut self, ui: &mut Ui, view: &mut View, (name, digits, read): Field, rect: Rect) {
        let value = read(&view.machine().registers());
        let (id, text) = (Id::new(("register", name)), format!("{value:0digits$X}"));
        let place = rect.with_min_x(rect.right() - 42.0);
        let label = name.to_uppercase();
        let beside = place.left_center() - vec2(4.0, 0.0);
        ui.painter().text(beside, Align2::RIGHT_CENTER, label, MONO, theme::DIM);

        if let Some((_, typed)) = self.editing.as_mut().filter(|editing| editing.0 == name) {
            let edit = TextEdit::singleline(typed).id(id).font(MONO).char_limit(200);
            if !ui.place(place, edit.vertical_align(egui::Align::Center)).has_focus() {
                let typed = typed.trim();
                if take_key(ui, Key::Enter) && !typed.is_empty() {
                    let is_hex = typed.chars().all(|digit| digit.is_ascii_hexdigit());
                    view.command(format!("set %{name} = {}{typed}", if is_hex { "$" } else { "" }));
                }
                self.editing = None;
                ui.request_repaint();
            }
            return;
        }
        let response = ui.interact(place, id.with("shown"), Sense::CLICK);
        let has_changed = view.before.is_some_and(|before| read(&before.registers) != value);
        let fill = if response.hovered() { theme::RAISED } else { theme::CHROME };
        ui.painter().rect_filled(place, 2.0, fill);
        let colour = if has_changed { theme::RED } else { theme::TEXT };
        Text::of(&text, colour).paint(ui, place.left_center() + vec2(6.0, 0.0));
        let response = response.on_hover_ui(|ui| {
            let label = view.symbols().label(value).filter(|_| digits == 4);
            ui.monospace(format!("{value} {}", label.unwrap_or_default()));
            ui.label("Click, type hex or an expression, and press Enter");
        });
        if response.clicked() {
            select(ui, id, 0..digits);
            ui.memory_mut(|memory| memory.request_focus(id));
            self.editing = Some((name, text));
            ui.request_repaint();
        }
    }
}

fn flags(ui: &mut Ui, view: &mut View) {
    ui.spacing_mut().item_spacing.x = 3.0;
    let (_, label) = ui.allocate_space(vec2(33.0, HEIGHT));
    ui.painter().text(label.right_center(), Align2::RIGHT_CENTER, "F", MONO, theme::DIM);
    let flags = view.machine().registers().af;
    let changes = view.before.map_or(0, |before| before.registers.af ^ flags);
    for (bit, (letter, meaning)) in (0..8).rev().zip(FLAGS) {
        let (rect, response) = ui.allocate_exact_size(vec2(23.0, HEIGHT), Sense::CLICK);
        let is_set = flags >> bit & 1 == 1;
        let (fill, ink) =
            if is_set { (theme::BLUE, theme::CHROME) } else { (theme::CHROME, theme::DIM) };
        let edge = if changes >> bit & 1 == 1 { theme::RED } else { fill };
        ui.painter().rect(rect, 2.0, fill, (1.5, edge), egui::StrokeKind::Inside);
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, letter, MONO, ink);
        if response.on_hover_text(format!("{meaning}. Click to change it")).clicked() {
            view.command(format!("set %{}f = {}", letter.to_ascii_lowercase(), u8::from(!is_set)));
        }
    }
}

fn board(ui: &mut Ui, view: &View) {
    let (machine, now) = (view.machine(), view.machine().now());
    let blank = if now.line() < VBLANK_LINES { ", blank" } else { "" };
    let cpu = match (machine.takes_interrupt(), machine.is_idle()) {
        (true, _) => "interrupt comes next",
        (_, true) => "waiting for a frame",
        _ => "executing",
    };
    let facts = [
        ("Frame", now.frame().to_string()),
        ("Beam", format!("line {} + {} T{blank}", now.line(), now.0 % LINE_TSTATES)),
        ("T-states", now.0.to_string()),
        ("Elapsed", view.before.map_or("0".into(), |before| elapsed(before.time.0, now.0))),
        ("Watchdog", format!("{} of 16 frames", machine.watchdog_count())),
        ("CPU", cpu.into()),
    ];
    ui.spacing_mut().item_spacing.y = 2.0;
    for (name, value) in facts {
        line(ui, Text::of(name, theme::DIM).tab(9).then(value, theme::TEXT), None);
    }
}

/// The time since the stop before.
fn elapsed(from: u64, to: u64) -> String {
    format!("{}{} T", if to < from { "-" } else { "" }, to.abs_diff(from))
}
