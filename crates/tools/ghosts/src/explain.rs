//! A turn in plain words.

use crate::{Caller, Decision, Direction, Exit, Ghost, Mode, Point, Progress, Retargeting, Turn};

/// What one line of an explanation is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// Who is turning, and where.
    Situation,
    /// The target, and how it arose.
    Target,
    /// What the chooser found in one direction.
    Exit(Direction, Exit),
    /// The exit taken, and why.
    Verdict,
}

const OVERFLOW: &str =
    "The player faces up, and the \"up\" overflow pushes that lead to the left as well.";
const UNEXPLAINED: &str = "the tile that the caller gave in DE";

impl Turn {
    /// The whole story, a sentence to a line.
    pub fn explain(&self) -> Vec<String> {
        self.explain_by_topic().into_iter().map(|(_, line)| line).collect()
    }

    /// The lines of [`explain`](Self::explain), each with what it is about.
    pub fn explain_by_topic(&self) -> Vec<(Topic, String)> {
        let mut lines = vec![(Topic::Situation, self.situation())];
        if let Some(target) = self.target {
            lines.extend(self.story_of(target).into_iter().map(|line| (Topic::Target, line)));
            if self.decision.as_ref().is_some_and(Decision::overflowed) {
                lines.push((Topic::Target, OVERFLOW.into()));
            }
            for (direction, exit) in Direction::ALL.into_iter().zip(self.exits) {
                let line = format!("  {:5}  {}", direction.name(), finding(exit));
                lines.push((Topic::Exit(direction, exit), line));
            }
        } else {
            lines.push((Topic::Target, "A frightened ghost has no target.".into()));
        }
        let verdict = format!("{} goes {}: {}.", self.title(), self.choice.name(), self.reason());
        lines.push((Topic::Verdict, verdict));
        lines
    }

    /// The same lines for a call that is under way, with only what it has found so far.
    pub fn explain_so_far(&self, progress: &Progress) -> Vec<(Topic, String)> {
        let so_far = |(topic, line)| match topic {
            Topic::Exit(way, _) => {
                let found = progress.exits[way as usize];
                let words = match found {
                    Some(exit) => finding(exit),
                    None if progress.trying == Some(way) => "being tried".into(),
                    None => "not tried yet".into(),
                };
                let topic = Topic::Exit(way, found.unwrap_or(Exit::Unscored));
                (topic, format!("  {:5}  {words}", way.name()))
            }
            Topic::Verdict => match progress.best {
                Some(way) => (topic, format!("The best so far is {}.", way.name())),
                None => (topic, "There is no best exit yet.".into()),
            },
            _ => (topic, line),
        };
        self.explain_by_topic().into_iter().map(so_far).collect()
    }

    fn situation(&self) -> String {
        let who = match (&self.decision, self.caller) {
            (Some(decision), _) => format!("{}, in {} mode,", self.title(), decision.mode.name()),
            (None, Caller::Other { returns_to }) => {
                format!("the caller that returns to ${returns_to:04X}, which is not a ghost,")
            }
            (None, _) => "the demo player, which uses the ghosts' chooser too,".into(),
        };
        let frame = self.time.frame();
        let heading = self.heading.name();
        let mut text = format!(
            "Frame {frame}: {who} is heading {heading} into tile {}.",
            self.tile.describe()
        );
        if let Some(crab) = self.decision.as_ref().and_then(|decision| decision.crab_name) {
            text += &format!(" In Tidepool, this is the crab {crab}.");
        }
        text
    }

    fn story_of(&self, target: Point) -> Vec<String> {
        let tile = target.describe();
        let Some(Retargeting { from, is_late }) = self.retargeting else {
            return vec![format!("The target is {tile}: {}.", self.origin_of(target))];
        };
        let when = if is_late { ", after some exits had been scored" } else { "" };
        vec![
            format!("The target is {tile}: you have changed it{when}."),
            format!("The program had {}: {}.", from.describe(), self.origin_of(from)),
        ]
    }

    fn origin_of(&self, target: Point) -> String {
        match (&self.decision, self.caller) {
            (Some(decision), _) => decision.origin_of(target),
            (None, Caller::DemoHunting) => "Pinky's next tile, because Blinky is frightened".into(),
            (None, Caller::DemoFleeing) => {
                "as far from the player as Pinky is, on the opposite side".into()
            }
            (None, _) => UNEXPLAINED.into(),
        }
    }

