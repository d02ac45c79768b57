//! Where the real board and MAME 0.251 differ.

/// Whose behaviour to follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Model {
    /// The real board, as far as it is known.
    #[default]
    Board,
    /// MAME 0.251, with its simplifications.
    Mame,
}

/// Which edition of [`Model::Board`]'s timing to follow. A stored run keeps the one it was made with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timing {
    /// That of pacboard 0.1.0: the interrupt can be taken as soon as VBLANK rises, and a change of
    /// flip shows from the next whole tile.
    First,
    /// The best that is known.
    #[default]
    Corrected,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Behaviour {
    pub(crate) model: Model,
    pub(crate) timing: Timing,
    pub(crate) wait_states: bool,
    /// The sync bus controller has no address pins. MAME listens to port 0 only.
    pub(crate) any_port_loads_vector: bool,
    pub(crate) watchdog_holds_reset: bool,
    /// A Z80 comes out of reset in mode 0. MAME's stays in the mode that it was in.
    pub(crate) reset_clears_interrupt_mode: bool,
    pub(crate) video: pacboard_video::Behaviour,
    pub(crate) sound: pacboard_wsg::Behaviour,
}

impl Behaviour {
    pub(crate) fn new(model: Model, timing: Timing) -> Self {
        let board = model == Model::Board;
        Self {
            model,
            timing,
            wait_states: board,
            any_port_loads_vector: board,
            watchdog_holds_reset: board,
            reset_clears_interrupt_mode: board,
            video: pacboard_video::Behaviour {
                follows_beam: board,
                eight_sprites: !board,
                flips_half_tiles: timing != Timing::First,
            },
            sound: pacboard_wsg::Behaviour {
                live_accumulators: board,
                time_shared: board,
                has_circuit: board,
            },
        }
    }

    /// The T-states from the rise of VBLANK to the earliest acknowledge. /INT falls just after
    /// T-state 0 opens, and the Z80 looks at it as an instruction's last T-state opens.
    pub(crate) fn interrupt_delay(&self) -> u64 {
        match (self.model, self.timing) {
            (Model::Board, Timing::Corrected) => 2,
            (Model::Board, Timing::First) | (Model::Mame, _) => 0,
        }
    }
}
