//! The panels in their tabs.

use egui::style::ScrollAnimation;
use egui::{Color32, Rect, Response, Stroke, Ui, UiBuilder, Visuals, WidgetText, vec2};
use egui_tiles::{EditAction, SimplificationOptions, TabState, TileId, Tiles, UiResponse};

use crate::panel::Panel;
use crate::panels::Panels;
use crate::theme;
use crate::view::View;

/// The room that an arrow takes from a row of tabs, once that is found to be too long.
const ARROW_WIDTH: f32 = 32.0;

/// Tells the docking library what is in its tiles, and how they look.
pub(crate) struct Dock<'a> {
    pub(crate) panels: &'a mut Panels,
    pub(crate) view: View<'a>,
    /// Their tabs are to be scrolled into sight.
    pub(crate) new_in_front: Vec<Panel>,
    /// The user has moved or resized a panel.
    pub(crate) is_rearranged: bool,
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

    fn on_tab_button(&mut self, tiles: &mut Tiles<Panel>, id: TileId, tab: Response) -> Response {
        if tiles.get_pane(&id).is_some_and(|panel| self.new_in_front.contains(panel)) {
            let with_arrows = tab.clone().with_new_rect(tab.rect.expand2(vec2(ARROW_WIDTH, 0.0)));
            with_arrows.scroll_to_me_animation(None, ScrollAnimation::none());
        }
        tab
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..Default::default() }
    }

    fn on_edit(&mut self, action: EditAction) {
        self.is_rearranged |= matches!(action, EditAction::TileResized | EditAction::TileDropped);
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
