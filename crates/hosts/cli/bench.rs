//! `pacboard bench`.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use pacboard_machine::{CPU_HZ, Resampler, Time};
use pacboard_session::{Host, Notice, Session};
use sha2::{Digest, Sha256};

use crate::args::BenchArgs;
use crate::wav::WAV_HZ;
use crate::{launch, terminal};

/// Takes each frame's picture and sound, as a window would.
struct BenchHost {
    resampler: Resampler,
    samples: Vec<i16>,
    resets: u64,
}

impl Host for BenchHost {
    fn notice(&mut self, notice: &Notice, session: &Session) {
        match notice {
            Notice::Watchdog(_) => self.resets += 1,
            Notice::Frame => {
                self.samples.clear();
                self.resampler.convert(session.machine().sound(), &mut self.samples);
                black_box((&self.samples, session.machine().picture()));
            }
            _ => {}
        }
    }
}

pub fn bench(args: &BenchArgs) -> anyhow::Result<()> {
    let mut session = session(args)?;
    let mut host =
        BenchHost { resampler: Resampler::new(WAV_HZ.into()), samples: Vec::new(), resets: 0 };

    let frames = args.frames;
    let end = Time::of_frame(frames);
    let started = Instant::now();
    session.run_until(end, &mut host);
    let wall_s = started.elapsed().as_secs_f64();

    let speed = end.0 as f64 / CPU_HZ as f64 / wall_s;
    let picture = hex::encode(Sha256::digest(session.machine().picture().to_rgb()));
    if host.resets > 0 {
        let resets = host.resets;
        terminal::note(&format!(
            "the watchdog reset the board {resets} times; `pacboard run` says where"
        ));
    }
    if args.json {
        let report = serde_json::json!({
            "frames": frames,
            "wall_s": wall_s,
            "emulated_s_per_wall_s": speed,
            "picture_sha256": picture,
        });
        terminal::println(&format!("{report:#}"));
    } else {
        terminal::println(&format!("{frames} frames in {wall_s:.3} s: {speed:.1} times real time"));
        terminal::println(&format!("last picture: SHA-256 {picture}"));
    }
    Ok(())
}

/// A session that watches nothing, so that only the machine is measured.
fn session(args: &BenchArgs) -> anyhow::Result<Session> {
    let options = args.board.launch_options(&args.chips);
    let (loader, loaded) = launch::load(&options, args.roms.as_deref())?;
    let replay = options.read_inputs()?.map(|(replay, _)| replay);
    // Only the practice options of a replay need symbols.
    let symbols = if replay.is_some() {
        loader.symbols(&loaded, false)?
    } else {
        terminal::warn_of_ignored(&[("--symbols", !args.chips.symbols.is_empty())], "`bench`");
        Arc::default()
    };
    let mut notes = Vec::new();
    let session = loaded.start(&options, replay.as_ref(), symbols, &mut notes)?;
    terminal::notes(&notes);
    Ok(session)
}
