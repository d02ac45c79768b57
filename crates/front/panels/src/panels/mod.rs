//! What each [`Panel`] shows.

mod bus;
mod c_hover;
mod code;
mod console;
mod disassembly;
mod ghost_stops;
mod ghosts;
mod go_to;
mod graphics;
mod memory;
mod menus;
mod painting;
mod patches;
mod points;
mod profiler;
mod registers;
mod screen;
mod source;
mod sprites;
mod timeline;
mod trail;
mod voices;

use egui::Ui;

pub(crate) use ghost_stops::run_to_next_choice;

use crate::panel::Panel;
use crate::view::View;
use crate::widgets::hint;

/// What the panels remember between redraws.
#[derive(Default)]
pub(crate) struct Panels {
    pub(crate) console: console::Console,
    pub(crate) memory: memory::Memory,
    disassembly: disassembly::Disassembly,
    source: source::Source,
    registers: registers::Registers,
    tiles: graphics::Tiles,
    breakpoints: points::Breakpoints,
    watches: points::Watches,
    timeline: timeline::TimelinePanel,
    /// Of the source and the disassembly, the one that was clicked on last.
    pub(crate) code_in_use: Option<Panel>,
}

impl Panels {
    pub(crate) fn show(&mut self, panel: Panel, ui: &mut Ui, view: &mut View) {
        use Panel::*;
        if matches!(panel, Source | Disassembly)
            && ui.input(|input| input.pointer.any_pressed())
            && ui.rect_contains_pointer(ui.max_rect())
        {
            self.code_in_use = Some(panel);
        }
        match panel {
            Screen | TileMap | Tiles | Sprites | Palette | Voices | Timeline
                if view.machine().is_bare_cpu() =>
            {
                hint(ui, "This program runs on a bare CPU, which has no picture or sound.");
            }
            Disassembly => self.disassembly.show(ui, view),
            Source => self.source.show(ui, view),
            Console => self.console.show(ui, view),
            Registers => self.registers.show(ui, view),
            Screen => screen::screen(ui, view),
            TileMap => screen::tile_map(ui, view),
            Tiles => self.tiles.show(ui, view),
            Sprites => sprites::show(ui, view),
            Palette => graphics::palette(ui, view),
            Memory => self.memory.show(ui, view),
            Ghosts => ghosts::show(ui, view),
            Profiler => profiler::show(ui, view),
            Voices => voices::show(ui, view),
            CallStack => trail::call_stack(ui, view),
            Timeline => self.timeline.show(ui, view),
            Bus => bus::show(ui, view),
            Recent => trail::recent(ui, view),
            Breakpoints => self.breakpoints.show(ui, view),
            Watches => self.watches.show(ui, view),
            Patches => patches::show(ui, view),
        }
    }
}
