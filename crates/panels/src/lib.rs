//! The debugger's window: dockable panels over a [`Debugger`].
//!
//! Panels only look. To change anything they queue a command, which is echoed in the console and
//! carried out as if it had been typed there.
//!
//! | Module | Job |
//! |---|---|
//! | `input` | minifb's keys and mouse, as egui's events |
//! | `workbench` | The toolbar and the docked `panels`, with no need of a display |
//! | `canvas` | egui's shapes, and the game's exact pixels, into a buffer |
//! | `layout` | The arrangement of the panels, and its stored form |

mod canvas;
mod input;
mod layout;
mod panels;
mod theme;
mod toolbar;
mod view;
mod widgets;
mod workbench;

use std::time::{Duration, Instant};

use anyhow::anyhow;
use egui::OutputCommand;
use minifb::{ScaleMode, Window, WindowOptions};
use pacboard_debugger::Debugger;
use pacboard_session::Host;

use canvas::Canvas;
use input::Input;
use workbench::Workbench;

/// In points, which are pixels at a scale of 1.
const SIZE: [f32; 2] = [1280.0, 800.0];
/// A running program is drawn no more often than this, to leave it the time to run.
const RUNNING_REDRAW: Duration = Duration::from_millis(66);
/// minifb does not say when a window is uncovered, so the last picture is sent again this often.
const REFRESH: Duration = Duration::from_millis(250);

/// The debugger's window.
pub struct DebuggerWindow {
    window: Window,
    input: Input,
    workbench: Workbench,
    canvas: Canvas,
    /// The debugger's revision in the picture, and whether it was running.
    drawn: Option<(u64, bool)>,
    shown_at: Instant,
    /// When a tooltip or an animation is due.
    wake_at: Option<Instant>,
}

impl DebuggerWindow {
    /// Opens the window. `layout` is what [`layout`](Self::layout) returned in an earlier run.
    ///
    /// # Errors
    /// If there is no display.
    pub fn open(layout: Option<&str>, ui_scale: f32) -> anyhow::Result<Self> {
        let scale = if ui_scale.is_finite() { ui_scale.clamp(0.5, 4.0) } else { 1.0 };
        let [width, height] = SIZE.map(|points| (points * scale) as usize);
        let options =
            WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..Default::default() };
        let mut window =
            Window::new("pacboard debugger", width, height, options).map_err(|error| {
                anyhow!(
                    "cannot open the debugger's window: {error}. Without a display, use `pacboard debug --headless`"
                )
            })?;
        window.set_target_fps(0);
        Ok(Self {
            input: Input::attach(&mut window, scale),
            window,
            workbench: Workbench::new(layout, scale),
            canvas: Canvas::new(),
            drawn: None,
            shown_at: Instant::now(),
            wake_at: None,
        })
    }

    /// Whether a stored layout can be used.
    pub fn accepts_layout(layout: &str) -> bool {
        layout::parse(layout).is_some()
    }

    /// Polls input, carries out the user's commands, moves the debugger's output to the console,
    /// and redraws if need be. Returns false once the window has been closed.
    ///
    /// It never runs the program: call it once a frame, and then [`Debugger::run`].
    pub fn update(&mut self, debugger: &mut Debugger, host: &mut dyn Host) -> anyhow::Result<bool> {
        self.window.update();
        self.input.poll(&mut self.window);
        if !self.window.is_open() {
            return Ok(false);
        }
        self.workbench.hear(debugger);
        let is_stale = self.is_stale(debugger);
        if is_stale {
            self.redraw(debugger);
        }
        if is_stale || self.shown_at.elapsed() >= REFRESH {
            let [width, height] = self.canvas.size();
            self.window
                .update_with_buffer(self.canvas.pixels(), width, height)
                .map_err(|error| anyhow!("cannot draw the debugger's window: {error}"))?;
            self.shown_at = Instant::now();
            // Showing a picture takes in events too.
            self.input.poll(&mut self.window);
        }
        // This comes last, so that a step is over before it is drawn.
        self.workbench.obey(debugger, host);
        Ok(true)
    }

    /// Adds a line to the console.
    pub fn print(&mut self, line: &str) {
        self.workbench.print(line);
    }

    /// The arrangement of the panels, to be stored for another run.
    pub fn layout(&self) -> String {
        self.workbench.layout()
    }

    fn size(&self) -> [usize; 2] {
        Canvas::size_for(self.window.get_size().into())
    }

    fn is_stale(&self, debugger: &Debugger) -> bool {
        let has_changed = self.drawn != Some((debugger.revision(), debugger.is_running()))
            || self.workbench.has_news()
            || self.wake_at.is_some_and(|time| time <= Instant::now());
        let may_draw = !debugger.is_running() || self.shown_at.elapsed() >= RUNNING_REDRAW;
        has_changed && may_draw || self.input.is_waiting() || self.size() != self.canvas.size()
    }

    fn redraw(&mut self, debugger: &Debugger) {
        let size = self.size();
        let mut output = self.workbench.show(self.input.take(), size, debugger);
        self.drawn = Some((debugger.revision(), debugger.is_running()));
        let delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        self.wake_at = delay.and_then(|delay| Instant::now().checked_add(delay));
        self.input.set_cursor(&mut self.window, output.platform_output.cursor_icon);
        for command in output.platform_output.commands.drain(..) {
            if let OutputCommand::CopyText(text) = command
                && let Err(error) = self.input.copy(text)
            {
                self.workbench.print(&format!("Nothing was copied: {error}"));
            }
        }
        self.canvas.paint(self.workbench.context(), output, size);
    }
}

#[cfg(test)]
mod tests;
