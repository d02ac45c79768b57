//! Follows the program through its chooser, and writes down what it does.

use std::collections::HashMap;
use std::sync::Arc;

use pacboard_machine::{FRAME_TSTATES, Machine, Marks, Stop, Time, Use};
use pacboard_symbols::Symbols;

use crate::{
    Caller, Decision, Direction, Exit, Ghost, Mode, Needs, Point, Progress, Retargeting, Traps,
    Turn, Unfit,
};

const ZERO_FLAG: u8 = 0x40;
/// A chooser that has not returned after this long never will, even with interrupts in it.
const LONGEST_CALL: u64 = 2 * FRAME_TSTATES;
/// A ghost works out its target within this many T-states of the chooser.
const LONGEST_AIM: u64 = 2000;
/// A name that only Tidepool's symbols have.
const TIDEPOOL_SYMBOL: &str = "SCARED_CRAB";

/// What can be read from the registers at one instruction.
#[derive(Clone, Copy, PartialEq)]
enum Site {
    Pivot,
    Range,
    Entry,
    RandomEntry,
    Drawn,
    Barred(Exit),
    Scored,
    Return,
}

const SITES: [(&str, Site); 10] = [
    ("inky_pivot_known", Site::Pivot),
    ("clyde_range_known", Site::Range),
    ("pick_exit", Site::Entry),
    ("pick_exit_random", Site::RandomEntry),
    ("pick_random_drawn", Site::Drawn),
    ("pick_exit_reverse_known", Site::Barred(Exit::Reverse)),
    ("pick_exit_wall_known", Site::Barred(Exit::Wall)),
    ("pick_exit_scored", Site::Scored),
    ("pick_exit_done", Site::Return),
    ("pick_exit_random_done", Site::Return),
];

/// The middle word of each return address's name, as in `blinky_chase_picked`.
const GHOST_CALLS: [(&str, Mode); 4] = [
    ("scatter", Mode::Scatter),
    ("chase", Mode::Chase),
    ("eyes", Mode::Eyes),
    ("fright", Mode::Frightened),
];

/// What one program's symbols say.
struct Addresses {
    sites: Vec<(u16, Site)>,
    /// The return address of a call to the chooser tells who is deciding, and why.
    ghost_calls: HashMap<u16, (Ghost, Mode)>,
    demo_hunting: Option<u16>,
    demo_fleeing: Option<u16>,
    chooser: u16,
    trial_direction: u16,
    /// Where the chooser keeps its target.
    target: Option<u16>,
    /// Where it keeps the best direction so far, and that one's distance.
    best: Option<(u16, u16)>,
    player_tile: u16,
    player_heading: u16,
    next_tiles: u16,
    elroy: Option<u16>,
    is_tidepool: bool,
}

impl Addresses {
    fn new(symbols: &Symbols) -> Result<Self, Unfit> {
        let needs = Needs::new("watching the ghosts", symbols);
        let chooser = needs.address("pick_exit")?;
        for name in ["pick_exit_scored", "pick_exit_done", "blinky_chase_picked"] {
            needs.address(name)?;
        }
        let mut ghost_calls = HashMap::new();
        for ghost in Ghost::ALL {
            for (call, mode) in GHOST_CALLS {
                if let Some(address) = symbols.value(&format!("{}_{call}_picked", ghost.name())) {
                    ghost_calls.insert(address, (ghost, mode));
                }
            }
        }
        let sites = SITES.iter().filter_map(|&(name, site)| Some((symbols.value(name)?, site)));
        Ok(Self {
            sites: sites.collect(),
            ghost_calls,
            demo_hunting: symbols.value("autopilot_hunt_picked"),
            demo_fleeing: symbols.value("autopilot_flee_picked"),
            chooser,
            trial_direction: needs.address("pick_trial_dir")?,
            target: symbols.value("pick_target"),
            best: symbols.value("pick_best_dir").zip(symbols.value("pick_best_score")),
            player_tile: needs.address("pac_tile")?,
            player_heading: needs.address("pac_heading")?,
            next_tiles: needs.address("ghost_next_tile")?,
            elroy: symbols.value("elroy_1"),
            is_tidepool: symbols.value(TIDEPOOL_SYMBOL).is_some(),
        })
    }

    fn site_at(&self, pc: u16) -> Option<Site> {
        self.sites.iter().find(|&&(address, _)| address == pc).map(|&(_, site)| site)
    }
}

/// A call of the chooser as it would have been made, had the user left the registers alone.
#[derive(Clone, Copy)]
struct Unedited {
    returns_to: u16,
    target: Point,
    /// A call after this is another one.
    expires: Time,
}

/// Turns a program's visits to named instructions into [`Decision`]s and [`Turn`]s.
#[derive(Clone)]
pub struct Tracker {
    addresses: Arc<Addresses>,
    /// What Inky or Clyde has worked out on the way to the chooser.
    pivot: Option<Point>,
    range: Option<u16>,
    /// The call that has begun and not yet returned.
    pending: Option<Turn>,
    last_turn: Option<Turn>,
    unedited: Option<Unedited>,
    /// The user has changed the machine during the pending call.
    is_edited: bool,
}

