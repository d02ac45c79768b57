//! Follows the program through its chooser, and writes down what it does.

use std::collections::HashMap;
use std::sync::Arc;

use pacboard_machine::{Machine, Marks, Use};
use pacboard_symbols::Symbols;

use crate::{Decision, Direction, Exit, Ghost, Mode, Needs, Point, Unfit};

const ZERO_FLAG: u16 = 0x40;

#[derive(Clone, Copy)]
enum Trap {
    Pivot,
    Range,
    Enter,
    Drawn,
    Barred(Exit),
    Scored,
    Done,
}

const TRAPS: [(&str, Trap); 10] = [
    ("inky_pivot_known", Trap::Pivot),
    ("clyde_range_known", Trap::Range),
    ("pick_exit", Trap::Enter),
    ("pick_exit_random", Trap::Enter),
    ("pick_random_drawn", Trap::Drawn),
    ("pick_exit_reverse_known", Trap::Barred(Exit::Reverse)),
    ("pick_exit_wall_known", Trap::Barred(Exit::Wall)),
    ("pick_exit_scored", Trap::Scored),
    ("pick_exit_done", Trap::Done),
    ("pick_exit_random_done", Trap::Done),
];

const CALLS: [(&str, Mode); 4] = [
    ("scatter", Mode::Scatter),
    ("chase", Mode::Chase),
    ("eyes", Mode::Eyes),
    ("fright", Mode::Frightened),
];

struct Addresses {
    traps: Vec<(u16, Trap)>,
    /// The return address of a call to the chooser tells who is deciding, and why.
    callers: HashMap<u16, (Ghost, Mode)>,
    trial_direction: u16,
    player_tile: u16,
    player_heading: u16,
    next_tiles: u16,
    elroy: Option<u16>,
}

/// Turns a program's visits to its trap points into [`Decision`]s.
#[derive(Clone)]
pub struct Tracker {
    addresses: Arc<Addresses>,
    pivot: Option<Point>,
    range: Option<u16>,
    pending: Option<Decision>,
}

impl Tracker {
    /// A tracker for the program that these symbols describe.
    pub fn new(symbols: &Symbols) -> Result<Self, Unfit> {
        let needs = Needs("watching the ghosts", symbols);
        for name in ["pick_exit", "pick_exit_scored", "pick_exit_done", "blinky_chase_picked"] {
            needs.address(name)?;
        }
        let calls = Ghost::ALL.into_iter().flat_map(|ghost| {
            CALLS.map(|(call, mode)| (format!("{}_{call}_picked", ghost.name()), (ghost, mode)))
        });
        let addresses = Addresses {
            traps: TRAPS
                .iter()
                .filter_map(|&(name, trap)| Some((symbols.value(name)?, trap)))
                .collect(),
            callers: calls
                .filter_map(|(name, caller)| Some((symbols.value(&name)?, caller)))
                .collect(),
            trial_direction: needs.address("pick_trial_dir")?,
            player_tile: needs.address("pac_tile")?,
            player_heading: needs.address("pac_heading")?,
            next_tiles: needs.address("ghost_next_tile")?,
            elroy: symbols.value("elroy_1"),
        };
        Ok(Self { addresses: Arc::new(addresses), pivot: None, range: None, pending: None })
    }

    /// Marks the instructions before which [`observe`](Self::observe) must be called.
    pub fn mark(&self, marks: &mut Marks) {
        self.addresses.traps.iter().for_each(|&(address, _)| marks.set(address, Use::Execute));
    }

    /// Forgets any decision in progress.
    pub fn clear(&mut self) {
        (self.pivot, self.range, self.pending) = (None, None, None);
    }

    /// Who is in the middle of a decision.
    pub fn deciding(&self) -> Option<Ghost> {
        self.pending.as_ref().map(|decision| decision.ghost)
    }

    /// Looks at a machine that is about to run an instruction. Returns a decision as it ends.
    pub fn observe(&mut self, machine: &Machine) -> Option<Decision> {
        let &(_, trap) = self.addresses.traps.iter().find(|trap| trap.0 == machine.pc())?;
        let registers = machine.registers();
        let in_a = Direction::of_code((registers.af >> 8) as u8);
        let on_trial = usize::from(machine.peek(self.addresses.trial_direction) & 3);
        match trap {
            Trap::Pivot => self.pivot = Some(registers.hl.into()),
            Trap::Range => self.range = Some(registers.hl),
            Trap::Enter => self.pending = self.enter(machine, in_a),
            Trap::Drawn => self.pending.as_mut()?.drawn = Some(in_a),
            Trap::Barred(exit) if registers.af & ZERO_FLAG != 0 => {
                self.pending.as_mut()?.exits[on_trial] = exit
            }
            Trap::Barred(_) => {}
            Trap::Scored => self.pending.as_mut()?.exits[on_trial] = Exit::Open(registers.hl),
            Trap::Done => {
                let pending = self.pending.take();
                self.clear();
                return pending.map(|decision| Decision { choice: in_a, ..decision });
            }
        }
        None
    }

    /// The demo player's calls have other return addresses, and give nothing.
    fn enter(&self, machine: &Machine, heading: Direction) -> Option<Decision> {
        let (addresses, registers) = (&self.addresses, machine.registers());
        let &(ghost, mode) = addresses.callers.get(&machine.peek_word(registers.sp))?;
        // Clyde has one call for his corner. He measured the range first only if he was chasing.
        let range = self.range.filter(|_| ghost == Ghost::Clyde);
        Some(Decision {
            time: machine.now(),
            ghost,
            mode: if mode == Mode::Scatter && range.is_some() { Mode::Retreat } else { mode },
            tile: registers.hl.into(),
            heading,
            target: (mode != Mode::Frightened).then_some(registers.de.into()),
            player: machine.peek_word(addresses.player_tile).into(),
            player_heading: Direction::of_code(machine.peek(addresses.player_heading)),
            blinky: machine.peek_word(addresses.next_tiles).into(),
            pivot: self.pivot.filter(|_| ghost == Ghost::Inky),
            range,
            elroy: ghost == Ghost::Blinky
                && addresses.elroy.is_some_and(|flag| machine.peek(flag) != 0),
            drawn: None,
            exits: [Exit::Unscored; 4],
            choice: heading,
        })
    }
}
