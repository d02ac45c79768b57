//! How loud a sample is at a volume, where no [circuit](crate::circuit) is emulated.

/// The span of three voices at full volume. It leaves a filter room to overshoot in 16 bits.
const FULL_SCALE: i32 = 28_800;

/// The sample drives these resistors, and the volume switches in those, low bit first.
pub(crate) const SAMPLE_OHMS: [i64; 4] = [4_700, 2_200, 1_000, 470];
pub(crate) const VOLUME_OHMS: [i64; 4] = [100_000, 47_000, 22_000, 10_000];
const SAMPLE_LADDER: [i32; 16] = ladder(SAMPLE_OHMS);
const VOLUME_LADDER: [i32; 16] = ladder(VOLUME_OHMS);

/// Of a pass's 16 steps, how many each voice holds the output latch for.
pub(crate) const SHARES: [i32; 3] = [5, 5, 6];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mixer {
    /// A board whose circuit is not known: never negative, and not quite linear.
    TimeShared,
    /// MAME: equal voices, linear, and centred on sample 8.
    Summed,
}

impl Mixer {
    /// What one voice adds to the average level of a pass.
    #[inline]
    pub(crate) fn level(self, voice: usize, sample: u8, volume: u8) -> i16 {
        let level = match self {
            Self::TimeShared => {
                let product =
                    SAMPLE_LADDER[usize::from(sample)] * VOLUME_LADDER[usize::from(volume)];
                ((product >> 15) * (FULL_SCALE * SHARES[voice] / 16)) >> 15
            }
            Self::Summed => {
                (i32::from(sample) - 8) * i32::from(volume) * FULL_SCALE / (3 * 15 * 15)
            }
        };
        level as i16
    }
}

/// The conductance of each combination of four resistors, where all four together give 2^15.
const fn ladder(ohms: [i64; 4]) -> [i32; 16] {
    const fn conductance(ohms: [i64; 4], bits: usize) -> i64 {
        match bits {
            0 => 0,
            _ => {
                (1 << 40) / ohms[bits.trailing_zeros() as usize]
                    + conductance(ohms, bits & (bits - 1))
            }
        }
    }
    let mut levels = [0; 16];
    let mut bits = 0;
    while bits < 16 {
        levels[bits] = ((conductance(ohms, bits) << 15) / conductance(ohms, 15)) as i32;
        bits += 1;
    }
    levels
}
