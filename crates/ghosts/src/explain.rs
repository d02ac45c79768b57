//! A decision in plain words.

use crate::{Decision, Direction, Exit, Ghost, Mode, Point};

impl Decision {
    /// One line: when, who, and what came of it.
    pub fn summary(&self) -> String {
        let (ghost, mode, choice) = (self.ghost.title(), self.mode.name(), self.choice.name());
        format!("frame {}: {ghost} ({mode}) goes {choice} at {}", self.time.frame(), self.tile)
    }

    /// The whole story, a sentence to a line.
    pub fn explain(&self) -> Vec<String> {
        let (ghost, heading) = (self.ghost.title(), self.heading.name());
        let mut lines = vec![
            format!(
                "Frame {}: {ghost}, in {} mode, is heading {heading} into tile {}.",
                self.time.frame(),
                self.mode.name(),
                self.tile
            ),
            self.target_story(),
        ];
        if self.overflowed() {
            lines.push("The player faces up, and the \"up\" overflow pushes that lead to the left as well.".into());
        }
        for (direction, exit) in
            Direction::ALL.into_iter().zip(self.exits).filter(|_| self.target.is_some())
        {
            let finding = match exit {
                Exit::Reverse => "barred: a ghost may not reverse".into(),
                Exit::Wall => "barred: a wall".into(),
                Exit::Unscored => "barred".into(),
                Exit::Open(distance) => format!("squared distance {distance}"),
            };
            lines.push(format!("  {:5}  {finding}", direction.name()));
        }
        lines.push(format!("{ghost} goes {}: {}.", self.choice.name(), self.reason()));
        lines
    }

    fn target_story(&self) -> String {
        let Some(target) = self.target else { return "A frightened ghost has no target.".into() };
        let (player, range) = (
            self.player,
            self.range.map_or(String::new(), |range| format!(" (squared distance {range})")),
        );
        let story = match (self.mode, self.ghost, self.pivot) {
            (Mode::Eyes, ..) => "the door of the house".into(),
            (Mode::Scatter, ..) => "a fixed corner".into(),
            (Mode::Retreat, ..) => {
                format!("his corner, because the player at {player} is too close{range}")
            }
            (_, Ghost::Blinky, _) if self.elroy => {
                "the player's tile; as Cruise Elroy he never scatters".into()
            }
            (_, Ghost::Blinky, _) => "the player's tile".into(),
            (_, Ghost::Pinky, _) => {
                format!("ahead of the player at {player}, by {}", offset(player, target))
            }
            (_, Ghost::Inky, Some(pivot)) => format!(
                "the line from Blinky at {} to {pivot}, doubled. That point is ahead of the player at {player}, by {}",
                self.blinky,
                offset(player, pivot)
            ),
            (_, Ghost::Inky, None) => format!(
                "a line from Blinky at {} to just ahead of the player, doubled",
                self.blinky
            ),
            (_, Ghost::Clyde, _) => {
                format!("the player's tile, because he is far enough away{range}")
            }
        };
        format!("The target is {target}: {story}.")
    }

    fn reason(&self) -> String {
        let best = self.open_exits().find(|exit| exit.0 == self.choice).map(|exit| exit.1);
        let tied = self.open_exits().filter(|exit| exit.0 != self.choice && Some(exit.1) == best);
        let tied: Vec<_> = tied.map(|exit| exit.0.name()).collect();
        match (self.mode, self.drawn, self.open_exits().count()) {
            (Mode::Frightened, Some(drawn), _) if drawn != self.choice => {
                format!(
                    "a byte of ROM said {}, which is barred, and this is the next open way clockwise",
                    drawn.name()
                )
            }
            (Mode::Frightened, ..) => "a byte of ROM chose it".into(),
            (_, _, 0) => "there is no exit, so it carries on".into(),
            (_, _, 1) => "it is the only exit".into(),
            _ if tied.is_empty() => "that exit is nearest the target".into(),
            _ => format!(
                "it ties with {}, and ties go up, then left, then down, then right",
                tied.join(" and ")
            ),
        }
    }
}

/// `4 up and 4 left`.
fn offset(from: Point, to: Point) -> String {
    let axes =
        [(to.y.wrapping_sub(from.y), "down", "up"), (to.x.wrapping_sub(from.x), "left", "right")];
    let steps = axes.into_iter().filter(|axis| axis.0 != 0).map(|(step, forward, back)| {
        format!("{} {}", (step as i8).unsigned_abs(), if step as i8 > 0 { forward } else { back })
    });
    let text = steps.collect::<Vec<_>>().join(" and ");
    if text.is_empty() { "nothing".into() } else { text }
}
