//! The debugger's work on one program: its points, its notes and the layout of its panels.

use pacboard_debugger::{Debugger, Kept};
use pacboard_session::Session;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::storage::{Item, Records};

/// [`Kept`] says what each list holds.
#[derive(Serialize, Deserialize)]
struct Stored {
    commands: Vec<String>,
    #[serde(default)]
    notes: Vec<String>,
    #[serde(default)]
    anchored: Vec<String>,
    #[serde(default)]
    set_aside: Vec<String>,
    layout: Option<String>,
}

impl Stored {
    fn new(work: Kept, layout: Option<String>) -> Self {
        let Kept { commands, notes, anchored, set_aside } = work;
        Self { commands, notes, anchored, set_aside, layout }
    }

    fn into_parts(self) -> (Kept, Option<String>) {
        let Self { commands, notes, anchored, set_aside, layout } = self;
        (Kept { commands, notes, anchored, set_aside }, layout)
    }
}

/// Gives `child`, which `session` runs, a copy of the notebook of `parent`, with the notes at their
/// new places. What it has of its own stays.
pub(super) fn carry(
    parent: &str,
    child: &str,
    session: &Session,
    records: &mut Records,
) -> Result<(), Error> {
    let stored = records.read::<Stored>(Item::Notebook(parent), |_| true)?;
    let Some((work, layout)) = stored.map(Stored::into_parts) else { return Ok(()) };
    // A note on a patch would not find its bytes, as patches come back switched off.
    let has_same_code = super::patches::fit_code(parent, session, records)?;
    let carried = if has_same_code { work.clone() } else { work.carried_to(session) };
    records.notes.extend(carried.remark_on_set_aside(&work));
    let own = records.read::<Stored>(Item::Notebook(child), |_| true)?;
    let (own, own_layout) = own.map(Stored::into_parts).unwrap_or_default();
    let merged = Kept::merge(&Kept::default(), &carried, &own);
    records.write(Item::Notebook(child), &Stored::new(merged, layout.or(own_layout)))
}

/// The debugger's work when the notebook was last read or written.
struct Saved {
    work: Kept,
    /// `None` until it has been written: the debugger may have had work of its own, or newer symbols.
    revision: Option<u64>,
}

pub(crate) struct Notebook {
    /// `None` until it has been opened.
    saved: Option<Saved>,
    layout: Option<String>,
    has_new_layout: bool,
    accepts_layout: Option<fn(&str) -> bool>,
}

impl Notebook {
    pub(crate) fn new(accepts_layout: Option<fn(&str) -> bool>) -> Self {
        Self { saved: None, layout: None, has_new_layout: false, accepts_layout }
    }

    /// A closed one, for the same panels.
    pub(super) fn another(&self) -> Self {
        Self::new(self.accepts_layout)
    }

    pub(crate) fn layout(&self) -> Option<&str> {
        self.layout.as_deref()
    }

    pub(crate) fn set_layout(&mut self, layout: String) {
        self.layout = Some(layout);
        self.has_new_layout = true;
    }

    pub(crate) fn is_open(&self) -> bool {
        self.saved.is_some()
    }

    /// The debugger that had its work is gone.
    pub(crate) fn close(&mut self) {
        self.saved = None;
    }

    /// Gives its work to `debugger`, unless it is open already.
    pub(super) fn open(
        &mut self,
        key: &str,
        records: &mut Records,
        debugger: &mut Debugger,
    ) -> Result<(), Error> {
        if self.saved.is_none() {
            let (work, layout) = self.read(key, records)?.unwrap_or_default();
            self.layout = layout;
            debugger.restore(&work);
            self.saved = Some(Saved { work, revision: None });
        }
        Ok(())
    }

    fn read(
        &self,
        key: &str,
        records: &mut Records,
    ) -> Result<Option<(Kept, Option<String>)>, Error> {
        let accepts_layout = self.accepts_layout.unwrap_or(|_| true);
        let is_usable = |stored: &Stored| stored.layout.as_deref().is_none_or(accepts_layout);
        Ok(records.read(Item::Notebook(key), is_usable)?.map(Stored::into_parts))
    }

    pub(super) fn may_have_changed(&self, debugger: &Debugger) -> bool {
        let is_stale = |saved: &Saved| saved.revision != Some(debugger.kept_revision());
        self.saved.as_ref().is_some_and(|saved| self.has_new_layout || is_stale(saved))
    }

    /// Writes this window's changes into what is stored by now, which another window may have
    /// changed too. Returns whether the user's work has changed.
    pub(super) fn save(
        &mut self,
        key: &str,
        records: &mut Records,
        debugger: &Debugger,
    ) -> Result<bool, Error> {
        let Some(Saved { work: before, .. }) = &self.saved else { return Ok(false) };
        let work = debugger.kept();
        let found = self.read(key, records)?;
        // A notebook that has gone altogether was not emptied by the user.
        let before = if found.is_some() { before } else { &Kept::default() };
        let (stored, stored_layout) = found.unwrap_or_default();
        let merged = Kept::merge(before, &work, &stored);
        // Anchors follow from the notes and the symbols, and are not the user's doing.
        let has_changed = Kept { anchored: stored.anchored.clone(), ..merged.clone() } != stored;
        if merged != stored || self.has_new_layout {
            let layout = if self.has_new_layout { self.layout.clone() } else { stored_layout };
            records.write(Item::Notebook(key), &Stored::new(merged, layout))?;
        }
        self.has_new_layout = false;
        self.saved = Some(Saved { work, revision: Some(debugger.kept_revision()) });
        Ok(has_changed)
    }
}
