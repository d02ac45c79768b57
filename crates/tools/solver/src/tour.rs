//! A quick estimate of how far the player must still travel to eat everything.
//!
//! This is the rural postman's problem. Each corridor with food must be walked once. A junction at
//! which an odd number of them meet must be left again by another way, so such junctions are
//! paired off. Whatever is then still apart has to be joined up.

use crate::{Cell, Food, Maze};

/// A stretch between two junctions. Junctions are named by their place in [`Maze::cells`].
struct Corridor {
    ends: [usize; 2],
    steps: i64,
}

pub(crate) struct Tour<'a> {
    maze: &'a Maze,
    corridors: Vec<Corridor>,
    /// For each cell that is not a junction, the corridor that it is in.
    corridor_of: Vec<Option<usize>>,
    /// From each cell to each cell.
    steps: Vec<Vec<u16>>,
}

impl<'a> Tour<'a> {
    pub(crate) fn new(maze: &'a Maze) -> Self {
        let cells = maze.cells();
        let steps = cells.iter().map(|&cell| maze.steps_from(cell)).collect();
        let mut tour =
            Self { maze, corridors: Vec::new(), corridor_of: vec![None; cells.len()], steps };
        let is_junction = |cell| maze.exits(cell).count() != 2;
        for (start, &junction) in cells.iter().enumerate().filter(|&(_, &cell)| is_junction(cell)) {
            for mut way in maze.exits(junction) {
                let mut cell = junction.next(way);
                let mut steps = 1;
                while let Some(number) = maze.number(cell).filter(|_| !is_junction(cell))
                    && tour.corridor_of[number].is_none()
                    && let Some(next) = maze.ways_on(cell, way).next()
                {
                    tour.corridor_of[number] = Some(tour.corridors.len());
                    way = next;
                    cell = cell.next(way);
                    steps += 1;
                }
                if let Some(end) = maze.number(cell).filter(|_| steps > 1) {
                    tour.corridors.push(Corridor { ends: [start, end], steps });
                }
            }
        }
        tour
    }

    /// The steps between two cells, if both are in the maze.
    pub(crate) fn steps_between(&self, from: Cell, to: Cell) -> Option<i64> {
        Some(self.gap(self.maze.number(from)?, self.maze.number(to)?))
    }

    fn gap(&self, from: usize, to: usize) -> i64 {
        self.steps[from][to].into()
    }

    /// Whether some of `food` can be left while all the energizers are eaten.
    pub(crate) fn has_spare_food(&self, food: &[(Cell, Food)]) -> bool {
        let corridor = |cell| self.corridor_of[self.maze.number(cell)?];
        let energizers = food.iter().filter(|&&(_, kind)| kind == Food::Energizer);
        let taken = Vec::from_iter(energizers.map(|&(cell, _)| corridor(cell)));
        food.iter().any(|&(cell, _)| corridor(cell).is_some() && !taken.contains(&corridor(cell)))
    }

    /// About how many steps it takes to eat `food`, from the junction `start`.
    pub(crate) fn steps_to_eat(&self, food: &[(Cell, Food)], start: Cell) -> i64 {
        let Some(start) = self.maze.number(start) else { return 0 };
        let mut stops = vec![start];
        let mut corridors = Vec::new();
        for number in food.iter().filter_map(|&(cell, _)| self.maze.number(cell)) {
            match self.corridor_of[number] {
                Some(corridor) => corridors.push(corridor),
                None => stops.push(number),
            }
        }
        corridors.sort_unstable();
        corridors.dedup();
        let corridors = || corridors.iter().map(|&index| &self.corridors[index]);

        let mut ends =
            Vec::from_iter(corridors().flat_map(|corridor| corridor.ends).chain([start]));
        stops.extend(&ends);
        stops.sort_unstable();
        stops.dedup();
        ends.sort_unstable();
        let odd = ends.chunk_by(|a, b| a == b).filter(|same| same.len() % 2 == 1);
        let pairs = self.pair_off(odd.map(|same| same[0]).collect());

        let walked: i64 = corridors().map(|corridor| corridor.steps).sum();
        let walked_again: i64 = pairs.iter().map(|&[from, to]| self.gap(from, to)).sum();
        let links = corridors().map(|corridor| corridor.ends).chain(pairs);
        // A piece that is apart is mostly left by another way than it was reached.
        walked + walked_again + 3 * self.steps_to_join(&stops, links) / 2
    }

    /// Pairs that are close together. One junction is left over, at which the tour ends.
    fn pair_off(&self, mut odd: Vec<usize>) -> Vec<[usize; 2]> {
        let Some(mut last) = odd.pop() else { return Vec::new() };
        let mut pairs = Vec::new();
        while let Some(from) = odd.pop()
            && let Some(nearest) = (0..odd.len()).min_by_key(|&index| self.gap(from, odd[index]))
        {
            pairs.push([from, odd.swap_remove(nearest)]);
        }
        let mut has_improved = true;
        while std::mem::take(&mut has_improved) {
            for first in 0..pairs.len() {
                for side in [0, 1] {
                    let (moved, kept) = (pairs[first][side], pairs[first][1 - side]);
                    if self.gap(last, kept) < self.gap(moved, kept) {
                        std::mem::swap(&mut last, &mut pairs[first][side]);
                        has_improved = true;
                    }
                    for second in 0..first {
                        let ([a, b], [c, d]) = (pairs[first], pairs[second]);
                        let (c, d) = if side == 0 { (c, d) } else { (d, c) };
                        if self.gap(a, c) + self.gap(b, d) < self.gap(a, b) + self.gap(c, d) {
                            pairs[first] = [a, c];
                            pairs[second] = [b, d];
                            has_improved = true;
                        }
                    }
                }
            }
        }
        pairs
    }

    /// The length of the shortest tree that reaches all of `stops`, if `links` are free.
    fn steps_to_join(&self, stops: &[usize], links: impl Iterator<Item = [usize; 2]>) -> i64 {
        let mut pieces = Vec::from_iter(0..stops.len());
        for link in links {
            let [one, other] = link.map(|end| pieces[stops.partition_point(|&stop| stop < end)]);
            for piece in pieces.iter_mut().filter(|piece| **piece == other) {
                *piece = one;
            }
        }
        // Prim's algorithm: each stop that is not joined yet, with its gap from those that are.
        let mut apart = Vec::from_iter((1..stops.len()).map(|index| (i64::MAX, index)));
        let mut joined = 0;
        let mut total = 0;
        loop {
            for (gap, index) in &mut apart {
                let is_linked = pieces[*index] == pieces[joined];
                *gap = if is_linked { 0 } else { self.gap(stops[*index], stops[joined]).min(*gap) };
            }
            let Some(nearest) = (0..apart.len()).min_by_key(|&place| apart[place]) else {
                return total;
            };
            let (gap, index) = apart.swap_remove(nearest);
            total += gap;
            joined = index;
        }
    }
}
