//! Colours and type.

use egui::{Color32, Context, FontId, Stroke, Style, TextStyle, Theme, Visuals, vec2};
use pacboard_ghosts::Ghost;

const fn rgb(value: u32) -> Color32 {
    let [_, red, green, blue] = value.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub(crate) const PANEL: Color32 = rgb(0x1B1E26);
pub(crate) const CHROME: Color32 = rgb(0x101218);
pub(crate) const RAISED: Color32 = rgb(0x2B303D);
pub(crate) const HOVERED: Color32 = rgb(0x252935);
pub(crate) const SELECTED: Color32 = rgb(0x27416B);
/// Behind the next instruction.
pub(crate) const CURRENT: Color32 = rgb(0x48401A);

pub(crate) const TEXT: Color32 = rgb(0xE2E5EC);
pub(crate) const DIM: Color32 = rgb(0x929BB0);
pub(crate) const ACCENT: Color32 = rgb(0xFFD75E);
pub(crate) const RED: Color32 = rgb(0xFF6B6B);
pub(crate) const GREEN: Color32 = rgb(0x8CCB86);
pub(crate) const BLUE: Color32 = rgb(0x7DB8FF);
pub(crate) const NUMBER: Color32 = rgb(0xF0B183);
pub(crate) const NAME: Color32 = rgb(0x6FDCD0);
/// Rows of the disassembly that are not code.
pub(crate) const DATA: Color32 = rgb(0xC3A6F0);

pub(crate) fn of_ghost(ghost: Ghost) -> Color32 {
    match ghost {
        Ghost::Blinky => RED,
        Ghost::Pinky => rgb(0xFFB8FF),
        Ghost::Inky => rgb(0x5CF0FF),
        Ghost::Clyde => rgb(0xFFB851),
    }
}

pub(crate) const MONO: FontId = FontId::monospace(12.0);
/// The height of a line of a listing.
pub(crate) const ROW: f32 = 16.0;

pub(crate) fn install(context: &Context) {
    context.set_theme(Theme::Dark);
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // There is no touch screen, so a slow click is still a click.
        options.input_options.max_click_duration = f64::INFINITY;
    });
    context.all_styles_mut(restyle);
}

fn restyle(style: &mut Style) {
    let body = FontId::proportional(13.5);
    style.text_styles.extend([
        (TextStyle::Body, body.clone()),
        (TextStyle::Button, body),
        (TextStyle::Monospace, MONO),
    ]);
    style.spacing.item_spacing = vec2(6.0, 4.0);
    style.spacing.tooltip_width = 800.0;
    style.spacing.button_padding = vec2(7.0, 2.0);
    style.spacing.scroll = egui::style::ScrollStyle::solid();
    style.spacing.scroll.fade.strength = 0.0;
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.25;
    // Whatever moves by itself costs redraws.
    style.animation_time = 0.0;
    style.scroll_animation = egui::style::ScrollAnimation::none();

    let mut visuals = Visuals::dark();
    visuals.text_cursor.blink = false;
    visuals.panel_fill = PANEL;
    visuals.window_fill = RAISED;
    visuals.extreme_bg_color = CHROME;
    visuals.popup_shadow = egui::Shadow::NONE;
    visuals.weak_text_color = Some(DIM);
    visuals.selection.bg_fill = SELECTED;
    visuals.selection.stroke = Stroke::new(1.0, BLUE);
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.fg_stroke.color = TEXT;
    widgets.noninteractive.bg_stroke.color = RAISED;
    widgets.inactive.fg_stroke.color = TEXT;
    widgets.inactive.bg_fill = rgb(0x3C4354);
    widgets.inactive.weak_bg_fill = RAISED;
    widgets.hovered.bg_fill = SELECTED;
    widgets.hovered.weak_bg_fill = SELECTED;
    style.visuals = visuals;
}
