//! The buttons that run the program, their keys, and where it has stopped.

use egui::{Align, Button, Event, Key, Label, Layout, RichText, Ui, vec2};

use crate::theme;
use crate::view::{Request, View};

/// A button: its label, its command, its key and whether that takes Shift, and its tooltip.
type Tool = (&'static str, &'static str, Option<(Key, bool)>, &'static str);

const GROUPS: [&[Tool]; 3] = [
    &[
        ("Step", "step", Some((Key::F11, false)), "Run one instruction"),
        ("Over", "next", Some((Key::F10, false)), "Step, but over a call or a repeat"),
        ("Out", "finish", Some((Key::F11, true)), "Run out of this call"),
    ],
    &[
        ("Back", "back", Some((Key::F8, false)), "Undo one instruction"),
        ("Reverse", "reverse-continue", Some((Key::F5, true)), "Run backwards to the latest hit"),
    ],
    &[
        ("Line", "line", None, "Run to the next scan line"),
        ("Frame", "frame", None, "Run to the next frame boundary"),
    ],
];

pub(crate) fn show(ui: &mut Ui, view: &mut View) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let is_running = view.debugger.is_running();
        let (label, colour, help) = match is_running {
            true => ("⏸ Pause", theme::ACCENT, "Stop where it is"),
            false => ("▶ Continue", theme::GREEN, "Run on"),
        };
        let button = Button::new(RichText::new(label).color(colour)).min_size(vec2(92.0, 0.0));
        if is_used(ui, button, Some((Key::F5, false)), help) {
            view.ask(if is_running { Request::Pause } else { Request::Command("continue".into()) });
        }
        for group in GROUPS {
            ui.add_space(8.0);
            for &(label, command, key, help) in group {
                if is_used(ui, Button::new(label), key, help) {
                    view.command(command);
                }
            }
        }
        ui.add_space(8.0);
        cursor_tools(ui, view);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let help = "Put the panels back. Drag a tab to move its panel";
            if ui.available_width() > 100.0 && is_used(ui, Button::new("Reset layout"), None, help)
            {
                view.ask(Request::ResetLayout);
            }
            ui.add_space(8.0);
            status(ui, view);
        });
    });
}

fn cursor_tools(ui: &mut Ui, view: &mut View) {
    let address = view.place.cursor.unwrap_or(view.machine().pc());
    let help = "Set or clear a breakpoint at the line that was clicked, or else the next";
    if is_used(ui, Button::new("Breakpoint"), Some((Key::F9, false)), help) {
        view.toggle_breakpoint(address);
    }
    let help = "Run to the line that was clicked, or else round to this one again";
    if is_used(ui, Button::new("To cursor"), Some((Key::F4, false)), help) {
        view.command(format!("until {}", view.spell(address)));
    }
}

fn status(ui: &mut Ui, view: &View) {
    let (text, colour) = match view.stopped_at() {
        Some(pc) => (format!("Stopped at {}", view.symbols().describe(pc)), theme::ACCENT),
        None => ("Running".into(), theme::GREEN),
    };
    if ui.available_width() > 60.0 {
        ui.add(Label::new(RichText::new(text).monospace().color(colour)).truncate());
    }
}

/// Shows a button, and returns whether it was clicked or its key was pressed.
fn is_used(ui: &mut Ui, button: Button, key: Option<(Key, bool)>, help: &str) -> bool {
    let is_pressed = |event: &Event| {
        matches!(event, Event::Key { key: own, pressed: true, modifiers, .. }
            if key == Some((*own, modifiers.shift)) && !modifiers.alt)
    };
    let tooltip = key.map_or(help.into(), |(key, shift)| {
        format!("{help} ({}{})", if shift { "Shift+" } else { "" }, key.name())
    });
    ui.add(button).on_hover_text(tooltip).clicked()
        || ui.input(|input| input.events.iter().any(is_pressed))
}
