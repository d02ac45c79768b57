//! Sound output. The frame clock is the master, and the sound's rate is nudged to keep up with it.

#[cfg(feature = "audio")]
mod device;
#[cfg(feature = "audio")]
mod monitor;
#[cfg(feature = "audio")]
mod queue;
#[cfg(not(feature = "audio"))]
mod silent;
#[cfg(feature = "audio")]
mod speaker;

#[cfg(not(feature = "audio"))]
pub(crate) use silent::Speaker;
#[cfg(feature = "audio")]
pub(crate) use speaker::Speaker;
