//! The CPU's registers and flags, and where the beam and the watchdog have got to.

use egui::{Align2, Id, Key, Rect, ScrollArea, Sense, TextEdit, Ui, vec2};
use pacboard_machine::{LINE_TSTATES, Register, Time, VBLANK_LINES};

use crate::theme::{self, MONO};
use crate::view::View;
use crate::widgets::{Text, line, select, take_key};

const WIDTH: f32 = 243.0;
const HEIGHT: f32 = 20.0;

/// The height of the registers and the flags, with no space between their rows.
const SNUG_HEIGHT: f32 = (ROWS + 1) as f32 * HEIGHT;

const COLUMNS: usize = 3;
const ROWS: usize = Register::WHOLE.len().div_ceil(COLUMNS);
/// AF, BC, DE and HL.
const PAIRS: usize = 4;

/// In the order of [`Register::FLAGS`].
const FLAG_MEANINGS: [&str; 8] = [
    "Sign",
    "Zero",
    "A copy of bit 5",
    "Half carry",
    "A copy of bit 3",
    "Parity or overflow",
    "Subtract",
    "Carry",
];

struct Editing {
    register: Register,
    typed: String,
}

#[derive(Default)]
pub(crate) struct Registers {
    editing: Option<Editing>,
}

impl Registers {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) {
        let is_narrow = ui.available_width() < WIDTH;
        ScrollArea::new([is_narrow, true]).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y =
                ((ui.available_height() - SNUG_HEIGHT) / 8.0).clamp(1.0, 4.0).floor();
            let rows: Vec<_> = (0..ROWS).map(|_| ui.allocate_space(vec2(WIDTH, HEIGHT))).collect();
            for (index, (name, register)) in Register::WHOLE.into_iter().enumerate() {
                let (column, row) = cell_of(index);
                let (_, row) = rows[row];
                let corner = row.min + vec2(82.0 * column as f32, 0.0);
                self.field(
                    ui,
                    view,
                    name,
                    register,
                    Rect::from_min_size(corner, vec2(78.0, HEIGHT)),
                );
            }
            ui.horizontal(|ui| flags(ui, view));
            ui.separator();
            board(ui, view);
        });
    }

    fn field(&mut self, ui: &mut Ui, view: &mut View, name: &str, register: Register, rect: Rect) {
        let value = view.machine().registers().get(register);
        let digits = format!("{:X}", register.greatest()).len();
        let text = format!("{value:0digits$X}");
        let id = Id::new(register);
        let place = rect.with_min_x(rect.right() - 42.0);
        let beside = place.left_center() - vec2(4.0, 0.0);
        ui.painter().text(beside, Align2::RIGHT_CENTER, name.to_uppercase(), MONO, theme::DIM);

        if let Some(editing) = self.editing.as_mut().filter(|it| it.register == register) {
            let edit = TextEdit::singleline(&mut editing.typed).id(id).font(MONO).char_limit(200);
            if !ui.place(place, edit.vertical_align(egui::Align::Center)).has_focus() {
                let typed = editing.typed.trim();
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
        let fill = if response.is_pointer_button_down_on() {
            theme::SELECTED
        } else if response.hovered() {
            theme::RAISED
        } else {
            theme::CHROME
        };
        ui.painter().rect_filled(place, 2.0, fill);
        let colour = if has_changed(view, register) { theme::RED } else { theme::TEXT };
        Text::of(&text, colour).paint(ui, place.left_center() + vec2(6.0, 0.0));
        let response = response.on_hover_ui(|ui| {
            let label =
                view.symbols().label(value).filter(|_| matches!(register, Register::Word(_)));
            ui.monospace(format!("{value} {}", label.unwrap_or_default()));
            ui.label("Click, type hex or an expression, and press Enter");
        });
        if response.clicked() {
            select(ui.ctx(), id, 0..digits);
            ui.memory_mut(|memory| memory.request_focus(id));
            self.editing = Some(Editing { register, typed: text });
            ui.request_repaint();
        }
    }
}

/// The column and row of the register with this index. Three columns of pairs are filled from the
/// top down, and then the rows under them from left to right.
fn cell_of(index: usize) -> (usize, usize) {
    match index.checked_sub(COLUMNS * PAIRS) {
        None => (index / PAIRS, index % PAIRS),
        Some(rest) => (rest % COLUMNS, PAIRS + rest / COLUMNS),
    }
}

fn has_changed(view: &View, register: Register) -> bool {
    let value = view.machine().registers().get(register);
    view.before.is_some_and(|before| before.registers.get(register) != value)
}

fn flags(ui: &mut Ui, view: &mut View) {
    ui.spacing_mut().item_spacing.x = 3.0;
    let (_, label) = ui.allocate_space(vec2(33.0, HEIGHT));
    ui.painter().text(label.right_center(), Align2::RIGHT_CENTER, "F", MONO, theme::DIM);
    for ((name, flag), meaning) in Register::FLAGS.into_iter().zip(FLAG_MEANINGS) {
        let (rect, response) = ui.allocate_exact_size(vec2(23.0, HEIGHT), Sense::CLICK);
        let is_set = view.machine().registers().get(flag) == 1;
        let (fill, ink) =
            if is_set { (theme::BLUE, theme::CHROME) } else { (theme::CHROME, theme::DIM) };
        let edge = if has_changed(view, flag) { theme::RED } else { fill };
        ui.painter().rect(rect, 2.0, fill, (1.5, edge), egui::StrokeKind::Inside);
        let letter = name.trim_end_matches('f').to_uppercase();
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, letter, MONO, ink);
        if response.on_hover_text(format!("{meaning}. Click to change it")).clicked() {
            view.command(format!("set %{name} = {}", u8::from(!is_set)));
        }
    }
}

fn board(ui: &mut Ui, view: &View) {
    let machine = view.machine();
    let now @ Time(tstates) = machine.now();
    let blank = if now.line() < VBLANK_LINES { ", blank" } else { "" };
    let cpu = match (machine.takes_interrupt(), machine.is_idle()) {
        (true, _) => "interrupt comes next",
        (_, true) => "waiting for a frame",
        _ => "executing",
    };
    let facts = [
        ("Frame", now.frame().to_string()),
        ("Beam", format!("line {} + {} T{blank}", now.line(), tstates % LINE_TSTATES)),
        ("T-states", tstates.to_string()),
        ("Elapsed", view.before.map_or("0".into(), |before| elapsed(before.time, now))),
        (
            "Watchdog",
            format!("{} of {} frames", machine.watchdog_count(), machine.watchdog_limit()),
        ),
        ("CPU", cpu.into()),
    ];
    ui.spacing_mut().item_spacing.y = 2.0;
    for (name, value) in facts {
        line(ui, Text::of(name, theme::DIM).tab(9).then(value, theme::TEXT), None);
    }
}

/// The time since the stop before.
fn elapsed(Time(from): Time, Time(to): Time) -> String {
    format!("{}{} T", if to < from { "-" } else { "" }, to.abs_diff(from))
}