    fn reason(&self) -> String {
        if self.target.is_none() {
            return match self.decision.as_ref().and_then(|decision| decision.drawn) {
                Some(drawn) if drawn != self.choice => format!(
                    "a byte of ROM said {}, which is barred, and this is the next open way clockwise",
                    drawn.name()
                ),
                _ => "a byte of ROM chose it".into(),
            };
        }
        let chosen = self.exits[self.choice as usize];
        let tied: Vec<_> = self
            .open_exits()
            .filter(|&(way, distance)| way != self.choice && Exit::Open(distance) == chosen)
            .map(|(way, _)| way.name())
            .collect();
        let least = self.open_exits().map(|(_, distance)| distance).min();
        match self.open_exits().count() {
            0 => "there is no exit, so it carries on".into(),
            _ if least.map(Exit::Open) != Some(chosen) => {
                "that is the chooser's answer, though it is not the nearest exit".into()
            }
            1 => "it is the only exit".into(),
            _ if tied.is_empty() => "that exit is nearest the target".into(),
            _ => format!(
                "it ties with {}, and ties go up, then left, then down, then right",
                tied.join(" and ")
            ),
        }
    }
}

impl Decision {
    /// One line: when, who, and what came of it.
    pub fn summary(&self) -> String {
        format!(
            "frame {}: {} ({}) goes {} at {}",
            self.time.frame(),
            self.ghost.title(),
            self.mode.name(),
            self.choice.name(),
            self.tile.describe()
        )
    }

    /// The whole story, a sentence to a line.
    pub fn explain(&self) -> Vec<String> {
        Turn::from(self).explain()
    }

    fn origin_of(&self, target: Point) -> String {
        let Self { player, blinky, .. } = *self;
        let range = self.range.map(|range| format!(" (squared distance {range})"));
        let range = range.unwrap_or_default();
        match (self.mode, self.ghost, self.pivot) {
            (Mode::Eyes, ..) => "the door of the house".into(),
            (Mode::Scatter, ..) => "a fixed corner".into(),
            (Mode::Retreat, ..) => {
                format!("his corner, because the player at {player} is too close{range}")
            }
            // A patched program may have another rule.
            (_, Ghost::Blinky | Ghost::Clyde, _) if target != player => UNEXPLAINED.into(),
            (_, Ghost::Inky, Some(pivot)) if offset(blinky, pivot) != offset(pivot, target) => {
                UNEXPLAINED.into()
            }
            (_, Ghost::Blinky, _) if self.elroy => {
                "the player's tile; as Cruise Elroy he never scatters".into()
            }
            (_, Ghost::Blinky, _) => "the player's tile".into(),
            (_, Ghost::Pinky, _) => {
                format!("ahead of the player at {player}, by {}", offset(player, target))
            }
            (_, Ghost::Inky, Some(pivot)) => format!(
                "the line from Blinky at {blinky} to {pivot}, doubled. \
                That point is ahead of the player at {player}, by {}",
                offset(player, pivot)
            ),
            (_, Ghost::Inky, None) => {
                format!("a line from Blinky at {blinky} to just ahead of the player, doubled")
            }
            (_, Ghost::Clyde, _) => {
                format!("the player's tile, because he is far enough away{range}")
            }
        }
    }
}

fn finding(exit: Exit) -> String {
    match exit {
        Exit::Reverse => "barred: a ghost may not reverse".into(),
        Exit::Wall => "barred: a wall".into(),
        Exit::Unscored => "barred".into(),
        Exit::Open(distance) => format!("squared distance {distance}"),
    }
}

/// `4 up and 4 left`.
fn offset(from: Point, to: Point) -> String {
    let along =
        |from: u8, to: u8, forwards: &str, backwards: &str| match to.wrapping_sub(from) as i8 {
            0 => None,
            step @ 1.. => Some(format!("{step} {forwards}")),
            step => Some(format!("{} {backwards}", step.unsigned_abs())),
        };
    let steps = [along(from.y, to.y, "down", "up"), along(from.x, to.x, "left", "right")];
    let steps: Vec<_> = steps.into_iter().flatten().collect();
    if steps.is_empty() { "nothing".into() } else { steps.join(" and ") }
}
