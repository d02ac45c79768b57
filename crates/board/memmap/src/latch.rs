//! The 74LS259 output latch at `5000-5007`.

use pacboard_bus::Exchange;

/// One of the latch's outputs, in address order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// VBLANK may raise an interrupt. Clearing it is the only way to withdraw one.
    InterruptEnable,
    /// The sound chip is heard.
    SoundEnable,
    /// Not connected.
    Spare,
    /// The tile layer is turned through 180 degrees.
    FlipScreen,
    /// The 1-player start lamp; no driver is fitted.
    Lamp1,
    /// The 2-player start lamp; no driver is fitted.
    Lamp2,
    /// The coin lockout coil; no driver is fitted.
    CoinLockout,
    /// The coin counter's coil.
    CoinCounter,
}

impl Output {
    /// Every output, in address order.
    pub(crate) const ALL: [Self; 8] = [
        Self::InterruptEnable,
        Self::SoundEnable,
        Self::Spare,
        Self::FlipScreen,
        Self::Lamp1,
        Self::Lamp2,
        Self::CoinLockout,
        Self::CoinCounter,
    ];
}

/// Eight bits that are written one at a time, from D0. Reset clears them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Latch {
    bits: u8,
}

impl Latch {
    /// The level of one output.
    pub fn get(self, output: Output) -> bool {
        self.bits >> output as u8 & 1 == 1
    }

    /// Saves or restores the latch.
    pub fn exchange(&mut self, state: &mut Exchange) {
        state.byte(&mut self.bits);
    }

    /// Copies bit 0 of `data` to one output.
    pub fn write(&mut self, output: Output, data: u8) {
        self.bits = self.bits & !(1 << output as u8) | (data & 1) << output as u8;
    }
}
