//! A program that a cipher decodes in several ways, with each way worked out in advance.

use std::sync::Arc;

use crate::cipher::View;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Views {
    patched: Arc<Vec<Vec<u8>>>,
    unpatched: Arc<Vec<Vec<u8>>>,
    /// The view in which a debugger sees the program at power-on.
    usual: View,
}

impl Views {
    pub(super) fn new(views: Vec<Vec<u8>>, usual: View) -> Self {
        let views = Arc::new(views);
        Self { patched: views.clone(), unpatched: views, usual }
    }

    pub(super) fn read(&self, view: View, address: u16) -> u8 {
        self.patched[view][usize::from(address)]
    }

    /// Makes every view give `data`. But writing the usual view's old byte over a patch takes the
    /// patch away, as whoever does that expects.
    pub(super) fn patch(&mut self, address: u16, data: u8) {
        let at = usize::from(address);
        let mut pairs = self.patched.iter().zip(self.unpatched.iter());
        let is_patched = pairs.any(|(now, before)| now[at] != before[at]);
        let restores = is_patched && data == self.unpatched[self.usual][at];
        for (now, before) in Arc::make_mut(&mut self.patched).iter_mut().zip(self.unpatched.iter())
        {
            now[at] = if restores { before[at] } else { data };
        }
    }
}
