//! The debugger's work on one program: its points, its notes and the layout of its panels.

use pacboard_debugger::{Debugger, Kept};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::storage::{Item, Records};

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    /// The commands that set the breakpoints and watched expressions.
    commands: Vec<String>,
    /// The labels, comments and ranges.
    #[serde(default)]
    notes: Vec<String>,
    layout: Option<String>,
}

/// The debugger's work when the notebook was last read or written.
struct Saved {
    work: Kept,
    revision: u64,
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

    pub(crate) fn layout(&self) -> Option<&str> {
        self.layout.as_deref()
    }

    pub(crate) fn set_layout(&mut self, layout: String) {
        self.layout = Some(layout);
        self.has_new_layout = true;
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
            let (work, layout) = self.read(key, records)?;
            self.layout = layout;
            debugger.restore(&work);
            self.saved = Some(Saved { work, revision: debugger.kept_revision() });
        }
        Ok(())
    }

    fn read(&self, key: &str, records: &mut Records) -> Result<(Kept, Option<String>), Error> {
        let accepts_layout = self.accepts_layout.unwrap_or(|_| true);
        let is_usable = |stored: &Stored| stored.layout.as_deref().is_none_or(accepts_layout);
        let stored = records.read(Item::Notebook(key), is_usable)?;
        let Stored { commands, notes, layout } = stored.unwrap_or_default();
        Ok((Kept { commands, notes }, layout))
    }

    /// Writes this window's changes into what is stored by now, which another window may have
    /// changed too.
    pub(super) fn save(
        &mut self,
        key: &str,
        records: &mut Records,
        debugger: &Debugger,
    ) -> Result<(), Error> {
        let revision = debugger.kept_revision();
        let has_new_layout = std::mem::take(&mut self.has_new_layout);
        let Some(saved) = &mut self.saved else { return Ok(()) };
        if std::mem::replace(&mut saved.revision, revision) == revision && !has_new_layout {
            return Ok(());
        }
        let before = saved.work.clone();
        let work = debugger.kept();

        let _lock = records.storage.lock();
        let (stored, stored_layout) = self.read(key, records)?;
        let Kept { commands, notes } = Kept::merge(&before, &work, &stored);
        let layout = if has_new_layout { self.layout.clone() } else { stored_layout };
        records.write(Item::Notebook(key), &Stored { commands, notes, layout })?;
        self.saved = Some(Saved { work, revision });
        Ok(())
    }
}
