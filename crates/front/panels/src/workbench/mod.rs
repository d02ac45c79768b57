//! The toolbar and the docked panels: events in, pixels out.

mod command_box;
mod requests;
#[cfg(test)]
pub(crate) mod rig;
mod stops;

use std::collections::VecDeque;
use std::time::Duration;

use egui::{
    CentralPanel, Color32, Context, CursorIcon, Frame, FullOutput, Key, OutputCommand, Pos2, Rect,
    Vec2,
};
use pacboard_debugger::{Debugger, Line};
use pacboard_session::Host;

use crate::dock::Dock;
use crate::event::{Event, Update, Zoom};
use crate::input::Input;
use crate::layout::{Layout, Named};
use crate::panel::Panel;
use crate::panels::Panels;
use crate::place::Place;
use crate::question::Question;
use crate::renderer::Renderer;
use crate::routine::Editor;
use crate::view::{Findings, OnMaze, Request, Snapshot, View, is_program_running};
use crate::{theme, toolbar};

/// Sizes are in points, which are pixels at a scale of 1. This fits beside the game at 1080p.
const USUAL_SIZE: [u16; 2] = [1240, 800];
/// A smaller window shows a corner of one of this size.
const SMALLEST: Vec2 = Vec2::new(320.0, 240.0);
/// While the debugger has work to do, the panels are drawn no more often than this.
const BUSY_REDRAW: Duration = Duration::from_millis(66);
const CLOSING_KEY: Key = Key::F12;
/// In percent.
const ZOOMS: [u16; 10] = [50, 67, 80, 90, 100, 110, 125, 150, 200, 300];
const NO_ZOOM: u16 = 100;

/// All of the debugger's window but the window itself.
pub struct Workbench {
    context: Context,
    /// The pixels to a point, before the zoom.
    ui_scale: f32,
    input: Input,
    renderer: Renderer,
    cursor: CursorIcon,
    is_closing_key_down: bool,
    wants_to_close: bool,
    wants_keyboard: bool,

    layout: Layout,
    /// The layout is the standard one, and has yet to be suited to the program.
    is_fresh: bool,
    panels: Panels,
    place: Place,
    on_maze: OnMaze,
    findings: Findings,
    latest_stop: Option<Snapshot>,
    stop_before: Option<Snapshot>,
    /// The debugger's count of its stops, when one was last looked at.
    stops_seen: u64,
    /// The layout that suited the latest stop that any did.
    suited: Option<Named>,
    is_surveying: bool,
    question: Option<Question>,
    editor: Editor,
    wants_patch: bool,
    requests: VecDeque<Request>,

    drawn: Option<Drawn>,
    /// Something of the workbench's own has changed since then.
    has_news: bool,
}

/// What the pixels show.
struct Drawn {
    revision: u64,
    was_running: bool,
    time: Duration,
    /// How long after that a tooltip or an animation is due.
    lasts: Duration,
}

impl Drawn {
    fn shows(&self, debugger: &Debugger) -> bool {
        self.revision == debugger.revision() && self.was_running == debugger.is_running()
    }
}

impl Workbench {
    /// `layout` is what [`layout`](Self::layout) returned in an earlier run. `ui_scale` enlarges
    /// everything.
    pub fn new(layout: Option<&str>, ui_scale: f32) -> Self {
        let scale = if ui_scale.is_finite() { ui_scale.clamp(0.5, 4.0) } else { 1.0 };
        let stored = layout.and_then(Layout::parse);
        let size = stored.as_ref().and_then(|stored| stored.size).unwrap_or(USUAL_SIZE);
        let size = (Vec2::from(size.map(f32::from)).max(SMALLEST) * scale).round();
        let context = Context::default();
        theme::install(&context);
        Self {
            context,
            ui_scale: scale,
            input: Input::default(),
            renderer: Renderer::new([size.x as usize, size.y as usize]),
            cursor: CursorIcon::default(),
            is_closing_key_down: false,
            wants_to_close: false,
            wants_keyboard: false,
            is_fresh: stored.is_none(),
            layout: stored.unwrap_or_default(),
            panels: Panels::default(),
            place: Place::default(),
            on_maze: OnMaze::default(),
            findings: Findings::default(),
            latest_stop: None,
            stop_before: None,
            stops_seen: 0,
            suited: None,
            is_surveying: false,
            question: None,
            editor: Editor::default(),
            wants_patch: false,
            requests: VecDeque::new(),
            drawn: None,
            has_news: true,
        }
    }

