//! What the panels show, and that showing it changes nothing.

use egui::pos2;
use pacboard_builtin::Program::Maze;
use pacboard_machine::map;
use pacboard_session::Program;
use pacboard_symbols::Symbols;

use super::DEMO_FRAME;
use super::layouts::assert_has_each_panel_once;
use crate::panel::Panel;
use crate::workbench::rig::{User, maze, session};
use crate::{Key, PointerButton};

/// Whether the window shows the machine's picture, pixel for pixel, at this magnification.
pub(super) fn shows_picture(user: &User, zoom: usize) -> bool {
    let [width, height] = user.workbench.size();
    let picture = user.machine().picture_so_far();
    let (picture_width, picture_height) = picture.size();
    let is_at = |left: usize, top: usize| {
        (0..zoom * picture_height).all(|y| {
            let row = &user.workbench.pixels()[(top + y) * width + left..];
            (0..zoom * picture_width)
                .all(|x| row[x] & 0xFF_FFFF == picture.pixel(x / zoom, y / zoom))
        })
    };
    (0..height - zoom * picture_height)
        .any(|top| (0..width - zoom * picture_width).any(|left| is_at(left, top)))
}

#[test]
fn drawing_every_panel_leaves_the_machine_as_a_plain_run_does() {
    let mut user = User::new(maze(), 1.0);
    user.run(&format!("frame {DEMO_FRAME}"));
    user.run("break pick_exit");
    user.run("display [4d00]");
    for panel in Panel::ALL {
        user.run("continue");
        user.open(panel);
        user.debugger.resume();
        user.open(panel);
    }
    user.run("delete");
    user.run("frame 2");

    let mut plain = maze();
    plain.run_until(user.machine().now(), &mut ());
    assert!(plain.machine().frame() > DEMO_FRAME + 20);
    assert!(plain.machine().save() == user.machine().save());
}

#[test]
fn the_game_is_shown_pixel_for_pixel_at_any_scale() {
    for (scale, zoom) in [(1.0, 1), (1.3, 1), (2.0, 2)] {
        let mut user = User::new(maze(), scale);
        user.run(&format!("frame {DEMO_FRAME}"));
        user.open(Panel::Screen);
        assert!(shows_picture(&user, zoom), "at {scale}");
    }
}

#[test]
fn the_tile_map_is_what_the_video_circuit_draws() {
    let mut roms = Maze.roms();
    // DI and HALT, with every sprite clear.
    roms.program[..2].copy_from_slice(&[0xF3, 0x76]);
    roms.video.sprites.fill(0);
    let mut user = User::new(session(Program::Board(Box::new(roms)), Symbols::default()), 1.0);
    let mut random = fastrand::Rng::with_seed(1);
    for address in map::PAC_MAN.tile_codes.chain(map::PAC_MAN.tile_colours) {
        user.run(&format!("set [{address:x}] = {}", random.u8(..)));
    }
    user.run("frame 2");
    user.open(Panel::TileMap);
    assert!(shows_picture(&user, 1));
}

#[test]
fn sprites_have_screen_positions_and_the_two_that_are_never_shown_are_marked() {
    let mut user = User::new(maze(), 1.0);
    user.run("set [5068] = 139");
    user.run("set [5069] = 72");
    user.open(Panel::Sprites);
    // 239 - 139 and 272 - 72.
    assert!(user.sees("left 100 top 200"));
    let places = user.texts().into_iter().filter(|(text, _)| text.starts_with("  left"));
    let marked: Vec<_> = places.map(|(text, _)| text.contains("never shown")).collect();
    assert_eq!(marked, [true, false, false, false, false, false, false, true]);
}

#[test]
fn a_stopped_program_is_not_redrawn_while_nothing_happens() {
    let mut user = User::new(maze(), 1.0);
    for _ in 0..10 {
        user.wait();
    }
    assert!(!user.tick().redrawn);
    user.run("step");
    assert!(user.tick().redrawn);
}

#[test]
fn every_panel_fills_a_window_of_any_size() {
    for session in [maze(), session(Program::Cpm(vec![0x76]), Symbols::default())] {
        let mut user = User::new(session, 1.0);
        let small = [[0, 0], [3, 900], [900, 2], [330, 250]].map(|size| (size, &Panel::ALL[..]));
        for (size, panels) in small.into_iter().chain([([30_000, 300], &[Panel::Voices][..])]) {
            user.workbench.resize(size);
            for &panel in panels {
                user.open(panel);
            }
            let [width, height] = user.workbench.size();
            assert_eq!(user.workbench.pixels().len(), width * height);
            assert_ne!(user.workbench.pixels()[0] & 0xFF_FFFF, 0, "nothing was drawn at {size:?}");
        }
    }
}

#[test]
fn random_use_keeps_every_panel() {
    let mut user = User::new(maze(), 0.5);
    let mut random = fastrand::Rng::with_seed(2966);
    user.run(&format!("frame {DEMO_FRAME}"));
    let keys = [Key::Enter, Key::Tab, Key::ArrowUp, Key::PageDown, Key::Escape];
    let keys = [&keys[..], &[Key::F8, Key::F9, Key::F10, Key::F11]].concat();
    for _ in 0..100 {
        let [from, far] = [(); 2].map(|()| pos2(1240.0 * random.f32(), 800.0 * random.f32()));
        let button =
            if random.u8(..5) == 0 { PointerButton::Secondary } else { PointerButton::Primary };
        user.drag(button, from, if random.u8(..4) == 0 { far } else { from });
        user.type_text(random.choice(["f", "0", "é", "[", "ffff"]).unwrap());
        user.press(*random.choice(&keys).unwrap());
        user.open(random.choice(Panel::ALL).unwrap());
    }
    assert_has_each_panel_once(&user.workbench.layout());
}
