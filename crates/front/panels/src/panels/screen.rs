//! The screen as the beam has drawn it, with the ghosts' reasons on it, and the tile map behind it.

use egui::{Align2, Color32, CursorIcon, ScrollArea, Sense, Ui, vec2};
use pacboard_debugger::TILE_TSTATES;
use pacboard_ghosts::Point;
use pacboard_machine::{BeamLine, LINE_TSTATES, Machine, Output, TileAddresses, Time, Turn};
use pacboard_view::{Fit, Overlays};

use super::ghosts::choose_who_is_on_the_maze;
use crate::renderer::Bitmap;
use crate::theme;
use crate::view::{OnMaze, Request, View};
use crate::widgets::{Shown, tell};

/// The side of a tile.
const TILE: usize = 8;
const PIXELS_PER_TSTATE: usize = 2;
/// The picture is stretched if a whole magnification would give it less than this share of its room.
const LEAST_SHARE: f32 = 0.74;

pub(super) fn screen(ui: &mut Ui, view: &mut View) {
    let session = view.debugger.session();
    let machine = session.machine();
    let picture = machine.picture_so_far();
    let (width, height) = picture.size();
    // The whole panel is drawn on, as a target may be outside the picture.
    let pixels = ui.available_size() * ui.pixels_per_point();
    let size = (pixels.x as usize, pixels.y as usize);
    let mut maze = pacboard_view::View::new(overlays(*view.on_maze), session);
    let room = (pixels / vec2(width as f32, height as f32)).min_elem();
    maze.look.fit = if room.floor() < LEAST_SHARE * room { Fit::Fill } else { Fit::Integer };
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
        let turn = view.turn().filter(|turn| maze.explains_turn && turn.target.is_some());
        if turn.is_some_and(|turn| drag_target(ui, view, &shown, turn.time)) {
            return;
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

/// Lets the user drag a new target for the call of the chooser that began at `entry`, which the
/// program then makes again. Returns whether they are doing so.
fn drag_target(ui: &Ui, view: &mut View, shown: &Shown, entry: Time) -> bool {
    let response = shown.response.interact(Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
    let is_dropped = response.drag_stopped_by(egui::PointerButton::Primary);
    let is_dragged = is_dropped || response.dragged_by(egui::PointerButton::Primary);
    let Some(pointer) = ui.ctx().pointer_interact_pos().filter(|_| is_dragged) else {
        return false;
    };
    let pointer = response.rect.clamp(pointer);
    let is_flipped = view.machine().output(Output::FlipScreen);
    let offset = if is_flipped { shown.rect.max - pointer } else { pointer - shown.rect.min };
    let tile = (offset / (shown.zoom * TILE as f32)).floor();
    let target = Point::of_column_and_row(tile.x as i32, tile.y as i32);
    if is_dropped {
        if view.machine().now() != entry {
            view.go_to_time(entry);
        }
        view.command(format!("set %de = {target}"));
    } else {
        let radius = shown.zoom * TILE as f32;
        ui.painter().circle_stroke(pointer, radius, (2.0, theme::ACCENT));
        let above = pointer - vec2(0.0, radius + 2.0);
        ui.painter().text(above, Align2::CENTER_BOTTOM, target, theme::MONO, theme::ACCENT);
    }
    true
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
    let drawn =
        PIXELS_PER_TSTATE * (tstates % LINE_TSTATES).saturating_sub(TILE_TSTATES.start) as usize;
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
