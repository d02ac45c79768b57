//! Saving and restoring a chip, with one list of its fields for both directions.

/// Copies fields out to bytes, or in from them. Numbers are little-endian.
#[derive(Debug)]
pub struct Exchange {
    bytes: Vec<u8>,
    /// How far loading has come; `None` when saving.
    loaded: Option<usize>,
}

impl Exchange {
    /// An exchange that copies fields out.
    pub fn saving() -> Self {
        Self { bytes: Vec::new(), loaded: None }
    }

    /// An exchange that overwrites fields from `bytes`.
    pub fn loading(bytes: &[u8]) -> Self {
        Self { bytes: bytes.into(), loaded: Some(0) }
    }

    /// What was saved, or `None` if loading did not use exactly all of its bytes.
    pub fn finish(self) -> Option<Vec<u8>> {
        self.loaded.is_none_or(|loaded| loaded == self.bytes.len()).then_some(self.bytes)
    }

    /// A run of bytes.
    pub fn bytes(&mut self, field: &mut [u8]) {
        let Some(start) = &mut self.loaded else { return self.bytes.extend_from_slice(field) };
        if let Some(bytes) = self.bytes.get(*start..*start + field.len()) {
            field.copy_from_slice(bytes);
        }
        *start += field.len();
    }

    /// One byte.
    pub fn byte(&mut self, field: &mut u8) {
        self.bytes(std::slice::from_mut(field));
    }

    /// A flag, as one byte.
    pub fn flag(&mut self, field: &mut bool) {
        *field = self.value([u8::from(*field)]) != [0];
    }

    /// A 16-bit word.
    pub fn word(&mut self, field: &mut u16) {
        *field = u16::from_le_bytes(self.value(field.to_le_bytes()));
    }

    /// A 64-bit number.
    pub fn long(&mut self, field: &mut u64) {
        *field = u64::from_le_bytes(self.value(field.to_le_bytes()));
    }

    /// A list of at most `limit` items, after its length as a word.
    pub fn list<T: Clone + Default>(
        &mut self,
        field: &mut Vec<T>,
        limit: usize,
        mut item: impl FnMut(&mut Self, &mut T),
    ) {
        let mut length = field.len() as u16;
        self.word(&mut length);
        field.resize(usize::from(length).min(limit), T::default());
        field.iter_mut().for_each(|field| item(self, field));
    }

    /// Saves `value` and returns it, or returns what is loaded in its place.
    pub fn value<const N: usize>(&mut self, mut value: [u8; N]) -> [u8; N] {
        self.bytes(&mut value);
        value
    }
}
