//! Every panel at every size of screen.

use egui::epaint::ClippedShape;
use egui::{Rect, Shape};

use crate::layout::Named;
use crate::panel::Panel;
use crate::workbench::rig::{User, maze};

/// Each size in pixels, with its scale.
const SCREENS: [([usize; 2], f32); 11] = [
    ([390, 720], 1.0),
    ([1366, 641], 1.0),
    ([1366, 768], 1.0),
    ([1920, 1080], 1.0),
    ([3840, 2160], 1.0),
    ([1920, 1080], 1.5),
    ([1920, 1080], 2.0),
    // What the page leaves of the first two, and what the game's window leaves of the last two.
    ([374, 580], 1.0),
    ([1340, 510], 1.0),
    ([1232, 1008], 1.5),
    ([1232, 1008], 2.0),
];

fn stopped_in_the_chooser(scale: f32, size: [usize; 2]) -> User {
    let mut user = User::new(maze(), scale);
    user.workbench.resize(size);
    user.run("break 2966 for ghosts at junctions");
    user.run("continue");
    user
}

/// Each text that can be seen: its words, all of it, and the part that is not clipped.
fn texts(shapes: &[ClippedShape], window: Rect) -> Vec<(&str, Rect, Rect)> {
    let texts = shapes.iter().filter_map(|clipped| {
        let Shape::Text(text) = &clipped.shape else { return None };
        let whole = text.visual_bounding_rect();
        Some((text.galley.text(), whole, whole.intersect(clipped.clip_rect).intersect(window)))
    });
    texts.filter(|(text, _, seen)| !text.is_empty() && seen.is_positive()).collect()
}

fn window(user: &User) -> Rect {
    let size = egui::Vec2::from(user.workbench.size().map(|pixels| pixels as f32));
    Rect::from_min_size(egui::Pos2::ZERO, size / user.workbench.scale())
}

#[test]
fn a_stop_in_the_chooser_shows_the_code_the_registers_the_maze_and_the_decision() {
    for (size, scale) in SCREENS {
        let mut user = stopped_in_the_chooser(scale, size);
        let turn = user.debugger.turn().unwrap();
        let lines = turn.explain();
        let mut decision = Vec::from_iter(lines[lines.len() - 5..].iter().map(String::as_str));
        decision.extend(["Pinky", "at junctions", "Next exit", "Breakpoint 1 at $2966"]);
        let registers = vec!["AF", "HL", "IX", "IY", "SP", "PC", "2966", "IFF2", "C"];
        let code = vec!["ld (pick_from),hl", "ld (pick_target),de"];

        let is_phone = size[0] < 600;
        for (tab, wanted) in
            [(Panel::Screen, decision), (Panel::Registers, registers), (Panel::Source, code)]
        {
            if is_phone && tab != Panel::Screen {
                user.workbench.bring_forward(tab);
            }
            let (shapes, window) = (user.shapes(), window(&user));
            let texts = texts(&shapes, window);
            for wanted in wanted {
                let is_it =
                    |text: &str| text == wanted || wanted.len() > 5 && text.contains(wanted);
                let is_whole = texts.iter().any(|(text, whole, seen)| is_it(text) && whole == seen);
                assert!(is_whole, "{wanted:?} at {size:?} and {scale}: {texts:#?}");
            }
            let shows_maze = shapes.iter().any(|clipped| {
                let Shape::Callback(maze) = &clipped.shape else { return false };
                let pixels = maze.rect.size() * scale;
                let is_whole =
                    clipped.clip_rect.intersect(window).expand(0.5).contains_rect(maze.rect);
                is_whole && pixels.x >= 224.0 && pixels.y >= if is_phone { 240.0 } else { 400.0 }
            });
            assert!(shows_maze || tab != Panel::Screen, "the maze at {size:?} and {scale}");
        }
    }
}

#[test]
fn no_text_overlaps_another_in_any_panel_or_layout() {
    for (size, scale) in SCREENS {
        let mut user = stopped_in_the_chooser(scale, size);
        for layout in Named::ALL {
            user.shapes();
            user.workbench.choose_layout(Some(layout));
            let panels = if layout == Named::Ghosts { &Panel::ALL[..] } else { &[Panel::Source] };
            for &panel in panels {
                user.workbench.bring_forward(panel);
                let shapes = user.shapes();
                let texts = texts(&shapes, window(&user));
                for (index, (text, _, seen)) in texts.iter().enumerate() {
                    let other = texts[..index]
                        .iter()
                        .find(|(.., other)| other.shrink(1.0).intersects(seen.shrink(1.0)));
                    assert_eq!(
                        other, None,
                        "{text:?} with {panel:?} in {layout:?}, at {size:?} and {scale}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_panel_that_comes_forward_has_its_tab_in_sight() {
    for (size, scale) in SCREENS {
        let mut user = stopped_in_the_chooser(scale, size);
        for panel in Panel::ALL.into_iter().chain(Panel::ALL.into_iter().rev()) {
            user.workbench.bring_forward(panel);
            user.shapes();
            let shapes = user.shapes();
            let is_whole = texts(&shapes, window(&user))
                .iter()
                .any(|(text, whole, seen)| *text == panel.title() && whole == seen);
            assert!(is_whole, "{panel:?} at {size:?} and {scale}");
        }
    }
}

#[test]
fn a_long_comment_in_the_source_is_wrapped() {
    let mut user = stopped_in_the_chooser(1.0, [1366, 641]);
    let shapes = user.shapes();
    let texts = texts(&shapes, window(&user));
    let end = texts.iter().find(|(text, ..)| text.contains("straight on")).unwrap();
    assert_eq!(end.1, end.2);
}
