//! What can be wrong with a chip.

/// What is wrong with a chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Every byte is the same.
    Blank,
    /// This data bit never changes.
    StuckDataBit(u8),
    /// This address line makes no difference.
    StuckAddressLine(u8),
    /// Exchanging these two data bits gives the good chip.
    SwappedDataLines(u8, u8),
    /// Changing the byte at this offset gives the good chip.
    ChangedByte(usize),
    /// The file is shorter than the chip.
    Truncated,
    /// It is a good chip of another set.
    OtherSet,
    /// The evidence shows no other fault.
    Unknown,
    /// Several data bits never change: those that are set in this mask.
    StuckDataBits(u8),
    /// Several address lines make no difference: those that are set in this mask.
    StuckAddressLines(u32),
    /// These two data bits are equal in every byte.
    BridgedDataLines(u8, u8),
    /// Every byte is `$FF` when this address line is high, or when it is low.
    HalfBlank(u8),
    /// Exchanging these two address lines gives the good chip.
    SwappedAddressLines(u8, u8),
    /// Exchanging the halves, or each two bytes or blocks, or reading backwards gives the good chip.
    Reordered,
    /// Inverting every bit gives the good chip.
    Inverted,
    /// Changing one bit at each of these offsets gives the good chip.
    ChangedBits(usize, usize),
    /// Several reads of the chip differ.
    UnstableReads,
}

impl Fault {
    /// Its `kind` in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Blank => "blank",
            Self::StuckDataBit(_) => "stuck-data-bit",
            Self::StuckAddressLine(_) => "stuck-address-line",
            Self::SwappedDataLines(..) => "swapped-data-lines",
            Self::ChangedByte(_) => "changed-byte",
            Self::Truncated => "truncated",
            Self::OtherSet => "other-set",
            Self::Unknown => "unknown",
            Self::StuckDataBits(_) => "stuck-data-bits",
            Self::StuckAddressLines(_) => "stuck-address-lines",
            Self::BridgedDataLines(..) => "bridged-data-lines",
            Self::HalfBlank(_) => "half-blank",
            Self::SwappedAddressLines(..) => "swapped-address-lines",
            Self::Reordered => "reordered",
            Self::Inverted => "inverted",
            Self::ChangedBits(..) => "changed-bits",
            Self::UnstableReads => "unstable-reads",
        }
    }
}

/// A fault, with the evidence for it and what to try next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnosis {
    /// What is wrong.
    pub fault: Fault,
    /// The same for a person.
    pub text: String,
    /// The chip as it should be, if the fault is proved. It has every known checksum.
    pub repaired: Option<Vec<u8>>,
}

impl Diagnosis {
    pub(crate) fn new(fault: Fault, text: impl Into<String>) -> Self {
        Self { fault, text: text.into(), repaired: None }
    }
}
