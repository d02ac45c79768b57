//! What is wrong with each chip: `verify` makes a `report`, with a `diagnosis` from a repair that
//! proves the fault, or else from its `symptoms`.

pub(crate) mod diagnosis;
pub(crate) mod fault;
pub(crate) mod pins;
pub(crate) mod report;
pub(crate) mod symptoms;
pub(crate) mod verify;
pub(crate) mod wording;
