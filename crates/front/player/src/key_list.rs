//! The list of keys, in groups, over the whole window.

use pacboard_machine::Button;
use pacboard_view::{Area, Canvas, GLYPH_HEIGHT, GLYPH_WIDTH};

use crate::bindings::{Action, Bindings};
use crate::keys::Device;

const GROUPS: [&str; 7] = ["PLAY", "PLAYER 2", "CABINET", "TIME", "KEEP", "OVERLAYS", "PACBOARD"];
/// A second key is named only if both fit in this many characters.
const KEY_COLUMNS: usize = 9;
/// These are in dots of the font.
const LINE: usize = GLYPH_HEIGHT + 1;
const GROUP_GAP: usize = 3;
const COLUMN_GAP: usize = 4;

const HEADING_COLOUR: u32 = 0x6FDCD0;
const KEY_COLOUR: u32 = 0xFFE060;

/// An index in [`GROUPS`].
fn group_of(action: Action) -> usize {
    use Action::*;
    match action {
        Press(Button::Service | Button::Tilt) | TestSwitch | Reset => 2,
        Press(button) if button.of_player_1().is_some() => 1,
        Press(_) => 0,
        Pause | Advance | SlowMotion | FastForward | Rewind => 3,
        NextSlot | Save | Load | Clip | Screenshot => 4,
        Targets | Path | OneGhost | Tiles | Fps => 5,
        Menu | Mute | FullScreen | Debugger | Help | Quit => 6,
    }
}

struct Group {
    title: &'static str,
    /// The keys, and what they do.
    rows: Vec<(String, &'static str)>,
}

impl Group {
    fn height(&self) -> usize {
        (1 + self.rows.len()) * LINE + GROUP_GAP
    }
}

/// The list, laid out for one size of window.
pub(crate) struct KeyList {
    groups: Vec<Group>,
    /// The column and top of each group.
    places: Vec<(usize, usize)>,
    key_width: usize,
    column_width: usize,
    /// The pixels in a dot.
    dot: usize,
}

impl KeyList {
    /// Those `actions` that have keys, each with its label, as large as fits. `None` if the window
    /// is too small.
    pub(crate) fn new(
        actions: impl Iterator<Item = (Action, &'static str)>,
        bindings: &Bindings,
        (width, height): (usize, usize),
    ) -> Option<Self> {
        let mut groups = Vec::from(GROUPS.map(|title| Group { title, rows: Vec::new() }));
        for (action, label) in actions {
            let keys = match &bindings.names(action, Device::Keyboard)[..] {
                [one, other, ..] if one.len() + other.len() < KEY_COLUMNS => {
                    format!("{one} {other}")
                }
                [one, ..] => one.clone(),
                [] => continue,
            };
            groups[group_of(action)].rows.push((keys, label));
        }
        groups.retain(|group| !group.rows.is_empty());
        let rows = || groups.iter().flat_map(|group| &group.rows);
        let key_width = (rows().map(|(keys, _)| keys.len()).max()? + 1) * GLYPH_WIDTH;
        let label_width = rows().map(|(_, label)| label.len()).max()? * GLYPH_WIDTH;
        let column_width = key_width + label_width + COLUMN_GAP;

        let (dot, places) = (1..=width / column_width).rev().find_map(|dot| {
            // The shortest columns that will do are the most even ones.
            let columns = width / dot / column_width;
            let places = (1..=height / dot).find_map(|room| flow(&groups, room, columns))?;
            Some((dot, places))
        })?;
        Some(Self { groups, places, key_width, column_width, dot })
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        let (width, height, dot) = (canvas.width(), canvas.height(), self.dot);
        canvas.fill(Area { left: 0, top: 0, width, height }, 0, 1.0);
        let placed = || self.groups.iter().zip(&self.places);
        let columns = self.places.last().map_or(0, |(column, _)| column + 1);
        let depth = placed().map(|(group, (_, top))| top + group.height() - GROUP_GAP).max();
        let left = (width - (columns * self.column_width - COLUMN_GAP) * dot) / 2;
        let top = (height - depth.unwrap_or(0) * dot) / 2;
        for (group, (column, start)) in placed() {
            let place = |across: usize, line: usize| {
                let right = column * self.column_width + across;
                (left + right * dot, top + (start + line * LINE) * dot)
            };
            canvas.write(place(0, 0), group.title, dot, HEADING_COLOUR);
            for ((keys, label), line) in group.rows.iter().zip(1..) {
                canvas.write(place(0, line), keys, dot, KEY_COLOUR);
                canvas.write(place(self.key_width, line), label, dot, 0xFFFFFF);
            }
        }
    }
}

/// The column and top of each group, if they fit whole in `columns` that are `room` dots high.
fn flow(groups: &[Group], room: usize, columns: usize) -> Option<Vec<(usize, usize)>> {
    let (mut column, mut top) = (0, 0);
    let places = groups.iter().map(|group| {
        if top + group.height() > room {
            (column, top) = (column + 1, 0);
        }
        let place = (column, top);
        top += group.height();
        (top <= room && column < columns).then_some(place)
    });
    places.collect()
}
