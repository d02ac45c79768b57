//! The screen as the beam has drawn it, and the tile map behind it.

use egui::{Color32, ScrollArea, Ui, vec2};
use pacboard_machine::{LINE_TSTATES, Machine, Output, Picture, VBLANK_LINES};

use crate::canvas::Bitmap;
use crate::theme;
use crate::view::{Request, View};
use crate::widgets::{Shown, tell};

const SIZE: [usize; 2] = [Picture::WIDTH, Picture::HEIGHT];
const COLUMNS: usize = Picture::WIDTH / 8;
const ROWS: usize = Picture::HEIGHT / 8;
const COLOURS: u16 = 0x400;
/// The T-state of a scan line at which its first tile is fetched.
const FIRST_TILE: u64 = 32;

pub(super) fn screen(ui: &mut Ui, view: &mut View) {
    let machine = view.machine();
    let picture = machine.picture_so_far();
    centred(ui, Bitmap::new(SIZE, |x, y| picture.pixel(x, y)), |ui, shown| {
        if view.stopped_at().is_some() {
            beam(ui, machine, shown);
        }
        if let Some([column, row]) = shown.hovered_cell(ui, [8, 8]) {
            let is_flipped = machine.output(Output::FlipScreen);
            let cell =
                if is_flipped { [COLUMNS - 1 - column, ROWS - 1 - row] } else { [column, row] };
            inspect(view, shown, cell);
        }
    });
}

pub(super) fn tile_map(ui: &mut Ui, view: &mut View) {
    let machine = view.machine();
    let pixel = |x, y| {
        let address = tile_address([x / 8, y / 8]);
        machine.tile_pixel(machine.peek(address), machine.peek(address + COLOURS), x, y)
    };
    centred(ui, Bitmap::new(SIZE, pixel), |ui, shown| {
        if let Some(cell) = shown.hovered_cell(ui, [8, 8]) {
            inspect(view, shown, cell);
        }
    });
}

fn centred(ui: &mut Ui, bitmap: Bitmap, decorate: impl FnOnce(&Ui, &Shown)) {
    let room = ui.available_size();
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        ui.vertical_centered(|ui| {
            let shown = Shown::new(ui, bitmap, room);
            decorate(ui, &shown);
        });
    });
}

/// The monitor lies on its side, so scan lines run down the screen, and follow from right to left.
fn beam(ui: &Ui, machine: &Machine, shown: &Shown) {
    let now = machine.now();
    let Some(line) = now.line().checked_sub(VBLANK_LINES) else { return };
    let x = Picture::WIDTH - 1 - line as usize;
    let y = (2 * (now.0 % LINE_TSTATES).saturating_sub(FIRST_TILE) as usize).min(SIZE[1] - 1);
    ui.painter().rect_filled(shown.area([x, 0], [1, SIZE[1]]), 0.0, Color32::from_white_alpha(140));
    let spot = shown.area([x, y], [1, 1]).expand2(vec2(2.0, 2.0));
    ui.painter().rect_filled(spot, 0.0, theme::ACCENT);
}

fn inspect(view: &mut View, shown: &Shown, cell @ [column, row]: [usize; 2]) {
    let (machine, address) = (view.machine(), tile_address(cell));
    let colour = address + COLOURS;
    let text = format!(
        "Column {column}, row {row}\n${address:04X}: tile ${:02X}\n${colour:04X}: colour ${:02X}",
        machine.peek(address),
        machine.peek(colour)
    );
    tell(&shown.response, text);
    if shown.response.clicked() {
        view.ask(Request::ShowMemory(address));
    }
}

/// Where the code of a tile of the upright screen is. The two rows at each end run across.
fn tile_address([column, row]: [usize; 2]) -> u16 {
    let from_right = COLUMNS - 1 - column;
    0x4000
        + match row {
            0..2 => 0x3C2 + 32 * row + from_right,
            2..34 => 0x040 + 32 * from_right + (row - 2),
            _ => 0x002 + 32 * (row - 34) + from_right,
        } as u16
}
