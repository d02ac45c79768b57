//! Practice options. Each changes registers or RAM just before a named instruction, and leaves the
//! ROM alone: the original checks it, and frightened ghosts take their turns from its bytes.

use pacboard_machine::{Machine, Marks, Stop, Time, Use};
use pacboard_symbols::Symbols;

use crate::{Needs, Unfit};

const IN_GAME: u8 = 3;
/// The hard difficulty list starts here, and is five levels shorter.
const HARD_LIST: u16 = 0x007D;
/// The last entry of each difficulty list, which serves for all later levels.
const LAST_NORMAL_ENTRY: u16 = 20;
const LAST_HARD_ENTRY: u16 = 15;
const PLAYER_START: u16 = 0x80C4;
const UP: u16 = 0x00FF;
const UP_WITHOUT_OVERFLOW: u16 = 0xFFFF;
/// Boxes overlap within this many pixels on both axes.
const BOX: u8 = 6;

/// Which practice options are on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Practice {
    /// The level, from 1 to 256, at which a game starts.
    pub level: Option<u16>,
    /// Only frightened ghosts can be touched.
    pub invincible: bool,
    /// The ghosts are left out.
    pub no_ghosts: bool,
    /// A death costs no life.
    pub infinite_lives: bool,
    /// The "up" overflow and level 256 are fixed.
    pub bugfix: bool,
    /// Actors touch when their boxes overlap, so that nobody passes through a ghost.
    pub box_collision: bool,
}

impl Practice {
    /// The options that are on, as a replay names them.
    pub fn names(&self) -> Vec<String> {
        let flags = [
            (self.invincible, "invincible"),
            (self.no_ghosts, "no-ghosts"),
            (self.infinite_lives, "infinite-lives"),
            (self.bugfix, "bugfix"),
            (self.box_collision, "collision=box"),
        ];
        let level = self.level.map(|level| format!("level={level}"));
        let flags = flags.into_iter().filter(|&(is_on, _)| is_on).map(|(_, name)| name.into());
        level.into_iter().chain(flags).collect()
    }

    /// Turns on the option that [`names`](Self::names) calls `name`, if there is one.
    pub fn set(&mut self, name: &str) -> Option<()> {
        match name {
            "invincible" => self.invincible = true,
            "no-ghosts" => self.no_ghosts = true,
            "infinite-lives" => self.infinite_lives = true,
            "bugfix" => self.bugfix = true,
            "collision=box" => self.box_collision = true,
            _ => {
                let level = name.strip_prefix("level=")?.parse().ok();
                self.level = Some(level.filter(|level| (1..=256).contains(level))?);
            }
        }
        Some(())
    }
}

/// Something to be done to the machine just before one instruction.
struct Trap {
    address: u16,
    action: Box<dyn Fn(&mut Machine) + Send + Sync>,
}

/// The traps that carry out a choice of [`Practice`] options in one program.
#[derive(Default)]
pub struct Traps {
    traps: Vec<Trap>,
}

impl Traps {
    /// The traps for the program that these symbols describe.
    pub fn new(practice: Practice, symbols: &Symbols) -> Result<Self, Unfit> {
        let mut traps = Self::default();
        if let Some(level) = practice.level {
            traps.start_at(level.clamp(1, 256) - 1, Needs::new("the option `level`", symbols))?;
        }
        // Before invincibility, which must see its verdict.
        if practice.box_collision {
            traps.box_collision(Needs::new("the option `collision`", symbols))?;
        }
        if practice.invincible {
            traps.invincible(Needs::new("the option `invincible`", symbols))?;
        }
        if practice.no_ghosts {
            traps.no_ghosts(Needs::new("the option `no-ghosts`", symbols))?;
        }
        if practice.infinite_lives {
            let needs = Needs::new("the option `infinite-lives`", symbols);
            let done = needs.address("spend_life_done")?;
            traps.in_game(needs, "spend_life", move |machine| {
                machine.edit_registers(|registers| registers.pc = done)
            })?;
        }
        if practice.bugfix {
            traps.bugfix(Needs::new("the option `bugfix`", symbols))?;
        }
        Ok(traps)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.traps.is_empty()
    }

    /// Marks the instructions before which [`apply`](Self::apply) must be called.
    pub fn mark(&self, marks: &mut Marks) {
        for trap in &self.traps {
            marks.set(trap.address, Use::Execute);
        }
    }

    /// Carries out any traps at the instruction that `machine` is about to run.
    pub fn apply(&self, machine: &mut Machine) {
        let pc = machine.pc();
        for trap in self.traps.iter().filter(|trap| trap.address == pc) {
            (trap.action)(machine);
        }
    }

    /// Runs `machine` to `end` or a watchdog reset. `marks` are those of the traps, if there are any.
    pub fn run(&self, machine: &mut Machine, end: Time, marks: Option<&Marks>) -> Stop {
        let Some(marks) = marks else { return machine.run_until(end) };
        let mut resumes = false;
        loop {
            let stop = machine.run_marked(end, marks, resumes, &mut Vec::new());
            if stop != Stop::Before {
                return stop;
            }
            let pc = machine.pc();
            self.apply(machine);
            resumes = machine.pc() == pc;
        }
    }

