//! Which of a function's blocks are open at a line.
//!
//! The file gives no block's parent. But blocks are numbered in the order in which they open, so one
//! has closed once a later one is no deeper.

use std::collections::BTreeMap;

/// A pair of braces, or what follows a declaration in the middle of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Block {
    pub(super) depth: Depth,
    /// Blocks are numbered in the order in which they open. Parameters have 0.
    pub(super) number: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Depth {
    /// How many braces are open.
    pub(super) level: u32,
    /// How many declarations have followed a statement.
    pub(super) sublevel: u32,
}

/// The depth of each block of a function, by its number.
pub(super) struct Blocks(BTreeMap<u32, Depth>);

impl Blocks {
    /// SDCC gives some lines too great a depth, so each block takes the least of its `mentions`.
    pub(super) fn new(mentions: impl Iterator<Item = Block>) -> Self {
        let mut depths = BTreeMap::new();
        for Block { depth, number } in mentions {
            let least = depths.entry(number).or_insert(depth);
            *least = depth.min(*least);
        }
        Self(depths)
    }

    /// Whether the variables of `block` can be seen from a `line`.
    pub(super) fn is_open(&self, block: Block, line: Block) -> bool {
        let here = self.true_number(line);
        let mut opened_since = self.0.iter().filter(|&(&it, _)| block.number < it && it <= here);
        // Parameters on the stack have a block of their own, which is no deeper than the body's.
        let is_outermost = block.depth.level == 1;
        block.number == 0
            || block.number <= here
                && (is_outermost || opened_since.all(|(_, &it)| it > block.depth))
    }

    /// A line after a late declaration may have that one's depth, but the number of its braces.
    fn true_number(&self, line: Block) -> u32 {
        let from_here = self.0.range(line.number..);
        let mut in_braces = from_here.take_while(|(_, depth)| depth.level >= line.depth.level);
        let late = in_braces.find(|&(_, &depth)| depth == line.depth);
        late.map_or(line.number, |(&number, _)| number)
    }
}