impl Tracker {
    /// A tracker for the program that these symbols describe.
    pub fn new(symbols: &Symbols) -> Result<Self, Unfit> {
        Ok(Self::at_rest(Arc::new(Addresses::new(symbols)?)))
    }

    fn at_rest(addresses: Arc<Addresses>) -> Self {
        Self {
            addresses,
            pivot: None,
            range: None,
            pending: None,
            last_turn: None,
            unedited: None,
            is_edited: false,
        }
    }

    /// Marks the instructions before which [`observe`](Self::observe) must be called.
    pub fn mark(&self, marks: &mut Marks) {
        for &(address, _) in &self.addresses.sites {
            marks.set(address, Use::Execute);
        }
    }

    /// Forgets any decision in progress, and the last turn.
    pub fn clear(&mut self) {
        *self = Self::at_rest(self.addresses.clone());
    }

    /// Call this just before the user changes the machine's memory or registers.
    pub fn before_edit(&mut self) {
        self.is_edited |= self.pending.is_some();
    }

    /// Call this too if it is the registers. If a call of the chooser is near, a copy of the machine
    /// runs on to it, to see which target the program would have given.
    pub fn before_registers_change(&mut self, machine: &Machine, traps: &Traps) {
        if self.unedited.is_some_and(|call| machine.now() <= call.expires) {
            return;
        }
        let (mut ahead, end) = (machine.clone(), machine.now() + LONGEST_AIM);
        while ahead.pc() != self.addresses.chooser {
            if ahead.now() >= end {
                return;
            }
            traps.apply(&mut ahead);
            ahead.step();
        }
        self.unedited = Some(Unedited {
            returns_to: ahead.peek_word(ahead.sp()),
            target: ahead.registers().de.into(),
            expires: ahead.now() + LONGEST_AIM,
        });
    }

    /// The ghost whose call of the chooser has begun, and not yet ended.
    pub fn undecided_ghost(&self) -> Option<Ghost> {
        self.pending.as_ref()?.ghost()
    }

    /// The latest call of the chooser that has ended, whoever made it.
    pub fn last_turn(&self) -> Option<&Turn> {
        self.last_turn.as_ref()
    }

    /// The call of the chooser that `machine` is entering, inside or leaving, as it will turn out.
    /// The program itself gives the answer, on a copy of the machine.
    pub fn turn_ahead(&self, machine: &Machine) -> Option<Turn> {
        let site = self.addresses.site_at(machine.pc());
        if self.pending.is_none() && !matches!(site, Some(Site::Entry | Site::RandomEntry)) {
            return self.last_turn.clone().filter(|_| site == Some(Site::Return));
        }
        let mut tracker = self.clone();
        let mut machine = machine.clone();
        let deadline = machine.now() + LONGEST_CALL;
        tracker.last_turn = None;
        tracker.observe(&machine);
        while tracker.pending.is_some() && machine.now() < deadline {
            if matches!(machine.step(), Stop::Watchdog(_)) {
                return None;
            }
            tracker.observe(&machine);
        }
        tracker.last_turn
    }

    /// The address of the chooser.
    pub fn chooser(&self) -> u16 {
        self.addresses.chooser
    }

    /// What the chooser has found so far, if `machine` is past its first instruction and short of
    /// its last. A random turn scores nothing, and so has none.
    pub fn progress(&self, machine: &Machine) -> Option<Progress> {
        let mut tracker = self.clone();
        tracker.observe(machine);
        let turn =
            tracker.pending.filter(|turn| turn.target.is_some() && turn.time < machine.now())?;
        let best = self.addresses.best.map(|(direction, distance)| {
            (Direction::of_code(machine.peek(direction)), machine.peek_word(distance))
        });
        Some(Progress::of(turn.exits, machine.peek(self.addresses.trial_direction), best))
    }

    /// When the call of the chooser that `machine` is in will have judged another exit, or else
    /// will end. A copy of the machine runs on to see.
    pub fn next_finding(&self, machine: &Machine) -> Option<Time> {
        let (mut tracker, mut machine) = (self.clone(), machine.clone());
        let deadline = machine.now() + LONGEST_CALL;
        tracker.observe(&machine);
        let before = tracker.pending.as_ref()?.exits;
        while tracker.pending.as_ref().is_some_and(|turn| turn.exits == before) {
            if machine.now() >= deadline || matches!(machine.step(), Stop::Watchdog(_)) {
                return None;
            }
            tracker.observe(&machine);
        }
        Some(machine.now())
    }

    /// Whether `machine` is in the chooser, for a tile that has two or more exits.
    pub fn is_at_junction(&self, machine: &Machine) -> bool {
        let Some(turn) = self.turn_ahead(machine) else { return false };
        if turn.target.is_some() {
            return turn.is_real_choice();
        }
        // A random turn stops at the first open exit, so the other chooser is asked about them all.
        let mut probe = machine.clone();
        probe.edit_registers(|registers| {
            registers.pc = self.addresses.chooser;
            registers.hl = u16::from_be_bytes([turn.tile.x, turn.tile.y]);
            registers.af = u16::from_be_bytes([turn.heading as u8, 0]);
        });
        self.turn_ahead(&probe).is_some_and(|turn| turn.is_real_choice())
    }