    fn always(
        &mut self,
        needs: Needs,
        at: &str,
        action: impl Fn(&mut Machine) + Send + Sync + 'static,
    ) -> Result<(), Unfit> {
        self.traps.push(Trap { address: needs.address(at)?, action: Box::new(action) });
        Ok(())
    }

    /// A trap that leaves the demo alone, as it ends only when its one life is lost.
    fn in_game(
        &mut self,
        needs: Needs,
        at: &str,
        action: impl Fn(&mut Machine) + Send + Sync + 'static,
    ) -> Result<(), Unfit> {
        let mode = needs.address("machine_mode")?;
        self.always(needs, at, move |machine| {
            if machine.peek(mode) == IN_GAME {
                action(machine);
            }
        })
    }

    fn start_at(&mut self, index: u16, needs: Needs) -> Result<(), Unfit> {
        let level = needs.address("level_index")?;
        let cursor = needs.address("difficulty_cursor")?;
        let start = needs.address("difficulty_start")?;
        self.always(needs, "opening_level_ready", move |machine| machine.poke(level, index as u8))?;
        self.in_game(needs, "new_game_counters_ready", move |machine| {
            let list = machine.peek_word(start);
            let last_entry = if list == HARD_LIST { LAST_HARD_ENTRY } else { LAST_NORMAL_ENTRY };
            let [low, high] = list.wrapping_add(index.min(last_entry)).to_le_bytes();
            machine.poke(level, index as u8);
            machine.poke(cursor, low);
            machine.poke(cursor.wrapping_add(1), high);
        })
    }

    fn box_collision(&mut self, needs: Needs) -> Result<(), Unfit> {
        let ghosts = needs.address("ghost_pixel")?;
        let player = needs.address("pac_pixel")?;
        let life = needs.address("ghost_life_state")?;
        self.in_game(needs, "touch_verdict", move |machine| {
            let byte = |table: u16, index: u16| machine.peek(table.wrapping_add(index));
            let overlaps = |ghost: u16| {
                (0..2)
                    .all(|axis| byte(ghosts, 2 * ghost + axis).abs_diff(byte(player, axis)) <= BOX)
            };
            let touched = (0..4).find(|&ghost| byte(life, ghost) == 0 && overlaps(ghost));
            if let Some(ghost) = touched.filter(|_| touched_ghost(machine).is_none()) {
                set_touched_ghost(machine, Some(ghost));
            }
        })
    }

    fn invincible(&mut self, needs: Needs) -> Result<(), Unfit> {
        let frightened = needs.address("ghost_frightened")?;
        self.in_game(needs, "touch_verdict", move |machine| {
            let is_dangerous = |ghost| machine.peek(frightened.wrapping_add(ghost)) == 0;
            if touched_ghost(machine).is_some_and(is_dangerous) {
                set_touched_ghost(machine, None);
            }
        })
    }

    /// Puts the ghosts off the screen and on no tile, and never gives them a step.
    fn no_ghosts(&mut self, needs: Needs) -> Result<(), Unfit> {
        let mut cleared = Vec::new();
        for (name, length) in [
            ("ghost_pixel", 8),
            ("ghost_tile", 8),
            ("ghost_speed_masks", 56),
            ("house_pace_mask", 1),
        ] {
            let start = needs.address(name)?;
            cleared.extend((0..length).map(|offset| start.wrapping_add(offset)));
        }
        let player = needs.address("pac_pixel")?;
        self.in_game(needs, "level_rules_done", move |machine| {
            // An intermission starts the player somewhere else, and needs its ghosts.
            if machine.peek_word(player) == PLAYER_START {
                cleared.iter().for_each(|&address| machine.poke(address, 0));
            }
        })
    }

    fn bugfix(&mut self, needs: Needs) -> Result<(), Unfit> {
        for lead in ["pinky_lead", "inky_lead"] {
            self.always(needs, lead, |machine| {
                machine.edit_registers(|registers| {
                    if registers.hl == UP {
                        registers.hl = UP_WITHOUT_OVERFLOW;
                    }
                });
            })?;
        }
        if needs.address("fruit_row_count").is_ok() {
            self.always(needs, "fruit_row_count", |machine| {
                machine.edit_registers(|registers| {
                    // A is the level, which has wrapped to 0 at 256.
                    if let [0, flags] = registers.af.to_be_bytes() {
                        registers.af = u16::from_be_bytes([u8::MAX, flags]);
                    }
                });
            })?;
        }
        Ok(())
    }
}

/// At `touch_verdict`, B is the ghost that was touched, counted from 1, or else 0.
fn touched_ghost(machine: &Machine) -> Option<u16> {
    let [b, _] = machine.registers().bc.to_be_bytes();
    u16::from(b).checked_sub(1)
}

fn set_touched_ghost(machine: &mut Machine, ghost: Option<u16>) {
    let b = ghost.map_or(0, |ghost| ghost as u8 + 1);
    machine.edit_registers(|registers| {
        let [_, c] = registers.bc.to_be_bytes();
        registers.bc = u16::from_be_bytes([b, c]);
    });
}
