//! Which findings are told: each cause once, and none that is allowed.

use std::collections::{HashMap, HashSet};

use super::finding::{Allowance, Fault, Finding};
use crate::watchers::Advance;

/// So that one kind cannot hide the others.
const LIMIT_FOR_A_KIND: usize = 20;

/// What findings of one kind have in common when they are really one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Cause {
    Code(u16),
    Address(u16),
    Sprite(u8),
    Stack,
}

#[derive(Clone, Default)]
pub(super) struct Report {
    pub(super) allowed: Vec<Allowance>,
    /// Whether each kind is allowed at each instruction, as far as that has been asked.
    verdicts: HashMap<(&'static str, u16), bool>,
    causes: HashSet<(&'static str, Cause)>,
    counts: HashMap<&'static str, usize>,
    news: Vec<Finding>,
}

impl Report {
    pub(super) fn new(allowed: &[Allowance]) -> Self {
        Self { allowed: allowed.into(), ..Self::default() }
    }

    /// Adds a finding, unless one of its `causes` is known. Returns false if it is allowed.
    pub(super) fn add(
        &mut self,
        advance: &Advance,
        fault: Fault,
        pc: u16,
        address: u16,
        causes: &[Cause],
    ) -> bool {
        let kind = fault.kind();
        let is_allowed = || self.allowed.iter().any(|it| it.covers(fault, pc, advance.symbols));
        if *self.verdicts.entry((kind, pc)).or_insert_with(is_allowed) {
            return false;
        }
        let is_new = causes.iter().all(|&cause| !self.has(kind, cause));
        self.causes.extend(causes.iter().map(|&cause| (kind, cause)));
        let count = self.counts.entry(kind).or_default();
        if is_new && *count < LIMIT_FOR_A_KIND {
            *count += 1;
            let (frame, map) = (advance.machine.frame(), advance.machine.map());
            let is_last = *count == LIMIT_FOR_A_KIND;
            self.news.push(Finding { fault, pc, address, frame, map, is_last });
        }
        true
    }

    pub(super) fn has(&self, kind: &'static str, cause: Cause) -> bool {
        self.causes.contains(&(kind, cause))
    }

    pub(super) fn take_news(&mut self) -> impl Iterator<Item = Finding> {
        self.news.drain(..)
    }
}
