//! The window without its display: events in, and pixels and commands out.

use std::sync::Arc;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, pos2};
use pacboard_builtin::Program::Maze;
use pacboard_debugger::Debugger;
use pacboard_machine::{Picture, Time};
use pacboard_session::{Program, Session, Settings, Setup};
use pacboard_symbols::Symbols;

use crate::canvas::Canvas;
use crate::panels::Panel;
use crate::workbench::Workbench;
use crate::{DebuggerWindow, layout};

/// Stored by the first release. It must open for ever, so it is never to be edited.
const LAYOUT_1: &str = include_str!("../fixtures/layout-1.json");
/// By now the built-in game is playing its demonstration.
const DEMO_FRAME: u64 = 700;

fn maze() -> Session {
    let mut symbols = Symbols::default();
    symbols.add_text(Maze.debug_output(), &|name| Maze.source(name));
    symbols.add_text(Maze.symbols(), &|_| None);
    session(Program::Board(Box::new(Maze.roms())), symbols)
}

fn session(program: Program, symbols: Symbols) -> Session {
    Session::new(Setup { program, settings: Settings::default() }, Arc::new(symbols)).unwrap()
}

struct Desk {
    debugger: Debugger,
    workbench: Workbench,
    canvas: Canvas,
    size: [usize; 2],
}

impl Desk {
    fn new(session: Session, scale: f32) -> Self {
        let mut desk = Self {
            debugger: Debugger::new(session, None),
            workbench: Workbench::new(None, scale),
            canvas: Canvas::new(),
            size: crate::SIZE.map(|side| (side * scale) as usize),
        };
        desk.send([]);
        desk
    }

    fn run(&mut self, command: &str) {
        self.debugger.execute(command, &mut ()).unwrap();
        self.debugger.run(Time::of_frame(10 * DEMO_FRAME), &mut ()).unwrap();
    }

    /// One turn of the caller's loop.
    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        let input = RawInput { events: events.into_iter().collect(), ..RawInput::default() };
        self.workbench.hear(&mut self.debugger);
        let output = self.workbench.show(input, self.size, &self.debugger);
        self.canvas.paint(self.workbench.context(), output, self.size);
        self.workbench.obey(&mut self.debugger, &mut ());
        let next = Time::of_frame(self.debugger.session().machine().frame() + 1);
        self.debugger.run(next, &mut ()).unwrap();
    }

    fn draw(&mut self, panel: Panel) {
        self.workbench.bring_forward(panel);
        self.send([]);
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        for (pos, pressed) in [(from, true), (to, false)] {
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            self.send([Event::PointerMoved(pos)]);
            self.send([Event::PointerButton { pos, button, pressed, modifiers }]);
        }
    }

    /// Whether the window shows `picture`, pixel for pixel, at this magnification.
    fn shows(&self, picture: &Picture, zoom: usize) -> bool {
        let [width, height] = self.size;
        let is_at = |left: usize, top: usize| {
            (0..zoom * Picture::HEIGHT).all(|y| {
                let row = &self.canvas.pixels()[(top + y) * width + left..];
                (0..zoom * Picture::WIDTH).all(|x| row[x] == picture.pixel(x / zoom, y / zoom))
            })
        };
        (0..height - zoom * Picture::HEIGHT)
            .any(|top| (0..width - zoom * Picture::WIDTH).any(|left| is_at(left, top)))
    }
}

fn press(key: Key) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE }
}

#[test]
fn drawing_every_panel_leaves_the_machine_as_a_plain_run_does() {
    let mut desk = Desk::new(maze(), 1.0);
    desk.run(&format!("frame {DEMO_FRAME}"));
    desk.run("break pick_exit");
    desk.run("display [4d00]");
    for panel in Panel::ALL {
        desk.run("continue");
        desk.draw(panel);
        desk.debugger.resume();
        desk.draw(panel);
    }
    desk.run("delete");
    desk.run("frame 2");

    let mut plain = maze();
    plain.run_until(desk.debugger.session().now(), &mut ());
    assert!(plain.machine().frame() > DEMO_FRAME + 20);
    assert!(plain.machine().save() == desk.debugger.session().machine().save());
}

#[test]
fn the_game_is_shown_pixel_for_pixel_at_any_scale() {
    for (scale, zoom) in [(1.0, 1), (1.3, 1), (2.0, 2)] {
        let mut desk = Desk::new(maze(), scale);
        desk.run(&format!("frame {DEMO_FRAME}"));
        desk.draw(Panel::Screen);
        assert!(desk.shows(desk.debugger.session().machine().picture(), zoom), "at {scale}");
    }
}

#[test]
fn the_tile_map_is_what_the_video_circuit_draws() {
    let mut roms = Maze.roms();
    // DI and HALT, with every sprite clear.
    roms.program[..2].copy_from_slice(&[0xF3, 0x76]);
    roms.video.sprites.fill(0);
    let mut desk = Desk::new(session(Program::Board(Box::new(roms)), Symbols::default()), 1.0);
    let mut random = fastrand::Rng::with_seed(1);
    for address in 0x4000..0x4800 {
        desk.run(&format!("set [{address:x}] = {}", random.u8(..)));
    }
    desk.run("frame 2");
    desk.draw(Panel::TileMap);
    assert!(desk.shows(desk.debugger.session().machine().picture(), 1));
}

