//! Work that must be done even if a library ends the process.
//!
//! When the display is lost, Xlib calls C's `exit` from within whichever call found that out.
//! `exit` first drops the calling thread's thread-local values, so the work is kept in one.

use std::cell::Cell;

struct Pending {
    work: Cell<Option<Box<dyn FnOnce()>>>,
}

impl Drop for Pending {
    fn drop(&mut self) {
        if let Some(work) = self.work.take() {
            work();
        }
    }
}

thread_local! {
    static PENDING: Pending = const { Pending { work: Cell::new(None) } };
}

/// Does `body`. Only if this thread ends the process meanwhile, `work` is done.
pub(crate) fn with_last_resort<T>(work: impl FnOnce() + 'static, body: impl FnOnce() -> T) -> T {
    struct Cancel;

    impl Drop for Cancel {
        fn drop(&mut self) {
            PENDING.with(|pending| pending.work.set(None));
        }
    }

    PENDING.with(|pending| pending.work.set(Some(Box::new(work))));
    let _cancel = Cancel;
    body()
}
