//! `pacboard bench`.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use pacboard_machine::{CPU_HZ, Resampler, Time};
use pacboard_session::{Host, Notice, Session};
use sha2::{Digest, Sha256};

use crate::args::BenchArgs;
use crate::dumps::WAV_HZ;
use crate::launch::{self, Loader};
use crate::terminal;

/// Takes each frame's picture and sound, as a window would.
struct Audience {
    resampler: Resampler,
    samples: Vec<i16>,
    resets: u64,
}

impl Host for Audience {
    fn notice(&mut self, notice: &Notice, session: &Session) {
        self.resets += u64::from(matches!(notice, Notice::Watchdog(_)));
        if let Notice::Frame = notice {
            self.samples.clear();
            self.resampler.convert(session.machine().sound(), &mut self.samples);
            black_box((&self.samples, session.machine().picture()));
        }
    }
}

pub fn bench(args: &BenchArgs) -> anyhow::Result<()> {
    let loaded = Loader::new(&args.chips)?.load_aloud(args.roms.as_deref())?;
    let mut session =
        Session::new(loaded.setup(&args.board, &Default::default())?, Arc::default())?;
    args.board.inputs.iter().try_for_each(|path| launch::play_inputs(&mut session, path))?;
    let mut audience =
        Audience { resampler: Resampler::new(WAV_HZ.into()), samples: Vec::new(), resets: 0 };

    let (frames, end, started) = (args.frames, Time::of_frame(args.frames), Instant::now());
    session.run_until(end, &mut audience);
    let wall_s = started.elapsed().as_secs_f64();

    let speed = end.0 as f64 / CPU_HZ as f64 / wall_s;
    let picture = hex::encode(Sha256::digest(session.machine().picture().to_rgb()));
    if audience.resets > 0 {
        terminal::note(&format!(
            "the watchdog reset the board {} times; `pacboard run` says where",
            audience.resets
        ));
    }
    terminal::println(&match args.json {
        true => format!(
            "{:#}",
            serde_json::json!({"frames": frames, "wall_s": wall_s, "emulated_s_per_wall_s": speed, "picture_sha256": picture})
        ),
        false => format!(
            "{frames} frames in {wall_s:.3} s: {speed:.1} times real time\nlast picture: SHA-256 {picture}"
        ),
    });
    Ok(())
}
