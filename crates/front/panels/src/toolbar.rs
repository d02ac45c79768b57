//! The buttons that run the program, their keys, and why it has stopped.

use egui::{Align, Button, Key, Label, Layout, Modifiers, ProgressBar, RichText, Ui, vec2};
use pacboard_debugger::{Event, Progress, StopReason};

use crate::theme;
use crate::view::{Request, View};

#[derive(Clone, Copy)]
enum Shortcut {
    None,
    Plain(Key),
    Shift(Key),
}

/// A button that gives a command.
struct Tool {
    title: &'static str,
    command: &'static str,
    shortcut: Shortcut,
    help: &'static str,
}

const STEP: Tool = Tool {
    title: "Step",
    command: "step",
    shortcut: Shortcut::Plain(Key::F11),
    help: "Run one instruction",
};
const OVER_INSTRUCTION: Tool = Tool {
    title: "Over",
    command: "next",
    shortcut: Shortcut::Plain(Key::F10),
    help: "Step, but over a call or a repeat",
};
const OVER_SOURCE_LINE: Tool =
    Tool { command: "over", help: "Run to this function's next source line", ..OVER_INSTRUCTION };
const OUT: Tool = Tool {
    title: "Out",
    command: "finish",
    shortcut: Shortcut::Shift(Key::F11),
    help: "Run out of this call",
};
const BACK: Tool = Tool {
    title: "Back",
    command: "back",
    shortcut: Shortcut::Plain(Key::F8),
    help: "Undo one instruction",
};
const REVERSE: Tool = Tool {
    title: "Reverse",
    command: "reverse-continue",
    shortcut: Shortcut::Shift(Key::F5),
    help: "Run backwards to the latest hit",
};
const LINE: Tool = Tool {
    title: "Line",
    command: "line",
    shortcut: Shortcut::None,
    help: "Run to the next scan line",
};
const FRAME: Tool = Tool {
    title: "Frame",
    command: "frame",
    shortcut: Shortcut::None,
    help: "Run to the next frame boundary",
};

/// `is_in_source` says that the user is reading the source, and not the disassembly.
pub(crate) fn show(ui: &mut Ui, view: &mut View, is_in_source: bool) {
    let has_source = view.symbols().sources().around(view.machine().pc()).is_some();
    let over = if is_in_source && has_source { OVER_SOURCE_LINE } else { OVER_INSTRUCTION };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        start_or_stop(ui, view);
        for group in [&[STEP, over, OUT][..], &[BACK, REVERSE], &[LINE, FRAME]] {
            ui.add_space(8.0);
            for tool in group {
                if is_used(ui, Button::new(tool.title), tool.shortcut, tool.help) {
                    view.command(tool.command);
                }
            }
        }
        ui.add_space(8.0);
        cursor_tools(ui, view);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let help = "Put the panels back. Drag a tab to move its panel";
            let has_room = ui.available_width() > 100.0;
            if has_room && is_used(ui, Button::new("Reset layout"), Shortcut::None, help) {
                view.ask(Request::ResetLayout);
            }
            ui.add_space(8.0);
            if ui.available_width() > 60.0 {
                status(ui, view);
            }
        });
    });
}

fn start_or_stop(ui: &mut Ui, view: &mut View) {
    let has_job = view.debugger.progress().is_some();
    let (title, colour, help, request) = if has_job {
        ("⏹ Cancel", theme::RED, "Give up, and stay here. Escape does it too", Request::Pause)
    } else if view.debugger.is_running() {
        ("⏸ Pause", theme::ACCENT, "Stop where it is", Request::Pause)
    } else {
        ("▶ Continue", theme::GREEN, "Run on", Request::Command("continue".into()))
    };
    let button = Button::new(RichText::new(title).color(colour)).min_size(vec2(92.0, 0.0));
    let is_escaped = has_job && ui.input_mut(|it| it.consume_key(Modifiers::NONE, Key::Escape));
    if is_used(ui, button, Shortcut::Plain(Key::F5), help) || is_escaped {
        view.ask(request);
    }
}

fn cursor_tools(ui: &mut Ui, view: &mut View) {
    let address = view.place.cursor.unwrap_or(view.machine().pc());
    let help = "Set or clear a breakpoint at the line that was clicked, or else the next";
    if is_used(ui, Button::new("Breakpoint"), Shortcut::Plain(Key::F9), help) {
        view.toggle_breakpoint(address);
    }
    let help = "Run to the line that was clicked, or else round to this one again";
    if is_used(ui, Button::new("To cursor"), Shortcut::Plain(Key::F4), help) {
        view.command(format!("until {}", view.spell(address)));
    }
}

fn status(ui: &mut Ui, view: &View) {
    let label = |text, colour| Label::new(RichText::new(text).monospace().color(colour)).truncate();
    if let Some(Progress { task, fraction, .. }) = view.debugger.progress() {
        let width = (ui.available_width() / 3.0).min(160.0);
        let bar = ProgressBar::new(fraction).desired_width(width).desired_height(10.0);
        ui.add(bar.fill(theme::BLUE).corner_radius(2));
        ui.add(label(format!("{task}: {:.0}%", 100.0 * fraction), theme::BLUE));
    } else if let Some(pc) = view.stopped_at() {
        let why = view.debugger.stop_reasons().iter().find_map(short_reason);
        let why = why.unwrap_or("Stopped".into());
        ui.add(label(format!("{why} at {}", view.symbols().describe(pc)), theme::ACCENT));
    } else {
        ui.add(label("Running".into(), theme::GREEN));
    }
}

/// The console has the whole reason.
fn short_reason(reason: &StopReason) -> Option<String> {
    Some(match reason {
        StopReason::Hit(hit) => match hit.event {
            Event::Breakpoint => format!("Breakpoint {}", hit.number),
            Event::Access { .. } => format!("Watchpoint {}, stopped", hit.number),
            _ => format!("Catch {}", hit.number),
        },
        StopReason::Watchdog { .. } => "Watchdog reset comes next,".into(),
        StopReason::Verdict { passed: true } => "Test passed".into(),
        StopReason::Verdict { passed: false } => "Test failed".into(),
        StopReason::HistoryStart => "History starts".into(),
        _ => return None,
    })
}

/// Shows a button, and returns whether it was clicked or its key was pressed.
fn is_used(ui: &mut Ui, button: Button, shortcut: Shortcut, help: &str) -> bool {
    let is_pressed = |event: &egui::Event| {
        let egui::Event::Key { key, pressed: true, modifiers, .. } = *event else { return false };
        let matches = match shortcut {
            Shortcut::None => false,
            Shortcut::Plain(own) => key == own && !modifiers.shift,
            Shortcut::Shift(own) => key == own && modifiers.shift,
        };
        matches && !modifiers.alt
    };
    let tooltip = match shortcut {
        Shortcut::None => help.into(),
        Shortcut::Plain(key) => format!("{help} ({})", key.name()),
        Shortcut::Shift(key) => format!("{help} (Shift+{})", key.name()),
    };
    ui.add(button).on_hover_text(tooltip).clicked()
        || ui.input(|input| input.events.iter().any(is_pressed))
}
