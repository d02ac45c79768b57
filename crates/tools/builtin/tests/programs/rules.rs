//! The 1980 rules, stated again with no reference to the Z80 code.

/// A tile as `[X, Y]`. X grows leftwards and Y downwards.
pub type Tile = [u8; 2];

pub const RIGHT: u8 = 0;
pub const DOWN: u8 = 1;
pub const LEFT: u8 = 2;
pub const UP: u8 = 3;

/// Each direction as the word `$XXYY`.
pub const VECTORS: [u16; 4] = [0xFF00, 0x0001, 0x0100, 0x00FF];
pub const CORNERS: [Tile; 4] = [[0x22, 0x1D], [0x39, 0x1D], [0x20, 0x40], [0x3B, 0x40]];
pub const DOOR: Tile = [0x2E, 0x2C];
pub const GHOSTS: [&str; 4] = ["blinky", "pinky", "inky", "clyde"];

/// The tile `count` steps from this one.
pub fn ahead([x, y]: Tile, direction: u8, count: i8) -> Tile {
    let [dx, dy] = [[-1, 0], [0, 1], [1, 0], [0, -1]][usize::from(direction)];
    [x.wrapping_add_signed(dx * count), y.wrapping_add_signed(dy * count)]
}

/// The next tile, by way of the tunnel if need be.
pub fn neighbour(tile: Tile, direction: u8) -> Tile {
    let [x, y] = ahead(tile, direction, 1);
    [0x1E + x.wrapping_sub(0x1E) % 32, y]
}

/// The squared distance, modulo 65,536.
pub fn gap(a: Tile, b: Tile) -> u16 {
    (0..2).map(|axis| u32::from(a[axis].abs_diff(b[axis])).pow(2)).sum::<u32>() as u16
}

pub fn video_address([x, y]: Tile) -> u16 {
    0x4040 + 32 * u16::from(x % 32) + u16::from(y.wrapping_sub(0x20))
}

pub fn in_red_zone([x, y]: Tile) -> bool {
    (0x2B..=0x30).contains(&x) && [0x2C, 0x38].contains(&y)
}

/// The directions that are neither a wall nor the way back, the most preferred first.
pub fn exits(is_wall: impl Fn(Tile) -> bool, tile: Tile, heading: u8) -> Vec<u8> {
    let open = |&way: &u8| way != heading ^ 2 && !is_wall(ahead(tile, way, 1));
    [UP, LEFT, DOWN, RIGHT].into_iter().filter(open).collect()
}

pub fn turn(is_wall: impl Fn(Tile) -> bool, tile: Tile, heading: u8, target: Tile) -> u8 {
    let exits = exits(is_wall, tile, heading).into_iter();
    exits.min_by_key(|&way| gap(ahead(tile, way, 1), target)).unwrap_or(heading)
}

/// Where a pursuer thinks that `count` tiles ahead of the player is: up also means left.
pub fn lead(player: Tile, facing: u8, count: i8) -> Tile {
    ahead(ahead(player, facing, count), LEFT, if facing == UP { count } else { 0 })
}

/// The far end of the line from `from` that has `pivot` in the middle.
pub fn reflect(from: Tile, pivot: Tile) -> Tile {
    [0, 1].map(|axis| pivot[axis].wrapping_mul(2).wrapping_sub(from[axis]))
}

/// The frames in each of the first seven waves.
pub fn waves(level: u16) -> [u32; 7] {
    match level {
        1 => [420, 1200, 420, 1200, 300, 1200, 300],
        2..=4 => [420, 1200, 420, 1200, 300, 61994, 1],
        _ => [300, 1200, 300, 1200, 300, 62234, 1],
    }
}