    /// The width and height in pixels. At first they are those of the stored layout.
    pub fn size(&self) -> [usize; 2] {
        self.renderer.size()
    }

    /// Takes this width and height, or the nearest that can be drawn.
    pub fn resize(&mut self, size: [usize; 2]) {
        if self.renderer.resize(size) {
            self.drawn = None;
        }
    }

    /// `0xAARRGGBB`, row by row. The alpha is to be ignored.
    pub fn pixels(&self) -> &[u32] {
        self.renderer.pixels()
    }

    /// The arrangement of the panels and the size, to be stored for another run.
    pub fn layout(&self) -> String {
        let size = self.size().map(|pixels| (pixels as f32 / self.ui_scale).round() as u16);
        self.layout.store(Some(size))
    }

    /// The pixels to a point.
    pub fn scale(&self) -> f32 {
        self.ui_scale * f32::from(self.zoom()) / f32::from(NO_ZOOM)
    }

    fn zoom(&self) -> u16 {
        self.layout.zoom.filter(|zoom| ZOOMS.contains(zoom)).unwrap_or(NO_ZOOM)
    }

    fn change_zoom(&mut self, change: Zoom) {
        let now = self.zoom();
        let zoom = match change {
            Zoom::In => ZOOMS.into_iter().find(|&zoom| zoom > now).unwrap_or(now),
            Zoom::Out => ZOOMS.into_iter().rfind(|&zoom| zoom < now).unwrap_or(now),
            Zoom::Reset => NO_ZOOM,
        };
        self.layout.zoom = Some(zoom).filter(|&zoom| zoom != NO_ZOOM);
        self.has_news = true;
    }

    /// Whether keys are meant for the debugger even if the game's window has them. That is so from
    /// a stop at a point until the program runs on.
    pub fn wants_keyboard(&self) -> bool {
        self.wants_keyboard
    }

    /// Whether the user has pressed "Download patch" since the last call.
    pub fn take_wish_for_patch(&mut self) -> bool {
        std::mem::take(&mut self.wants_patch)
    }

    /// Adds a line to the console.
    pub fn print(&mut self, line: &str) {
        self.say(line, theme::GREEN);
    }

    /// Queues an event for the next updates.
    pub fn send(&mut self, event: Event) {
        // Closing waits for the release, or the key would repeat in the game's window and open it.
        if let Event::Key { key: CLOSING_KEY, pressed } = event {
            self.wants_to_close |= self.is_closing_key_down && !pressed;
            self.is_closing_key_down = pressed;
        }
        if let Event::Zoom(change) = event {
            self.change_zoom(change);
        }
        if matches!(event, Event::Text(_))
            && !self.is_typed_in()
            && !self.layout.shows(Panel::Console)
        {
            self.bring_forward(Panel::Console);
        }
        self.input.add(event, self.scale());
    }

    /// Whether events are still queued. An update takes them only up to the next key or click.
    pub(crate) fn has_events(&self) -> bool {
        self.input.is_waiting()
    }

    /// Moves the debugger's output to the console, redraws if need be, and carries out the user's
    /// commands. `now` is the time since any fixed moment.
    ///
    /// It runs the program only to hurry to a ghost's next choice, and a command that searches
    /// history is only begun. Call it once a frame, and then [`Debugger::run`] if the debugger is running.
    pub fn update(
        &mut self,
        debugger: &mut Debugger,
        host: &mut dyn Host,
        now: Duration,
    ) -> Update {
        self.drain_output(debugger);
        self.survey(debugger);
        let redrawn = self.is_stale(debugger, now);
        let copied = if redrawn { self.redraw(debugger, now) } else { None };
        // This comes last, so that a step is over before it is drawn.
        self.apply_requests(debugger, host);
        self.follow_keyboard(debugger);
        let wants_to_close = std::mem::take(&mut self.wants_to_close);
        Update { redrawn, copied, cursor: self.cursor, wants_to_close }
    }

    fn say(&mut self, line: &str, colour: Color32) {
        self.panels.console.add(line, colour);
        self.has_news = true;
    }

    fn drain_output(&mut self, debugger: &mut Debugger) {
        for line in debugger.take_output() {
            match line {
                Line::Result(text) => self.say(&text, theme::TEXT),
                Line::Note(text) => self.say(&text, theme::DIM),
            }
        }
    }

