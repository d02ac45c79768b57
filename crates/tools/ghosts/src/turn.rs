//! One call of the chooser, whoever made it.

use pacboard_machine::Time;

use crate::decision::open_exits;
use crate::{Decision, Direction, Exit, Ghost, Point, Retargeting};

/// Who called the chooser. The return address tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    /// A ghost.
    Ghost(Ghost),
    /// The demo's player, who goes for Pinky while Blinky is frightened.
    DemoHunting,
    /// The demo's player, who runs away from Pinky.
    DemoFleeing,
    /// Code that the symbols do not name.
    Other {
        /// The call's return address.
        returns_to: u16,
    },
}

/// One call of the chooser. A ghost's call is also a [`Decision`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    /// When the chooser was entered.
    pub time: Time,
    /// Who called it.
    pub caller: Caller,
    /// The tile being decided.
    pub tile: Point,
    /// The direction in which the caller will enter that tile.
    pub heading: Direction,
    /// The target tile, unless the turn is a random one.
    pub target: Option<Point>,
    /// How the user has changed the target, if they have.
    pub retargeting: Option<Retargeting>,
    /// What was found each way, in the order of [`Direction::ALL`].
    pub exits: [Exit; 4],
    /// The answer.
    pub choice: Direction,
    /// The same call with the reasons for its target, if the caller is a ghost.
    pub decision: Option<Decision>,
}

impl Turn {
    /// The caller, if that is a ghost.
    pub fn ghost(&self) -> Option<Ghost> {
        self.decision.as_ref().map(|decision| decision.ghost)
    }

    /// Each open exit and its squared distance.
    pub fn open_exits(&self) -> impl Iterator<Item = (Direction, u16)> {
        open_exits(self.exits)
    }

    /// Whether the chooser compared two or more exits.
    pub fn is_real_choice(&self) -> bool {
        self.open_exits().count() >= 2
    }

    /// The caller's name, to begin a sentence or a label.
    pub fn title(&self) -> &'static str {
        match self.caller {
            Caller::Ghost(ghost) => ghost.title(),
            Caller::DemoHunting | Caller::DemoFleeing => "The demo player",
            Caller::Other { .. } => "The caller",
        }
    }
}

impl From<&Decision> for Turn {
    fn from(decision: &Decision) -> Self {
        Self {
            time: decision.time,
            caller: Caller::Ghost(decision.ghost),
            tile: decision.tile,
            heading: decision.heading,
            target: decision.target,
            retargeting: decision.retargeting,
            exits: decision.exits,
            choice: decision.choice,
            decision: Some(decision.clone()),
        }
    }
}
