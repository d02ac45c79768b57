//! The toolbar and the docked panels: all of the window that needs no display.

use std::collections::VecDeque;

use egui::{
    CentralPanel, Color32, Context, Frame, FullOutput, Pos2, RawInput, Rect, Stroke, Ui, UiBuilder,
    Visuals, WidgetText, vec2,
};
use egui_tiles::{SimplificationOptions, TabState, Tile, TileId, Tiles, Tree, UiResponse};
use pacboard_debugger::{Debugger, Line};
use pacboard_ghosts::Tracker;
use pacboard_session::Host;

use crate::panels::{Panel, Panels};
use crate::view::{Findings, Place, Request, Snapshot, View};
use crate::{layout, theme, toolbar};

pub(crate) struct Workbench {
    context: Context,
    scale: f32,
    tree: Tree<Panel>,
    /// The layout is the standard one, and has yet to be suited to the program.
    is_fresh: bool,
    panels: Panels,
    place: Place,
    findings: Findings,
    /// The latest stop, and the one before.
    stops: [Option<Snapshot>; 2],
    requests: VecDeque<Request>,
    has_news: bool,
}

impl Workbench {
    pub(crate) fn new(layout: Option<&str>, scale: f32) -> Self {
        let (context, tree) = (Context::default(), layout.and_then(layout::parse));
        theme::install(&context);
        Self {
            context,
            scale,
            is_fresh: tree.is_none(),
            tree: tree.unwrap_or_else(layout::standard),
            panels: Panels::default(),
            place: Place::default(),
            findings: Findings::default(),
            stops: [None, None],
            requests: VecDeque::new(),
            has_news: true,
        }
    }

    pub(crate) fn context(&self) -> &Context {
        &self.context
    }

    pub(crate) fn layout(&self) -> String {
        layout::store(&self.tree)
    }

    /// Whether something of its own has changed since it was shown.
    pub(crate) fn has_news(&self) -> bool {
        self.has_news
    }

    pub(crate) fn print(&mut self, line: &str) {
        self.say(line, theme::GREEN);
    }

    fn say(&mut self, line: &str, colour: Color32) {
        self.panels.console.add(line, colour);
        self.has_news = true;
    }

    /// Moves the debugger's output to the console.
    pub(crate) fn hear(&mut self, debugger: &mut Debugger) {
        for line in debugger.take_output() {
            match line {
                Line::Result(text) => self.say(&text, theme::TEXT),
                Line::Note(text) => self.say(&text, theme::DIM),
            }
        }
    }

    pub(crate) fn bring_forward(&mut self, panel: Panel) {
        self.tree.make_active(|_, tile| *tile == Tile::Pane(panel));
    }

    /// Does what has been asked. Whatever follows the start of a run waits for the next call.
    pub(crate) fn obey(&mut self, debugger: &mut Debugger, host: &mut dyn Host) {
        let was_running = debugger.is_running();
        while debugger.is_running() == was_running
            && let Some(request) = self.requests.pop_front()
        {
            self.has_news = true;
            match request {
                Request::Command(line) => self.execute(&line, debugger, host),
                Request::Complain(error) => self.complain(&error),
                Request::Pause => debugger.pause(),
                Request::ShowCode(address) => {
                    self.place.cursor = Some(address);
                    self.place.reveal(address);
                    if debugger.session().symbols().sources().around(address).is_none() {
                        self.bring_forward(Panel::Disassembly);
                    }
                }
                Request::ShowMemory(address) => {
                    self.panels.memory.reveal(address);
                    self.bring_forward(Panel::Memory);
                }
                Request::ResetLayout => (self.tree, self.is_fresh) = (layout::standard(), true),
            }
        }
    }

    fn execute(&mut self, line: &str, debugger: &mut Debugger, host: &mut dyn Host) {
        self.say(&format!("> {line}"), theme::BLUE);
        self.panels.console.scroll_to_end();
        let outcome = debugger.execute(line, host);
        self.hear(debugger);
        if let Err(error) = outcome {
            self.complain(&error.to_string());
        }
    }

    fn complain(&mut self, error: &str) {
        self.say(&format!("error: {error}"), theme::RED);
        self.bring_forward(Panel::Console);
    }

    /// Lays everything out for a window of `size` pixels.
    pub(crate) fn show(
        &mut self,
        mut input: RawInput,
        size: [usize; 2],
        debugger: &Debugger,
    ) -> FullOutput {
        self.has_news = false;
        self.follow(debugger);
        // A smaller window shows a corner of this.
        let points = (vec2(size[0] as f32, size[1] as f32) / self.scale).max(vec2(320.0, 240.0));
        input.screen_rect = Some(Rect::from_min_size(Pos2::ZERO, points));
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(self.scale);

        let view = View {
            debugger,
            before: self.stops[usize::from(!debugger.is_running())].as_ref(),
            findings: &mut self.findings,
            place: &mut self.place,
            requests: &mut self.requests,
        };
        let mut dock = Dock { panels: &mut self.panels, view };
        self.context.run_ui(input, |ui| {
            let bar = Frame::new().fill(theme::CHROME).inner_margin(6);
            egui::Panel::top("toolbar")
                .frame(bar)
                .show_inside(ui, |ui| toolbar::show(ui, &mut dock.view));
            CentralPanel::no_frame()
                .frame(Frame::new().fill(theme::PANEL))
                .show_inside(ui, |ui| self.tree.ui(&mut dock, ui));
        })
    }

    /// Notices that the machine has stopped somewhere new, or has been changed.
    fn follow(&mut self, debugger: &Debugger) {
        let session = debugger.session();
        if std::mem::take(&mut self.is_fresh) {
            if session.symbols().sources().files().iter().any(|file| !file.lines.is_empty()) {
                self.bring_forward(Panel::Source);
            }
            if Tracker::new(session.symbols()).is_ok() {
                self.bring_forward(Panel::Ghosts);
            }
        }
        if debugger.is_running() && self.stops[0].is_some() {
            return;
        }
        let (now, latest) = (Snapshot::of(session.machine()), self.stops[0].as_ref());
        if latest.is_none_or(|it| (it.time, it.registers.pc) != (now.time, now.registers.pc)) {
            self.place.cursor = None;
            self.place.reveal(now.registers.pc);
        }
        if latest != Some(&now) {
            self.stops[1] = self.stops[0].replace(now);
            self.findings = Findings::default();
        }
    }
}

/// Tells the docking library what is in its tiles, and how they look.
struct Dock<'a> {
    panels: &'a mut Panels,
    view: View<'a>,
}

impl egui_tiles::Behavior<Panel> for Dock<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, panel: &mut Panel) -> UiResponse {
        // A panel that is squeezed is cut off, so that none has to cope with having no room.
        let inside = ui.max_rect().shrink(5.0);
        let room = Rect::from_min_size(inside.min, inside.size().max(vec2(200.0, 64.0)));
        let mut child =
            ui.new_child(UiBuilder::new().id(egui::Id::new(panel.name())).max_rect(room));
        child.shrink_clip_rect(ui.max_rect());
        self.panels.show(*panel, &mut child, &mut self.view);
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, panel: &Panel) -> WidgetText {
        panel.title().into()
    }

    fn tab_title_for_tile(&mut self, tiles: &Tiles<Panel>, id: TileId) -> WidgetText {
        tiles.get_pane(&id).map_or("Group".into(), |panel| panel.title().into())
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..Default::default() }
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        3.0
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Panel>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(&self, _: &Visuals, _: &Tiles<Panel>, _: TileId, tab: &TabState) -> Color32 {
        if tab.active { theme::ACCENT } else { theme::DIM }
    }
}
