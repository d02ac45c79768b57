//! X11. A second connection to the server works on minifb's window.
//!
//! It reads the keys by position, asks for a full screen, and sends only the pixels that changed.

use anyhow::Context;
use minifb::Window;
use pacboard_player::{Event, Key};
use pacboard_view::Area;
use x11rb::connection::Connection;
use x11rb::protocol::Event as XEvent;
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConfigureWindowAux, ConnectionExt,
    CreateGCAux, EventMask, ImageFormat, ImageOrder, InputFocus, KeyPressEvent, PropMode,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use crate::window::platform::{FullScreen, Input, Placement, Platform};

/// The keys that layouts move about: each row's first key code, and a US keyboard's names from there.
const ROWS: [(u8, &str); 4] = [
    (10, "1 2 3 4 5 6 7 8 9 0 Minus Equal"),
    (24, "Q W E R T Y U I O P LeftBracket RightBracket"),
    (38, "A S D F G H J K L Semicolon Apostrophe Backquote"),
    (51, "Backslash Z X C V B N M Comma Period Slash"),
];
/// A server that has Enter at this code numbers its keys as a PC does. A Mac's does not.
const ENTER_CODE: u8 = 36;
const ENTER_SYMBOL: u32 = 0xFF0D;
/// The rows of pixels in one request.
const STRIP: usize = 32;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        _NET_FRAME_EXTENTS,
        _NET_SUPPORTING_WM_CHECK,
        _NET_WM_STATE,
        _NET_WM_STATE_FULLSCREEN,
    }
}

pub(super) struct X11 {
    connection: RustConnection,
    atoms: Atoms,
    root: u32,
    window: u32,
    depth: u8,
    context: u32,
    /// The keys that are read here, with their codes. minifb reads the rest.
    placed_keys: Vec<(u8, Key)>,
    /// Those of the latest update.
    strokes: Vec<Stroke>,
    is_exposed: bool,
    /// Where the window was, if it fills the screen without a window manager.
    unmanaged_place: Option<Placement>,
}

impl X11 {
    /// Fails if `window` is not on an X server.
    pub(super) fn attach(window: &mut Window) -> anyhow::Result<Self> {
        let (connection, _) = x11rb::connect(None)?;
        // minifb waits for the server here, which then knows of the window.
        window.update();
        let id = window.get_window_handle().addr() as u32;
        let geometry = connection.get_geometry(id)?.reply()?;

        let mask = EventMask::KEY_PRESS | EventMask::KEY_RELEASE | EventMask::EXPOSURE;
        connection
            .change_window_attributes(id, &ChangeWindowAttributesAux::new().event_mask(mask))?;
        let context = connection.generate_id()?;
        connection.create_gc(context, id, &CreateGCAux::new())?;

        let mut placed_keys = Vec::new();
        let enter = connection.get_keyboard_mapping(ENTER_CODE, 1)?.reply()?;
        if enter.keysyms.first() == Some(&ENTER_SYMBOL) {
            for (first_code, names) in ROWS {
                placed_keys.extend((first_code..).zip(names.split(' ').filter_map(Key::named)));
            }
        }
        // A desktop groups windows, and finds their rules, by their class.
        let class = b"pacboard\0pacboard\0";
        connection.change_property8(
            PropMode::REPLACE,
            id,
            AtomEnum::WM_CLASS,
            AtomEnum::STRING,
            class,
        )?;
        let atoms = Atoms::new(&connection)?.reply()?;
        Ok(Self {
            connection,
            atoms,
            root: geometry.root,
            window: id,
            depth: geometry.depth,
            context,
            placed_keys,
            strokes: Vec::new(),
            is_exposed: true,
            unmanaged_place: None,
        })
    }

    fn numbers(&self, window: u32, property: u32) -> anyhow::Result<Vec<u32>> {
        let reply =
            self.connection.get_property(false, window, property, AtomEnum::ANY, 0, 4)?.reply()?;
        Ok(reply.value32().into_iter().flatten().collect())
    }

    /// The presses and releases that have come. A key that repeats is not released in between.
    fn read_keys(&mut self) -> anyhow::Result<Vec<Stroke>> {
        let mut strokes: Vec<Stroke> = Vec::new();
        let mut may_be_mid_repeat = false;
        loop {
            match self.connection.poll_for_event()? {
                Some(XEvent::KeyPress(key)) => {
                    // A repeat is a release and a press at the same moment. A first press can look
                    // like that too, so only the release is dropped.
                    strokes.pop_if(|last| *last == Stroke::of(key, false));
                    strokes.push(Stroke::of(key, true));
                    may_be_mid_repeat = false;
                }
                Some(XEvent::KeyRelease(key)) => {
                    strokes.push(Stroke::of(key, false));
                    may_be_mid_repeat = true;
                }
                Some(XEvent::Expose(_)) => self.is_exposed = true,
                Some(_) => {}
                None if may_be_mid_repeat => {
                    self.connection.sync()?;
                    may_be_mid_repeat = false;
                }
                None => return Ok(strokes),
            }
        }
    }

