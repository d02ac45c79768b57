//! The overlays on Tidepool's demonstration.

use std::sync::Arc;

use pacboard_builtin::Program::Maze;
use pacboard_ghosts::{Caller, Turn};
use pacboard_machine::{Stop, Time};
use pacboard_session::{Program, Settings, Setup};
use pacboard_symbols::Symbols;

use super::*;

const FULL_HD: (usize, usize) = (1920, 1080);
const SIZES: [(usize, usize); 4] = [FULL_HD, (672, 864), (576, 704), (320, 240)];
const EVERYTHING: Overlays =
    Overlays { targets: true, path: false, only: None, tiles: true, fps: true };

fn demo_at(frame: u64) -> Session {
    let mut symbols = Symbols::default();
    symbols.add_text(Maze.symbols(), &|_| None);
    let mut settings = Settings::default();
    settings.practice.bugfix = true;
    let setup = Setup { program: Program::Board(Box::new(Maze.roms())), settings };
    let mut session = Session::new(setup, Arc::new(symbols)).unwrap();
    session.watch_ghosts().unwrap();
    session.run_until(Time::of_frame(frame), &mut ());
    session
}

/// Runs to the start of the next turn that is `wanted`.
fn run_to_turn(session: &mut Session, wanted: impl Fn(&Turn) -> bool) -> Turn {
    let deadline = Time::of_frame(session.machine().frame() + 600);
    while session.now() < deadline {
        if session.advance(deadline, &mut ()) == Stop::Before
            && let Some(turn) = session.tracker().unwrap().turn_ahead(session.machine())
            && wanted(&turn)
        {
            return turn;
        }
    }
    panic!("there was no such turn");
}

fn labels(view: &mut View, session: &Session, size: (usize, usize)) -> Vec<(String, Rect)> {
    view.compose(session, session.machine().picture(), size, Some("60.6 fps, speed 100.0%"))
}

#[test]
fn no_label_or_message_covers_another() {
    let mut session = demo_at(700);
    let mut views = SIZES.map(|_| View::new(EVERYTHING, &session));
    for frame in (700..1500).step_by(20) {
        session.run_until(Time::of_frame(frame), &mut ());
        for (view, size) in views.iter_mut().zip(SIZES) {
            let shown = labels(view, &session, size);
            assert!(shown.len() >= 10, "frame {frame} at {size:?}: {shown:?}");
            for (index, (text, plate)) in shown.iter().enumerate() {
                assert!(plate.left >= 0.0 && plate.right <= view.canvas.bounds().right, "{text}");
                assert!(plate.top >= 0.0 && plate.bottom <= view.canvas.bounds().bottom, "{text}");
                for (other, its_plate) in &shown[..index] {
                    assert!(!plate.overlaps(*its_plate), "frame {frame}: {text} covers {other}");
                }
            }

            let before = view.canvas.pixels().to_vec();
            view.canvas.show_message("Saved slot 1");
            let changed = before.iter().zip(view.canvas.pixels()).enumerate();
            let changed: Vec<_> = changed.filter(|(_, (old, new))| old != new).collect();
            assert!(changed.len() > 50);
            for (index, _) in changed {
                let width = view.canvas.width();
                let pixel = Area { left: index % width, top: index / width, width: 1, height: 1 };
                let covered = shown.iter().find(|(_, plate)| plate.overlaps(pixel.into()));
                assert_eq!(covered, None, "frame {frame} at {size:?}");
            }
        }
    }
}

#[test]
fn no_words_cover_the_scores_or_the_credits() {
    let mut session = demo_at(700);
    let overlays = Overlays { tiles: false, ..EVERYTHING };
    for frame in (700..1500).step_by(100) {
        session.run_until(Time::of_frame(frame), &mut ());
        let picture = session.machine().picture();
        for size in SIZES.into_iter().chain([(224, 288), (448, 576)]) {
            let mut view = View::new(overlays, &session);
            view.look.fit = Fit::Fill;
            let mut plates =
                Vec::from_iter(labels(&mut view, &session, size).into_iter().map(|it| it.1));
            let before = view.canvas.pixels().to_vec();
            view.canvas.show_hint("5 coin  1 start  F10 menu  F1 keys");
            view.canvas.show_message("Paused");
            let changed = (0..before.len()).filter(|&at| before[at] != view.canvas.pixels()[at]);
            plates.extend(changed.map(|at| {
                Rect::from(Area { left: at % size.0, top: at / size.0, width: 1, height: 1 })
            }));

            let area = Rect::from(view.canvas.picture_area());
            let scale = area.width() / Picture::WIDTH as f32;
            let text = (0..16).chain(272..288).flat_map(|y| (0..224).map(move |x| (x, y)));
            for (x, y) in text.filter(|&(x, y)| picture.pixel(x, y) != 0) {
                let middle =
                    area.corner().moved((x as f32 + 0.5) * scale, (y as f32 + 0.5) * scale);
                let dot = Rect::square(middle, 0.1);
                assert!(!plates.iter().any(|it| it.overlaps(dot)), "{frame} at {size:?}: {x},{y}");
            }
        }
    }
}

