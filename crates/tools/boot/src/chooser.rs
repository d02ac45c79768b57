//! Holds the decisions that a program has made to the chooser's rule.
//!
//! A ghost never turns back. Of the other open exits it takes the one whose tile is nearest its
//! target. In a tie, up beats left, left beats down, and down beats right.

use pacboard_ghosts::{Direction, Point, Tracker, Turn};
use pacboard_machine::Machine;

use crate::Check;

const NAME: &str = "chooser";
const EXPECTATION: &str = "Each ghost takes the exit nearest its target";

/// Ties are rare in play. So a copy of a machine that is entering the chooser is given each target
/// around its tile, which makes every tie that the tile's exits allow.
pub(crate) fn trials(tracker: &Tracker, machine: &Machine) -> Vec<Turn> {
    let mut tracker = tracker.clone();
    tracker.clear();
    if !tracker.is_at_junction(machine) {
        return Vec::new();
    }
    let mut registers = machine.registers();
    let tile = Point::from(registers.hl);
    let steps = [-1, 0, 1].into_iter().flat_map(|x| [-1, 0, 1].map(|y| (x, y)));
    let trial = |(x, y)| {
        let target = [tile.x.wrapping_add_signed(x), tile.y.wrapping_add_signed(y)];
        registers.de = u16::from_be_bytes(target);
        let mut copy = machine.clone();
        copy.set_registers(&registers);
        tracker.turn_ahead(&copy)
    };
    steps.filter_map(trial).collect()
}

pub(crate) fn check(played: &[Turn], trials: &[Turn]) -> Check {
    let turns = || played.iter().chain(trials);
    let faults = Vec::from_iter(turns().filter_map(|turn| Some((turn, fault(turn)?))));
    let choices = played.iter().filter(|turn| turn.is_real_choice()).count();
    let seen = if let Some((turn, fault)) = faults.first() {
        let is_trial = played.iter().all(|own| own != *turn);
        Err(format!(
            "in frame {}, {} at tile {}{} {fault}. {} of {} turns break the rule",
            turn.time.frame(),
            turn.title(),
            turn.tile,
            if is_trial { ", given a trial target," } else { "" },
            faults.len(),
            turns().count()
        ))
    } else if choices == 0 {
        Err("no ghost chose between two exits".into())
    } else {
        let ties = turns().filter(|turn| is_tie(turn)).count();
        Ok(format!("{choices} choices in play and {} trials, with {ties} ties", trials.len()))
    };
    Check::new(NAME, EXPECTATION, seen)
}

/// How a turn breaks the rule, if it does.
fn fault(turn: &Turn) -> Option<String> {
    let choice = turn.choice.name();
    if turn.choice == turn.heading.opposite() {
        return Some(format!("turned back, to go {choice}"));
    }
    let target = turn.target?;
    for (direction, score) in turn.open_exits() {
        let distance = squared_distance(neighbour(turn.tile, direction), target);
        if score != distance {
            let exit = direction.name();
            return Some(format!("scored {exit} as {score}, not {distance}, for target {target}"));
        }
    }
    let nearest = nearest_score(turn)?;
    // The exits are in the order in which they are tried, and the last wins a tie.
    let (best, _) = turn.open_exits().filter(|&(_, score)| score == nearest).last()?;
    let reason = if is_tie(turn) { "wins the tie" } else { "is nearest" };
    (best != turn.choice)
        .then(|| format!("went {choice}, but {} {reason} for {target}", best.name()))
}

fn nearest_score(turn: &Turn) -> Option<u16> {
    turn.open_exits().map(|(_, score)| score).min()
}

fn is_tie(turn: &Turn) -> bool {
    let nearest = nearest_score(turn);
    turn.open_exits().filter(|&(_, score)| Some(score) == nearest).count() > 1
}

fn neighbour(Point { x, y }: Point, direction: Direction) -> Point {
    let (right, down) = direction.step();
    Point { x: x.wrapping_add_signed(-right), y: y.wrapping_add_signed(down) }
}

/// In 16 bits, as the Z80 has it.
fn squared_distance(from: Point, to: Point) -> u16 {
    let square = |a: u8, b: u8| u16::from(a.abs_diff(b)).pow(2);
    square(from.x, to.x).wrapping_add(square(from.y, to.y))
}
