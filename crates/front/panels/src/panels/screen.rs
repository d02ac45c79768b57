//! The screen as the beam has drawn it, with the ghosts' reasons on it, and the tile map behind it.

use egui::{Color32, ScrollArea, Ui};
use pacboard_machine::{BeamLine, LINE_TSTATES, Machine, Output, TileAddresses, Time, Turn};
use pacboard_view::Overlays;

use super::ghosts::choose_who_is_on_the_maze;
use crate::renderer::Bitmap;
use crate::theme;
use crate::view::{OnMaze, Request, View};
use crate::widgets::{Shown, tell};

/// The side of a tile.
const TILE: usize = 8;
/// The T-state of a scan line at which its first tile is fetched.
const FIRST_TILE: u64 = 32;
const PIXELS_PER_TSTATE: usize = 2;

pub(super) fn screen(ui: &mut Ui, view: &mut View) {
    let session = view.debugger.session();
    let machine = session.machine();
    let picture = machine.picture_so_far();
    let (width, height) = picture.size();
    // The whole panel is drawn on, as a target may be outside the picture.
    let pixels = ui.available_size() * ui.pixels_per_point();
    let size = (width.max(pixels.x as usize), height.max(pixels.y as usize));
    let mut maze = pacboard_view::View::new(overlays(*view.on_maze), session);
    maze.explains_turn = match *view.on_maze {
        OnMaze::ThisTurn => view.turn().is_some(),
        OnMaze::Only(ghost) => view.turn().is_some_and(|turn| turn.ghost() == Some(ghost)),
        OnMaze::AllGhosts | OnMaze::Nobody => false,
    };
    maze.draw_maze(session, &picture, size);

    centred(ui, Bitmap::of_canvas(maze.canvas()), |ui, whole| {
        let area = maze.canvas().picture_area();
        let rect = whole.area([area.left, area.top], [area.width, area.height]);
        let shown = Shown { rect, zoom: rect.width() / width as f32, ..whole };
        if view.stopped_at().is_some() && !maze.explains_turn {
            beam(ui, machine, &shown, [width, height]);
        }
        if let Some([column, row]) = shown.hovered_cell(ui, TILE) {
            if machine.output(Output::FlipScreen) {
                inspect(view, &shown, width / TILE - 1 - column, height / TILE - 1 - row);
            } else {
                inspect(view, &shown, column, row);
            }
        }
        if session.tracker().is_some() {
            shown.response.context_menu(|ui| choose_who_is_on_the_maze(ui, view));
        }
    });
}

fn overlays(on_maze: OnMaze) -> Overlays {
    let only = if let OnMaze::Only(ghost) = on_maze { Some(ghost) } else { None };
    Overlays {
        targets: on_maze == OnMaze::AllGhosts || only.is_some(),
        only,
        ..Overlays::default()
    }
}

pub(super) fn tile_map(ui: &mut Ui, view: &mut View) {
    let machine = view.machine();
    let pixel = |x, y| {
        let tile = machine.tile_at(x / TILE, y / TILE);
        machine.video().tile_pixel(machine.peek(tile.code), machine.peek(tile.colour), x, y)
    };
    centred(ui, Bitmap::new(machine.picture().size().into(), pixel), |ui, shown| {
        if let Some([column, row]) = shown.hovered_cell(ui, TILE) {
            inspect(view, &shown, column, row);
        }
    });
}

fn centred(ui: &mut Ui, bitmap: Bitmap, decorate: impl FnOnce(&Ui, Shown)) {
    let room = ui.available_size();
    // Left to itself, egui may add a bar for a rounding error, and then the other to make room.
    let scrolls = [0, 1].map(|axis| bitmap.size[axis] as f32 > room[axis] * ui.pixels_per_point());
    ScrollArea::new(scrolls).auto_shrink(false).show(ui, |ui| {
        ui.vertical_centered(|ui| {
            let shown = Shown::new(ui, bitmap, room);
            decorate(ui, shown);
        });
    });
}

/// Most monitors lie on their side, so that scan lines run down the screen.
fn beam(ui: &Ui, machine: &Machine, shown: &Shown, [width, height]: [usize; 2]) {
    let Time(tstates) = machine.now();
    let drawn = PIXELS_PER_TSTATE * (tstates % LINE_TSTATES).saturating_sub(FIRST_TILE) as usize;
    let (line, spot) = match machine.beam_line() {
        None => return,
        Some(BeamLine::Row(y)) => (shown.area([0, y], [width, 1]), [drawn.min(width - 1), y]),
        Some(BeamLine::Column(x)) => {
            let drawn = drawn.min(height - 1);
            let runs_up = machine.picture().turn() == Turn::Anticlockwise;
            (shown.area([x, 0], [1, height]), [x, if runs_up { height - 1 - drawn } else { drawn }])
        }
    };
    ui.painter().rect_filled(line, 0.0, Color32::from_white_alpha(140));
    ui.painter().rect_filled(shown.area(spot, [1, 1]).expand(2.0), 0.0, theme::ACCENT);
}

fn inspect(view: &mut View, shown: &Shown, column: usize, row: usize) {
    let TileAddresses { code: address, colour } = view.machine().tile_at(column, row);
    let text = format!(
        "Column {column}, row {row}\n${address:04X}: tile ${:02X}\n${colour:04X}: colour ${:02X}",
        view.machine().peek(address),
        view.machine().peek(colour)
    );
    tell(&shown.response, text);
    if shown.response.clicked() {
        view.ask(Request::ShowMemory(address));
    }
}