    pub(crate) fn bring_forward(&mut self, panel: Panel) {
        self.layout.bring_forward(panel);
        self.has_news = true;
    }

    pub(crate) fn choose_layout(&mut self, name: Option<Named>) {
        self.layout.choose(name);
        self.has_news = true;
    }

    fn is_stale(&self, debugger: &Debugger, now: Duration) -> bool {
        let Some(drawn) = &self.drawn else { return true };
        let age = now.saturating_sub(drawn.time);
        let has_changed = !drawn.shows(debugger) || self.has_news || age >= drawn.lasts;
        let is_busy = debugger.is_running() || self.is_surveying;
        let may_draw = !is_busy || age >= BUSY_REDRAW;
        self.has_events() || has_changed && may_draw
    }

    /// Returns what the user has copied.
    fn redraw(&mut self, debugger: &Debugger, now: Duration) -> Option<String> {
        self.suit_layout(debugger);
        if self.drawn.as_ref().is_none_or(|drawn| !drawn.shows(debugger)) {
            self.notice_stop(debugger);
        }
        self.has_news = false;
        let mut output = self.lay_out(debugger, now);
        let delays = output.viewport_output.values().map(|viewport| viewport.repaint_delay);
        self.drawn = Some(Drawn {
            revision: debugger.revision(),
            was_running: debugger.is_running(),
            time: now,
            lasts: delays.min().unwrap_or(Duration::MAX),
        });
        self.cursor = output.platform_output.cursor_icon;
        let copied = output.platform_output.commands.drain(..).find_map(|command| match command {
            OutputCommand::CopyText(text) => Some(text),
            _ => None,
        });
        self.renderer.paint(&self.context, output);
        copied
    }

    fn lay_out(&mut self, debugger: &Debugger, now: Duration) -> FullOutput {
        let points = Vec2::from(self.size().map(|pixels| pixels as f32)) / self.scale();
        let mut input = self.input.take_batch();
        input.time = Some(now.as_secs_f64());
        input.screen_rect = Some(Rect::from_min_size(Pos2::ZERO, points.max(SMALLEST)));
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(self.scale());

        let is_in_source = self.is_in_source();
        let before =
            if is_program_running(debugger) { &self.latest_stop } else { &self.stop_before };
        let view = View {
            debugger,
            before: before.as_ref(),
            is_surveying: self.is_surveying,
            findings: &mut self.findings,
            place: &mut self.place,
            on_maze: &mut self.on_maze,
            requests: &mut self.requests,
        };
        let mut dock =
            Dock { panels: &mut self.panels, view, new_in_front: Vec::new(), is_rearranged: false };
        self.context.run_ui(input, |ui| {
            let bar = Frame::new().fill(theme::CHROME).inner_margin(6);
            egui::Panel::top("toolbar").frame(bar).show_inside(ui, |ui| {
                toolbar::show(ui, &mut dock.view, &self.layout, is_in_source)
            });
            CentralPanel::no_frame().frame(Frame::new().fill(theme::PANEL)).show_inside(ui, |ui| {
                self.layout.fit(ui.available_size().round());
                dock.new_in_front = self.layout.take_new_in_front();
                self.layout.tree.ui(&mut dock, ui);
            });
            if dock.is_rearranged {
                self.layout.make_own();
            }
            self.editor.show(ui, &mut dock.view);
            if let Some(question) = &mut self.question
                && !question.show(ui, |command| dock.view.command(command))
            {
                self.question = None;
            }
        })
    }

    /// In a fresh layout, brings forward the panels that this program can fill.
    fn suit_layout(&mut self, debugger: &Debugger) {
        if !std::mem::take(&mut self.is_fresh) {
            return;
        }
        let session = debugger.session();
        if session.symbols().sources().files().iter().any(|file| !file.lines.is_empty()) {
            self.bring_forward(Panel::Source);
        }
        if session.tracker().is_some() {
            self.bring_forward(Panel::Ghosts);
        }
    }

    /// Whether the user is reading the source, and not the disassembly.
    fn is_in_source(&self) -> bool {
        let is_shown = |panel| self.layout.shows(panel);
        let prefers_disassembly = self.panels.code_in_use == Some(Panel::Disassembly);
        is_shown(Panel::Source) && !(is_shown(Panel::Disassembly) && prefers_disassembly)
    }
}
