//! The walls and the food, as the screen shows them.

use std::collections::VecDeque;
use std::ops::Range;

use pacboard_ghosts::{Direction, Point};
use pacboard_machine::{Machine, map};

const DOT_TILE: u8 = 0x10;
const ENERGIZER_TILE: u8 = 0x14;
/// Tiles with this code or a greater one are walls.
const FIRST_WALL_TILE: u8 = 0xC0;
/// The tunnel goes on for four columns beyond the screen, and then comes round.
const COLUMNS: usize = map::COLUMNS + 4;
/// The others are for the score and the lives.
const MAZE_ROWS: Range<usize> = 2..map::ROWS - 2;
const CELLS: usize = COLUMNS * map::ROWS;

/// The place of a tile on the upright screen, or in the tunnel beyond it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub struct Cell {
    pub column: usize,
    pub row: usize,
}

impl Cell {
    pub(crate) fn of(tile: Point) -> Self {
        let (column, row) = tile.column_and_row();
        Self {
            column: column.rem_euclid(COLUMNS as i32) as usize,
            row: row.rem_euclid(map::ROWS as i32) as usize,
        }
    }

    /// Whether it is on the screen.
    pub fn is_shown(self) -> bool {
        self.column < map::COLUMNS
    }

    pub(crate) fn next(self, way: Direction) -> Self {
        let Self { column, row } = self;
        match way {
            Direction::Right => Self { column: (column + 1) % COLUMNS, row },
            Direction::Left => Self { column: (column + COLUMNS - 1) % COLUMNS, row },
            Direction::Down => Self { column, row: (row + 1) % map::ROWS },
            Direction::Up => Self { column, row: (row + map::ROWS - 1) % map::ROWS },
        }
    }

    /// The way to `other`, if that is next to it.
    pub fn way_to(self, other: Self) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&way| self.next(way) == other)
    }

    fn index(self) -> usize {
        self.row * COLUMNS + self.column
    }

    fn tile(self, machine: &Machine) -> Option<u8> {
        self.is_shown().then(|| machine.peek(map::tile_address(self.column, self.row)))
    }

    /// What there is to eat here.
    pub(crate) fn food(self, machine: &Machine) -> Option<Food> {
        match self.tile(machine)? {
            DOT_TILE => Some(Food::Dot),
            ENERGIZER_TILE => Some(Food::Energizer),
            _ => None,
        }
    }
}

/// What must be eaten to clear a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Food {
    Dot,
    Energizer,
}

/// The cells that the player can reach.
#[derive(Clone, Debug)]
pub struct Maze {
    cells: Vec<Cell>,
    /// For every place, where it is in `cells`.
    numbers: Vec<Option<u16>>,
}

impl Maze {
    /// The maze on the screen of `machine`, whose player is at `start`.
    pub(crate) fn read(machine: &Machine, start: Cell) -> Self {
        let mut maze = Self { cells: vec![start], numbers: vec![None; CELLS] };
        maze.numbers[start.index()] = Some(0);
        let mut explored = 0;
        while let Some(&cell) = maze.cells.get(explored) {
            explored += 1;
            for next in ways_from(cell).map(|way| cell.next(way)) {
                let is_wall = next.tile(machine).is_some_and(|tile| tile >= FIRST_WALL_TILE);
                if !is_wall && MAZE_ROWS.contains(&next.row) && maze.number(next).is_none() {
                    maze.numbers[next.index()] = Some(maze.cells.len() as u16);
                    maze.cells.push(next);
                }
            }
        }
        maze
    }

    /// Every one of them.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Where `cell` is in [`cells`](Self::cells).
    pub(crate) fn number(&self, cell: Cell) -> Option<usize> {
        self.numbers[cell.index()].map(usize::from)
    }

    /// The ways out of `cell`.
    pub(crate) fn exits(&self, cell: Cell) -> impl Iterator<Item = Direction> {
        ways_from(cell).filter(move |&way| self.number(cell.next(way)).is_some())
    }

    /// The ways on for a player who enters `cell` by `way`, and does not turn back.
    pub(crate) fn ways_on(&self, cell: Cell, way: Direction) -> impl Iterator<Item = Direction> {
        self.exits(cell).filter(move |&exit| exit != way.opposite())
    }

    /// The food that is left.
    pub(crate) fn food(&self, machine: &Machine) -> Vec<(Cell, Food)> {
        self.cells.iter().filter_map(|&cell| Some((cell, cell.food(machine)?))).collect()
    }

    /// The steps from `start` to each cell, in the order of [`cells`](Self::cells).
    pub(crate) fn steps_from(&self, start: Cell) -> Vec<u16> {
        let mut steps = vec![u16::MAX; self.cells.len()];
        let mut queue = VecDeque::from([(start, 0)]);
        while let Some((cell, count)) = queue.pop_front() {
            if let Some(number) = self.number(cell).filter(|&number| steps[number] == u16::MAX) {
                steps[number] = count;
                queue.extend(self.exits(cell).map(|way| (cell.next(way), count + 1)));
            }
        }
        steps
    }
}

/// Beyond the screen there are no walls, and the player can move only sideways.
fn ways_from(cell: Cell) -> impl Iterator<Item = Direction> {
    let is_sideways = |way| matches!(way, Direction::Left | Direction::Right);
    Direction::ALL.into_iter().filter(move |&way| cell.is_shown() || is_sideways(way))
}
