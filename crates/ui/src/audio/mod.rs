//! Sound output. The frame clock is the master, and the sound's rate is nudged to keep up with it.

#[cfg(feature = "audio")]
mod device;
#[cfg_attr(not(feature = "audio"), allow(dead_code))]
mod queue;

use queue::Feeder;

/// The speaker, while there is one.
pub(crate) struct Speaker {
    #[cfg(feature = "audio")]
    device: device::Device,
    pub(crate) feeder: Feeder,
}

#[cfg(feature = "audio")]
impl Speaker {
    pub(crate) fn open(volume: u8) -> anyhow::Result<Self> {
        let (device, feeder) = device::Device::open(f32::from(volume) / 100.0)?;
        Ok(Self { device, feeder })
    }

    /// Closing a device that has failed can block, so that is left to another thread.
    pub(crate) fn abandon(self) {
        std::thread::spawn(move || drop(self.device));
    }
}

#[cfg(not(feature = "audio"))]
impl Speaker {
    pub(crate) fn open(_volume: u8) -> anyhow::Result<Self> {
        anyhow::bail!("this pacboard was built without the `audio` feature")
    }

    pub(crate) fn abandon(self) {}
}