    fn put(&self, pixels: &[u32], width: usize, area: Area) -> anyhow::Result<()> {
        let bottom = area.top + area.height;
        for top in (area.top..bottom).step_by(STRIP) {
            let rows = top..bottom.min(top + STRIP);
            let mut strip = Vec::with_capacity(area.width * rows.len());
            for row in rows.clone() {
                strip.extend_from_slice(&pixels[row * width + area.left..][..area.width]);
            }
            self.connection.put_image(
                ImageFormat::Z_PIXMAP,
                self.window,
                self.context,
                area.width as u16,
                rows.len() as u16,
                area.left as i16,
                top as i16,
                0,
                self.depth,
                bytemuck::cast_slice(&strip),
            )?;
        }
        Ok(())
    }

    fn place(&self, Placement { left, top, width, height }: Placement) -> anyhow::Result<()> {
        let corner = ConfigureWindowAux::new().x(left as i32).y(top as i32);
        self.connection
            .configure_window(self.window, &corner.width(width as u32).height(height as u32))?;
        self.connection.set_input_focus(
            InputFocus::POINTER_ROOT,
            self.window,
            x11rb::CURRENT_TIME,
        )?;
        Ok(())
    }

    /// The corner of the window's frame. minifb's own answer counts the offset twice.
    fn corner(&self) -> anyhow::Result<(isize, isize)> {
        let inside =
            self.connection.translate_coordinates(self.window, self.root, 0, 0)?.reply()?;
        let (left, top) = match self.numbers(self.window, self.atoms._NET_FRAME_EXTENTS)?[..] {
            [left, _, top, _] => (left as isize, top as isize),
            _ => (0, 0),
        };
        Ok((isize::from(inside.dst_x) - left, isize::from(inside.dst_y) - top))
    }
}

#[derive(PartialEq)]
struct Stroke {
    code: u8,
    time: u32,
    down: bool,
}

impl Stroke {
    fn of(key: KeyPressEvent, down: bool) -> Self {
        Self { code: key.detail, time: key.time, down }
    }
}

impl Platform for X11 {
    fn update(&mut self) {
        // If this connection has failed, minifb's has too, and that ends the run.
        self.strokes = self.read_keys().unwrap_or_default();
    }

    fn key_events(&mut self, inputs: &[Input]) -> Vec<Event> {
        let placed = self.strokes.iter().filter_map(|&Stroke { code, down, .. }| {
            let &(_, key) = self.placed_keys.iter().find(|&&(placed, _)| placed == code)?;
            Some(Event::Key { key, down })
        });
        let is_placed = |key| self.placed_keys.iter().any(|&(_, placed)| placed == key);
        let others = inputs.iter().filter_map(Input::game_event);
        let others =
            others.filter(|event| matches!(*event, Event::Key { key, .. } if !is_placed(key)));
        placed.chain(others).collect()
    }

    fn send_changes(&mut self, pixels: &[u32], width: usize, changes: &[Area]) -> bool {
        let is_little_endian = self.connection.setup().image_byte_order == ImageOrder::LSB_FIRST;
        if is_little_endian != cfg!(target_endian = "little") {
            return false;
        }
        let whole = [Area { left: 0, top: 0, width, height: pixels.len() / width }];
        let areas = if std::mem::take(&mut self.is_exposed) { &whole } else { changes };
        areas.iter().all(|&area| self.put(pixels, width, area).is_ok())
            && self.connection.flush().is_ok()
    }

    fn placement(&self, window: &Window) -> Placement {
        let (left, top) = self.corner().unwrap_or_default();
        let (width, height) = window.get_size();
        Placement { left, top, width, height }
    }

    /// All the monitors together.
    fn monitor(&self, _: &Window) -> Option<Placement> {
        let screen = self.connection.get_geometry(self.root).ok()?.reply().ok()?;
        Some(Placement {
            left: 0,
            top: 0,
            width: screen.width.into(),
            height: screen.height.into(),
        })
    }

    fn set_fullscreen(&mut self, window: &Window, is_full: bool) -> anyhow::Result<FullScreen> {
        if let Some(place) = self.unmanaged_place.take() {
            self.place(place)?;
        } else if !self.numbers(self.root, self.atoms._NET_SUPPORTING_WM_CHECK)?.is_empty() {
            const FROM_APPLICATION: u32 = 1;
            let request =
                [is_full.into(), self.atoms._NET_WM_STATE_FULLSCREEN, 0, FROM_APPLICATION, 0];
            let message =
                ClientMessageEvent::new(32, self.window, self.atoms._NET_WM_STATE, request);
            let manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
            self.connection.send_event(false, self.root, manager, message)?;
        } else if is_full {
            // A cabinet often has no window manager.
            self.unmanaged_place = Some(self.placement(window));
            self.place(self.monitor(window).context("the screen's size is not known")?)?;
        }
        self.connection.sync()?;
        Ok(FullScreen::Done)
    }
}