#[test]
fn one_ghost_alone_has_its_ring_on_its_latest_target() {
    let mut session = demo_at(900);
    let mut view = View::new(Overlays::default().next_ghost().next_ghost(), &session);
    let size = view.overlays.size_for(session.machine().picture(), 3);
    let mut checked = 0;
    for frame in (900..1500).step_by(7) {
        session.run_until(Time::of_frame(frame), &mut ());
        let shown = labels(&mut view, &session, size);
        let latest = session.decisions().find(|it| it.ghost == Ghost::Pinky).unwrap();
        let is_named = shown.iter().any(|(text, _)| text == "Pinky/Coral");
        let Some((x, y)) = latest.target.filter(|_| is_named).map(|it| it.tile_on_screen()) else {
            continue;
        };
        // The ring's left edge is 5.8 pixels of the picture from its middle.
        let at = (3 * (y + 32) * size.0 as i32 + 3 * (x + 32) - 18) as usize;
        checked += usize::from(!latest.is_real_choice());
        assert_eq!(view.canvas.pixels()[at], stage::colour_of(Ghost::Pinky), "frame {frame}");
    }
    assert!(checked > 20, "{checked}");
}

#[test]
fn overlays_do_not_shrink_the_maze_and_are_large_at_1080p() {
    let session = demo_at(900);
    let with_margin = EVERYTHING.size_for(session.machine().picture(), 5);
    for size in SIZES.into_iter().chain([(448, 576), with_margin]) {
        let [plain, covered] = [Overlays::default(), EVERYTHING].map(|overlays| {
            let mut view = View::new(overlays, &session);
            view.draw(&session, session.machine().picture(), size, "").picture_area()
        });
        assert_eq!(plain, covered, "{size:?}");
    }
    let mut view = View::new(EVERYTHING, &session);
    labels(&mut view, &session, with_margin);
    assert_eq!(view.canvas.picture_area().width, 5 * Picture::WIDTH);
    // As tall as the game's own letters, which are a tile high.
    labels(&mut view, &session, FULL_HD);
    assert_eq!(view.canvas.picture_area().height, 3 * Picture::HEIGHT);
    assert_eq!(view.canvas.text_size() * GLYPH_HEIGHT, 3 * 8);
}

#[test]
fn a_stop_in_the_chooser_shows_each_exits_distance_beside_it() {
    let mut session = demo_at(900);
    let mut view = View { explains_turn: true, ..View::new(Overlays::default(), &session) };
    for caller in [Caller::Ghost(Ghost::Pinky), Caller::DemoFleeing] {
        let turn = run_to_turn(&mut session, |turn| turn.caller == caller && turn.is_real_choice());
        let shown = labels(&mut view, &session, (3 * Picture::WIDTH, 3 * Picture::HEIGHT));
        let (column, row) = turn.tile.column_and_row();
        let (target_column, target_row) = turn.target.unwrap().column_and_row();
        for (direction, _) in turn.open_exits() {
            let (right, down) = [(1, 0), (0, 1), (-1, 0), (0, -1)][direction as usize];
            let distance =
                (column + right - target_column).pow(2) + (row + down - target_row).pow(2);
            let beyond = Place::new(
                24.0 * ((column + 2 * right) as f32 + 0.5),
                24.0 * ((row + 2 * down) as f32 + 0.5),
            );
            let is_there = |(text, plate): &(String, Rect)| {
                *text == distance.to_string() && plate.centre().distance_to(beyond) < 48.0
            };
            assert!(shown.iter().any(is_there), "{direction:?}, {distance}: {shown:?}");
        }
    }
}

#[test]
fn one_ghost_is_shown_alone_and_keeps_its_real_choice() {
    let mut session = demo_at(900);
    let is_pinkys = |turn: &Turn| turn.ghost() == Some(Ghost::Pinky);
    let choice = run_to_turn(&mut session, |turn| is_pinkys(turn) && turn.is_real_choice());
    run_to_turn(&mut session, |turn| is_pinkys(turn) && !turn.is_real_choice());
    session.run_until(Time::of_frame(session.machine().frame() + 2), &mut ());

    let mut view = View::new(Overlays::default().next_ghost().next_ghost(), &session);
    let shown: Vec<_> =
        labels(&mut view, &session, FULL_HD).into_iter().map(|(text, _)| text).collect();
    assert!(shown.contains(&"Pinky/Coral".into()), "{shown:?}");
    for (_, distance) in choice.open_exits() {
        assert!(shown.contains(&distance.to_string()), "{shown:?}");
    }
    for ghost in Ghost::ALL {
        let is_drawn = view.canvas.pixels().contains(&stage::colour_of(ghost));
        assert_eq!(is_drawn, ghost == Ghost::Pinky, "{ghost:?}");
    }
}

#[test]
fn a_target_off_the_canvas_is_shown_on_the_line_to_it() {
    let canvas = Rect::at(Place::default(), 100.0, 100.0);
    let shown = |x, y| canvas.last_on_line(Place::new(50.0, 50.0), Place::new(x, y));
    assert_eq!(shown(70.0, 10.0), Place::new(70.0, 10.0));
    assert_eq!(shown(90.0, -50.0), Place::new(70.0, 0.0));
    assert_eq!(shown(250.0, 150.0), Place::new(100.0, 75.0));
}

#[test]
fn every_printable_character_has_its_own_shape() {
    let mut shapes = std::collections::HashSet::new();
    for character in ' '..='~' {
        let mut canvas = Canvas::default();
        canvas.clear((GLYPH_WIDTH, GLYPH_HEIGHT), 0);
        canvas.write((0, 0), &character.to_string(), 1, 0xFFFFFF);
        assert!(shapes.insert(canvas.to_rgb()), "{character}");
    }
}

#[test]
fn an_image_is_cut_off_at_the_edge() {
    let mut canvas = Canvas::default();
    canvas.clear((4, 2), 9);
    canvas.image(Area { left: 1, top: 1, width: 4, height: 4 }, |x, y| (x + 2 * y) as u32);
    assert_eq!(canvas.pixels(), [9, 9, 9, 9, 9, 0, 1, 2]);
}
