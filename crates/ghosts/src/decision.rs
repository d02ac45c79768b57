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
}

/// Why a ghost is going where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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

impl From<u16> for Point {
    fn from(word: u16) -> Self {
        let [x, y] = word.to_be_bytes();
        Self { x, y }
    }
}

impl Point {
    /// Where the middle of this tile is on the upright screen. It may be far outside it.
    pub fn tile_on_screen(self) -> (i32, i32) {
        (8 * (0x3B - i32::from(self.x)) + 4, 8 * (i32::from(self.y) - 0x1E) + 4)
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

/// One choice of exit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision {
    /// When the chooser was entered.
    pub time: Time,
    /// Who was deciding.
    pub ghost: Ghost,
    /// Why.
    pub mode: Mode,
    /// The tile being decided, which is the one ahead.
    pub tile: Point,
    /// The direction in which the ghost will enter it.
    pub heading: Direction,
    /// The target tile, unless the ghost is frightened.
    pub target: Option<Point>,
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
        Direction::ALL.into_iter().zip(self.exits).filter_map(|exit| match exit {
            (direction, Exit::Open(distance)) => Some((direction, distance)),
            _ => None,
        })
    }

    /// One line of the ghost log.
    pub fn to_json(&self) -> String {
        let pair = |point: Point| format!("[{}, {}]", point.x, point.y);
        let mut exits: Vec<_> = self
            .open_exits()
            .map(|(way, distance)| format!(r#""{}": {distance}"#, way.name()))
            .collect();
        exits.reverse();
        let fields = [
            ("frame", self.time.frame().to_string()),
            ("ghost", format!("{:?}", self.ghost.name())),
            ("mode", format!("{:?}", self.mode.name())),
            ("tile", pair(self.tile)),
            ("heading", format!("{:?}", self.heading.name())),
            ("target", self.target.map_or("null".into(), pair)),
            ("player", pair(self.player)),
            ("player_heading", format!("{:?}", self.player_heading.name())),
            ("blinky", pair(self.blinky)),
            ("exits", format!("{{{}}}", exits.join(", "))),
            ("choice", format!("{:?}", self.choice.name())),
        ];
        format!("{{{}}}", fields.map(|(name, value)| format!(r#""{name}": {value}"#)).join(", "))
    }
}
