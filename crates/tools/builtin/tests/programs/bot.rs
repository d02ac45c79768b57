//! A player who goes for the best food that it can reach before any pursuer can.

use crate::game::{DOT, ENERGIZER, Game, Route, STICK};
use crate::rules::{DOOR, Tile};

/// Sets the stick for the next frame.
pub fn steer(game: &mut Game) {
    if let Some(way) = choose(game) {
        game.hold(STICK[usize::from(way)]);
    }
}

/// The way to go, if the game is being played.
pub fn choose(game: &Game) -> Option<u8> {
    if !game.playing() {
        return None;
    }
    let (mut prey, mut danger) = (Vec::new(), [[u32::MAX; 64]; 64]);
    for ghost in 0..4 {
        let house = game.four("ghost_house_state")[ghost];
        let tile = if house == 1 { game.place("ghost_tile", ghost) } else { DOOR };
        if house == 0 || game.four("ghost_life_state")[ghost] != 0 {
            continue;
        } else if game.four("ghost_frightened")[ghost] != 0 && game.word("fright_left") > 90 {
            prey.extend((house == 1).then_some(tile));
            continue;
        }
        for Route { to: [x, y], length, .. } in game.explore(tile, |_, _| true) {
            let nearest = &mut danger[usize::from(x)][usize::from(y)];
            *nearest = length.min(*nearest);
        }
    }
    if game.byte("bonus_kind") != 0 {
        // The treasure lies between two tiles, so aim for the further one.
        let player = game.place("pac_pixel", 0);
        prey.push([if player[0] < 0x80 { 0x2E } else { 0x2D }, 0x32]);
    }

    let safe = |[x, y]: Tile, steps| steps + 2 < danger[usize::from(x)][usize::from(y)];
    let routes = game.explore(game.place("pac_tile", 0), safe);
    let routes = || routes.iter().skip(1);
    let is_food =
        |tile: Tile| (0x20..0x3C).contains(&tile[0]) && [DOT, ENERGIZER].contains(&game.code(tile));
    let hunt = routes().find(|route| prey.contains(&route.to));
    let graze = routes().find(|route| is_food(route.to)).filter(|_| routes().count() > 20);
    hunt.or(graze).or(routes().next_back())?.first_step
}
