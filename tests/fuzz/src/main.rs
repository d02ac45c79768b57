//! Every fuzz target, in one program so that it is built once. `.ci/fuzz` runs it.
//!
//! `FUZZ_TARGET` names the target. If `FUZZ_SEEDS` names a folder, the target's seeds are written
//! there first. The arguments are libFuzzer's.
//!
//! Refusing an input is never a finding. A panic, a broken invariant, a hang or a blow-up is.

#![no_main]

mod archives;
mod art;
mod dats;
mod debugger;
mod dumps;
mod hex;
mod inputs;
mod machine;
mod manifests;
mod patches;
mod rig;
mod states;
mod symbols;

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

struct Target {
    seeds: fn() -> Vec<Vec<u8>>,
    run: fn(&[u8]),
}

static TARGET: LazyLock<Target> = LazyLock::new(|| match env::var("FUZZ_TARGET").as_deref() {
    Ok("archives") => Target { seeds: archives::seeds, run: archives::run },
    Ok("art") => Target { seeds: art::seeds, run: art::run },
    Ok("compression") => Target { seeds: archives::compression_seeds, run: archives::run },
    Ok("dats") => Target { seeds: dats::clrmamepro_seeds, run: manifests::run },
    Ok("dumps") => Target { seeds: dumps::seeds, run: dumps::run },
    Ok("lists") => Target { seeds: dats::list_seeds, run: manifests::run },
    Ok("srecords") => Target { seeds: dumps::s_record_seeds, run: dumps::run_s_records },
    Ok("xml") => Target { seeds: dats::xml_seeds, run: manifests::run },
    Ok("debugger") => Target { seeds: debugger::seeds, run: debugger::run },
    Ok("hex") => Target { seeds: hex::seeds, run: hex::run },
    Ok("inputs") => Target { seeds: inputs::seeds, run: inputs::run },
    Ok("machine") => Target { seeds: machine::seeds, run: machine::run },
    Ok("manifests") => Target { seeds: manifests::seeds, run: manifests::run },
    Ok("patches") => Target { seeds: patches::seeds, run: patches::run },
    Ok("states") => Target { seeds: states::seeds, run: states::run },
    Ok("symbols") => Target { seeds: symbols::seeds, run: symbols::run },
    other => panic!("FUZZ_TARGET must name a target, but is {other:?}"),
});

fn write_seeds() {
    let Some(folder) = env::var_os("FUZZ_SEEDS") else { return };
    for (number, seed) in (TARGET.seeds)().iter().enumerate() {
        fs::write(Path::new(&folder).join(format!("seed-{number}")), seed).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| (TARGET.run)(input));