#[test]
fn the_console_completes_and_recalls_commands() {
    let mut desk = Desk::new(maze(), 1.0);
    for (text, key) in [("bre", Key::Tab), ("pick_exit_sc", Key::Tab), ("", Key::Enter)] {
        desk.send([]);
        desk.send([Event::Text(text.into()), press(key)]);
    }
    desk.send([press(Key::ArrowUp)]);
    desk.send([Event::Text(" if a".into()), press(Key::Enter)]);
    let texts: Vec<_> = desk.debugger.points().iter().map(|point| point.text.as_str()).collect();
    assert_eq!(texts, ["break pick_exit_scored", "break pick_exit_scored if a"]);
}

#[test]
fn typing_goes_to_one_place_only() {
    let (mut desk, go_to, byte) = (Desk::new(maze(), 1.0), pos2(800.0, 402.0), pos2(780.0, 423.0));
    let typed = |text: &str| Vec::from_iter(text.chars().map(|it| Event::Text(it.into())));
    desk.draw(Panel::Memory);
    desk.drag(go_to, go_to);
    for line in ["4da0", "break 38"] {
        desk.send([typed(line), vec![press(Key::Enter)]].concat());
    }
    assert_eq!(desk.debugger.setup_commands(), ["break 38"]);

    desk.drag(byte, byte);
    desk.send(typed("12az3f"));
    let bytes = [0x4DA0, 0x4DA1, 0x4DA2].map(|at| desk.debugger.session().machine().peek(at));
    assert_eq!(bytes, [0x12, 0x3F, 0x00]);
}

#[test]
fn every_panel_fills_a_window_of_any_size() {
    for session in [maze(), session(Program::Cpm(vec![0x76]), Symbols::default())] {
        let mut desk = Desk::new(session, 1.0);
        let small = [[0, 0], [3, 900], [900, 2], [330, 250]].map(|size| (size, &Panel::ALL[..]));
        for (size, panels) in small.into_iter().chain([([30_000, 300], &[Panel::Voices][..])]) {
            desk.size = Canvas::size_for(size);
            panels.iter().for_each(|&panel| desk.draw(panel));
            assert_eq!(desk.canvas.pixels().len(), desk.size[0] * desk.size[1]);
            assert_ne!(desk.canvas.pixels()[0], 0, "nothing was drawn at {size:?}");
        }
    }
}

#[test]
fn random_use_keeps_every_panel() {
    let (mut desk, mut random) = (Desk::new(maze(), 0.5), fastrand::Rng::with_seed(2966));
    desk.run(&format!("frame {DEMO_FRAME}"));
    let keys = [Key::Enter, Key::Tab, Key::ArrowUp, Key::PageDown, Key::F8, Key::F9, Key::F11];
    for _ in 0..150 {
        let [from, far] = [(); 2].map(|()| pos2(1280.0 * random.f32(), 800.0 * random.f32()));
        desk.drag(from, if random.u8(..4) == 0 { far } else { from });
        let typed = random.choice(["f", "0", "é", "[", "ffff"]).unwrap();
        desk.send([Event::Text(typed.into()), press(random.choice(keys).unwrap())]);
        desk.draw(random.choice(Panel::ALL).unwrap());
    }
    assert_has_each_panel_once(&desk.workbench.layout());
}

fn assert_has_each_panel_once(layout: &str) {
    for panel in Panel::ALL {
        assert_eq!(layout.matches(&format!("{:?}", panel.name())).count(), 1, "{layout}");
    }
}

fn reopened(text: &str) -> String {
    layout::store(&layout::parse(text).unwrap())
}

#[test]
fn the_first_stored_layout_opens_as_it_was() {
    assert_eq!(reopened(LAYOUT_1), LAYOUT_1.trim());
}

#[test]
fn unknown_and_repeated_panels_are_dropped_and_missing_ones_added() {
    let stored = r#"{"version": 1, "root": {"shares": [-4, 1e30], "columns": [
        {"tabs": ["oscilloscope", "memory", "memory", "source"], "active": 3},
        {"tabs": ["CONSOLE"], "active": 99},
        {"rows": [], "shares": []}]}}"#;
    for console in ["console", "teletype"] {
        let layout = reopened(&stored.replace("CONSOLE", console));
        assert_has_each_panel_once(&layout);
        assert!(layout.contains(r#"{"tabs":["memory","source"],"active":1}"#), "{layout}");
        assert!(!layout.contains("oscilloscope") && !layout.contains("-4"), "{layout}");
    }
}

#[test]
fn what_is_not_a_layout_is_refused() {
    let deep = format!(r#"{{"version":1,"root":{}"#, r#"{"active":0,"tabs":["#.repeat(10_000));
    let later = LAYOUT_1.replace(r#""version":1"#, r#""version":2"#);
    for text in ["", "[]", r#"{"version":1,"root":"nothing"}"#, &LAYOUT_1[..99], &later, &deep] {
        assert!(!DebuggerWindow::accepts_layout(text));
    }
}
