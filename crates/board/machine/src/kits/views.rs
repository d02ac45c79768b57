//! A program that a cipher decodes in several ways, with each way worked out in advance.

use std::sync::Arc;

use crate::cipher::{Cipher, View};

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Views {
    cipher: Cipher,
    patched: Arc<Vec<Vec<u8>>>,
    unpatched: Arc<Vec<Vec<u8>>>,
    /// The view in which a debugger sees the program at power-on.
    usual: View,
}

impl Views {
    pub(super) fn new(cipher: Cipher, views: Vec<Vec<u8>>, usual: View) -> Self {
        let views = Arc::new(views);
        Self { cipher, patched: views.clone(), unpatched: views, usual }
    }

    pub(super) fn read(&self, view: View, address: u16) -> u8 {
        self.patched[view][usize::from(address)]
    }

    pub(crate) fn read_usual(&self, address: u16) -> u8 {
        self.read(self.usual, address)
    }

    /// What the usual view makes of the byte that gives `data` in `view`.
    pub(crate) fn as_usual(&self, view: View, address: u16, data: u8) -> u8 {
        let at = usize::from(address);
        self.cipher.decode(self.usual, at, self.cipher.encode(view, at, data))
    }

    /// Gives the chip the byte that is `data` in the usual view.
    pub(crate) fn patch_chip(&mut self, address: u16, data: u8) {
        let at = usize::from(address);
        let byte = self.cipher.encode(self.usual, at, data);
        for (view, bytes) in Arc::make_mut(&mut self.patched).iter_mut().enumerate() {
            bytes[at] = self.cipher.decode(view, at, byte);
        }
    }

    /// Makes every view give `data`, which no chip could. But writing the usual view's old byte
    /// over a patch takes the patch away, as whoever does that expects.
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