    /// Looks at a machine that is about to run an instruction. Returns a decision as it ends.
    pub fn observe(&mut self, machine: &Machine) -> Option<Decision> {
        let site = self.addresses.site_at(machine.pc())?;
        let registers = machine.registers();
        let [a, flags] = registers.af.to_be_bytes();
        let direction_in_a = Direction::of_code(a);
        let on_trial = Direction::of_code(machine.peek(self.addresses.trial_direction)) as usize;
        match site {
            Site::Pivot => self.pivot = Some(registers.hl.into()),
            Site::Range => self.range = Some(registers.hl),
            Site::Entry => self.enter(machine, direction_in_a, Some(registers.de.into())),
            Site::RandomEntry => self.enter(machine, direction_in_a, None),
            Site::Drawn => self.pending.as_mut()?.decision.as_mut()?.drawn = Some(direction_in_a),
            Site::Barred(exit) if flags & ZERO_FLAG != 0 => {
                self.pending.as_mut()?.exits[on_trial] = exit;
            }
            Site::Barred(_) => {}
            Site::Scored => {
                self.follow_target(machine);
                self.pending.as_mut()?.exits[on_trial] = Exit::Open(registers.hl);
            }
            Site::Return => return self.leave(direction_in_a),
        }
        None
    }

    /// After an edit inside the chooser, the target that it has stored is the one that counts.
    fn follow_target(&mut self, machine: &Machine) {
        let stored = self.addresses.target.filter(|_| self.is_edited);
        let (Some(stored), Some(turn)) = (stored, &mut self.pending) else { return };
        let target = Point::from(machine.peek_word(stored));
        if let Some(before) = turn.target.replace(target).filter(|&before| before != target) {
            let from = turn.retargeting.map_or(before, |earlier| earlier.from);
            let is_late = turn.open_exits().next().is_some();
            turn.retargeting = Some(Retargeting { from, is_late });
        }
    }

    fn enter(&mut self, machine: &Machine, heading: Direction, target: Option<Point>) {
        let returns_to = machine.peek_word(machine.sp());
        let unedited = self.unedited.filter(|call| {
            call.returns_to == returns_to
                && machine.now() <= call.expires
                && target.is_some_and(|target| target != call.target)
        });
        let mut turn = Turn {
            time: machine.now(),
            caller: Caller::Other { returns_to },
            tile: machine.registers().hl.into(),
            heading,
            target,
            retargeting: unedited.map(|call| Retargeting { from: call.target, is_late: false }),
            exits: [Exit::Unscored; 4],
            choice: heading,
            decision: None,
        };
        if let Some(&(ghost, mode)) = self.addresses.ghost_calls.get(&returns_to) {
            turn.caller = Caller::Ghost(ghost);
            turn.decision = Some(self.begin_decision(machine, &turn, ghost, mode));
        } else if self.addresses.demo_hunting == Some(returns_to) {
            turn.caller = Caller::DemoHunting;
        } else if self.addresses.demo_fleeing == Some(returns_to) {
            turn.caller = Caller::DemoFleeing;
        }
        self.pending = Some(turn);
    }

    fn begin_decision(&self, machine: &Machine, turn: &Turn, ghost: Ghost, mode: Mode) -> Decision {
        let addresses = &self.addresses;
        // Clyde has one call for his corner. He measured the range first only if he was chasing.
        let range = self.range.filter(|_| ghost == Ghost::Clyde);
        Decision {
            time: turn.time,
            ghost,
            crab_name: addresses.is_tidepool.then(|| ghost.crab_name()),
            mode: if mode == Mode::Scatter && range.is_some() { Mode::Retreat } else { mode },
            tile: turn.tile,
            heading: turn.heading,
            target: turn.target,
            retargeting: turn.retargeting,
            player: machine.peek_word(addresses.player_tile).into(),
            player_heading: Direction::of_code(machine.peek(addresses.player_heading)),
            blinky: machine.peek_word(addresses.next_tiles).into(),
            pivot: self.pivot.filter(|_| ghost == Ghost::Inky),
            range,
            elroy: ghost == Ghost::Blinky
                && addresses.elroy.is_some_and(|flag| machine.peek(flag) != 0),
            drawn: None,
            exits: turn.exits,
            choice: turn.choice,
        }
    }

    fn leave(&mut self, choice: Direction) -> Option<Decision> {
        self.pivot = None;
        self.range = None;
        self.is_edited = false;
        self.unedited = None;
        let mut turn = self.pending.take()?;
        turn.choice = choice;
        if let Some(decision) = &mut turn.decision {
            decision.target = turn.target;
            decision.retargeting = turn.retargeting;
            decision.exits = turn.exits;
            decision.choice = choice;
        }
        self.last_turn.insert(turn).decision.clone()
    }
}
