//! One choice of exit, as the program made it.

use pacboard_machine::Time;

/// One of the four pursuers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "red, pink, cyan and orange")]
pub enum Ghost {
    Blinky,
    Pinky,
    Inky,
    Clyde,
}

impl Ghost {
    /// In the order of their tables in RAM.
    pub const ALL: [Self; 4] = [Self::Blinky, Self::Pinky, Self::Inky, Self::Clyde];

    /// In lower case.
    pub fn name(self) -> &'static str {
        ["blinky", "pinky", "inky", "clyde"][self as usize]
    }

    /// With a capital.
    pub fn title(self) -> &'static str {
        ["Blinky", "Pinky", "Inky", "Clyde"][self as usize]
    }

    /// The crab that plays this part in Tidepool.
    pub(crate) fn crab_name(self) -> &'static str {
        ["Ruddy", "Coral", "Brine", "Amber"][self as usize]
    }

    /// The ghost with this name or crab name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|ghost| {
            name.eq_ignore_ascii_case(ghost.name()) || name.eq_ignore_ascii_case(ghost.crab_name())
        })
    }
}

/// A direction as the player sees it. Its number is the program's code for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Direction {
    Right,
    Down,
    Left,
    Up,
}

impl Direction {
    /// In the order in which the chooser tries them.
    pub const ALL: [Self; 4] = [Self::Right, Self::Down, Self::Left, Self::Up];

    pub(crate) fn of_code(code: u8) -> Self {
        Self::ALL[usize::from(code & 3)]
    }

    /// In lower case.
    pub fn name(self) -> &'static str {
        ["right", "down", "left", "up"][self as usize]
    }

    /// The way back.
    #[must_use]
    pub fn opposite(self) -> Self {
        Self::of_code(self as u8 ^ 2)
    }

    /// One step this way on the screen: how far to the right, and how far down.
    pub fn step(self) -> (i8, i8) {
        [(1, 0), (0, 1), (-1, 0), (0, -1)][self as usize]
    }
}

/// Why a ghost is going where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// For its corner.
    Scatter,
    /// After the player.
    Chase,
    /// Clyde is too close to the player, and makes for his corner.
    Retreat,
    /// Eaten, and going home.
    Eyes,
    /// At random.
    Frightened,
}

impl Mode {
    /// In lower case.
    pub fn name(self) -> &'static str {
        ["scatter", "chase", "retreat", "eyes", "frightened"][self as usize]
    }
}

/// A tile or a pixel as the program holds it: X grows leftwards and Y downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Point {
    pub x: u8,
    pub y: u8,
}

/// The program's name for the tile in the top left corner of the screen.
const TOP_LEFT: Point = Point { x: 0x3B, y: 0x1E };

impl From<u16> for Point {
    fn from(word: u16) -> Self {
        let [x, y] = word.to_be_bytes();
        Self { x, y }
    }
}

impl Point {
    /// This tile's column and row, from the top left of the upright screen. They may be outside it.
    pub fn column_and_row(self) -> (i32, i32) {
        (i32::from(TOP_LEFT.x) - i32::from(self.x), i32::from(self.y) - i32::from(TOP_LEFT.y))
    }

    /// The tile in this column and row. The program's bytes wrap round.
    pub fn of_column_and_row(column: i32, row: i32) -> Self {
        Self { x: (i32::from(TOP_LEFT.x) - column) as u8, y: (i32::from(TOP_LEFT.y) + row) as u8 }
    }

    /// This tile in both forms: `$372C (column 4, row 14)`.
    pub(crate) fn describe(self) -> String {
        let (column, row) = self.column_and_row();
        format!("{self} (column {column}, row {row})")
    }

    /// Where the middle of this tile is on the upright screen. It may be far outside it.
    pub fn tile_on_screen(self) -> (i32, i32) {
        let (column, row) = self.column_and_row();
        (8 * column + 4, 8 * row + 4)
    }

    /// Where the middle of an actor at this pixel is on the upright screen.
    pub fn pixel_on_screen(self) -> (i32, i32) {
        (240 - i32::from(self.x), i32::from(self.y) + 16)
    }
}

impl std::fmt::Display for Point {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "${:02X}{:02X}", self.x, self.y)
    }
}

/// What the chooser found in one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// It was not scored, and the program did not say why.
    Unscored,
    /// It is the way that the ghost came.
    Reverse,
    /// It is a wall.
    Wall,
    /// It leads to a tile at this squared distance from the target.
    Open(u16),
}

/// The open ones of `exits`, each with its squared distance.
pub(crate) fn open_exits(exits: [Exit; 4]) -> impl Iterator<Item = (Direction, u16)> {
    Direction::ALL.into_iter().zip(exits).filter_map(|(direction, exit)| match exit {
        Exit::Open(distance) => Some((direction, distance)),
        _ => None,
    })
}

/// The user has given the chooser another target than the program did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Retargeting {
    /// The program's own target.
    pub from: Point,
    /// Some exits had been scored already.
    pub is_late: bool,
}

/// One choice of exit, by a ghost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    /// When the chooser was entered.
    pub time: Time,
    /// Who was deciding.
    pub ghost: Ghost,
    /// The ghost's name on the screen, if the program is Tidepool.
    pub crab_name: Option<&'static str>,
    /// Why.
    pub mode: Mode,
    /// The tile being decided, which is the one ahead.
    pub tile: Point,
    /// The direction in which the ghost will enter it.
    pub heading: Direction,
    /// The target tile, unless the ghost is frightened.
    pub target: Option<Point>,
    /// How the user has changed the target, if they have.
    pub retargeting: Option<Retargeting>,
    /// The player's tile.
    pub player: Point,
    /// The way that the player faces.
    pub player_heading: Direction,
    /// Blinky's next tile.
    pub blinky: Point,
    /// The point ahead of the player through which Inky drew his line.
    pub pivot: Option<Point>,
    /// Clyde's squared distance from the player.
    pub range: Option<u16>,
    /// Blinky is Cruise Elroy.
    pub elroy: bool,
    /// The direction that a frightened ghost drew first.
    pub drawn: Option<Direction>,
    /// What was found each way, in the order of [`Direction::ALL`].
    pub exits: [Exit; 4],
    /// The answer.
    pub choice: Direction,
}

impl Decision {
    /// The tile ahead of the player that Pinky aims at, or that Inky draws his line through.
    pub fn lead(&self) -> Option<Point> {
        match (self.ghost, self.mode) {
            _ if self.retargeting.is_some() => None,
            (Ghost::Pinky, Mode::Chase) => self.target,
            (Ghost::Inky, Mode::Chase) => self.pivot,
            _ => None,
        }
    }

    /// Whether the player faces up, and the lead has spilt sideways.
    pub fn overflowed(&self) -> bool {
        self.player_heading == Direction::Up
            && self.lead().is_some_and(|lead| lead.x != self.player.x)
    }

    /// Each open exit and its squared distance.
    pub fn open_exits(&self) -> impl Iterator<Item = (Direction, u16)> {
        open_exits(self.exits)
    }

    /// Whether the chooser compared two or more exits.
    pub fn is_real_choice(&self) -> bool {
        self.open_exits().count() >= 2
    }
}
