//! The real sound path, into private PulseAudio and PipeWire servers.

use std::fs::File;
use std::ops::Range;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::common::desktop::{Desktop, Process, wait_until};
use crate::common::{Sandbox, pitch};

const RATE: usize = 48_000;
/// The samples in one cycle of the tone.
const CYCLE: usize = RATE / 750;

/// Runs a program that plays 750 Hz for ever. pacboard's notes go to the file `errors`.
fn play_tone(desktop: &Desktop) -> Process {
    // Sound on; voice 1 at the frequency $02000 and full volume; kick the watchdog.
    let writes = [(0x01, 1), (0x53, 2), (0x55, 15), (0xC0, 0)]
        .map(|(register, value)| [0x3E, value, 0x32, register, 0x50]);
    desktop.sandbox.write("tone.bin", [writes.as_flattened(), &[0x18, 0xFB]].concat());
    let errors = File::create(desktop.sandbox.path("errors")).unwrap();
    Process::start(desktop.command("tone.bin --scale 1").stderr(errors))
}

/// Runs a recorder, whose samples go to the file `heard`.
fn record(sandbox: &Sandbox, recorder: &str, arguments: &str) -> Process {
    let heard = File::create(sandbox.path("heard")).unwrap();
    Process::start(sandbox.program(recorder).args(arguments.split(' ')).stdout(heard))
}

fn heard(sandbox: &Sandbox) -> Vec<i16> {
    let bytes = sandbox.read("heard");
    let (pairs, _) = bytes.as_chunks();
    pairs.iter().map(|&pair| i16::from_le_bytes(pair)).collect()
}

fn is_loud(cycle: &[i16]) -> bool {
    cycle.iter().any(|&sample| sample > 2000)
}

/// Starts a PulseAudio server and a recorder on it.
fn start_pulseaudio(sandbox: &Sandbox) -> [Process; 2] {
    let socket = sandbox.path("pulse.socket");
    let _ = std::fs::remove_file(&socket);
    let protocol =
        format!("module-native-protocol-unix auth-anonymous=1 socket={}", socket.display());
    let mut pulseaudio = sandbox.program("pulseaudio");
    pulseaudio.args(["-n", "--exit-idle-time=-1", "--disable-shm", "--use-pid-file=no"]);
    let server =
        Process::start(pulseaudio.args(["-L", "module-null-sink rate=44100", "-L", &protocol]));
    wait_until("the sound server", || socket.exists().then_some(()));
    let address = format!("unix:{}", socket.display());
    sandbox.write("alsa.conf", format!("pcm.default {{ type pulse server \"{address}\" }}\n"));
    let format = format!("--format=s16le --rate={RATE} --channels=1 --latency-msec=20");
    [server, record(sandbox, "parec", &format!("-s {address} -d null.monitor {format}"))]
}

fn assert_tone_is_at_its_pitch(sandbox: &Sandbox) {
    // A busy machine makes gaps, so take the middle one of many short readings.
    let mut pitches = wait_until("three seconds of tone", || {
        let samples = heard(sandbox);
        let unbroken =
            samples.chunks_exact(RATE / 10).filter(|stretch| stretch.chunks(CYCLE).all(is_loud));
        let pitches = Vec::from_iter(unbroken.map(|stretch| pitch(stretch, RATE as u32)));
        (pitches.len() > 30).then_some(pitches)
    });
    pitches.sort_by(f64::total_cmp);
    assert!((pitches[pitches.len() / 2] / 750.0 - 1.0).abs() < 0.006, "{pitches:?}");
}

#[test]
#[ignore = "needs Xvfb, PulseAudio and ALSA's plugins"]
fn the_tone_is_at_its_pitch_and_comes_back_when_the_device_does() {
    let desktop = Desktop::new();
    let sandbox = &desktop.sandbox;
    let pulseaudio = start_pulseaudio(sandbox);
    // PulseAudio often gives its later clients a passing error as they start.
    for _ in 0..4 {
        let output = desktop.command("--scale 1 --frames 20 --mute").output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    }
    let process = play_tone(&desktop);
    let wait_for_note =
        |note: &str| wait_until(note, || sandbox.text("errors").contains(note).then_some(()));
    assert_tone_is_at_its_pitch(sandbox);

    drop(pulseaudio);
    wait_for_note("playing on without sound");
    let _pulseaudio = start_pulseaudio(sandbox);
    assert_tone_is_at_its_pitch(sandbox);
    wait_for_note("playing with sound");
    desktop.focus_game();
    desktop.xdotool("key Escape");
    process.finish().ends(0, &[]);
    assert_eq!(sandbox.text("errors").lines().count(), 2, "{}", sandbox.text("errors"));
}

/// As PipeWire sets itself up in a virtual machine, with one sink that goes nowhere.
const PIPEWIRE: &str = "
context.properties = {
    core.daemon = true, core.name = pipewire-0, support.dbus = false
    default.clock.rate = 48000, default.clock.quantum = 1024, default.clock.min-quantum = 1024
}
context.spa-libs = { audio.convert.* = audioconvert/libspa-audioconvert, support.* = support/libspa-support }
context.modules = [
    { name = libpipewire-module-protocol-native }
    { name = libpipewire-module-access }
    { name = libpipewire-module-metadata }
    { name = libpipewire-module-client-node }
    { name = libpipewire-module-adapter }
    { name = libpipewire-module-link-factory }
    { name = libpipewire-module-session-manager }
]
context.objects = [
    { factory = metadata, args = { metadata.name = default } }
    { factory = adapter, args = {
        factory.name = support.null-audio-sink, node.name = nowhere
        media.class = Audio/Sink, audio.position = [ FL FR ]
    } }
]
";

/// Starts PipeWire, its policy, and a recorder on it.
fn start_pipewire(sandbox: &Sandbox) -> [Process; 3] {
    sandbox.write("pipewire.conf", PIPEWIRE);
    // Debian's package of the plugin conflicts with PulseAudio, so it may be unpacked elsewhere.
    let plugin = std::env::var("PIPEWIRE_ALSA_PLUGIN");
    let plugin = plugin.as_deref().unwrap_or("libasound_module_pcm_pipewire.so");
    let device = "pcm.default { type pipewire, playback_node nowhere }";
    sandbox.write("alsa.conf", format!("pcm_type.pipewire.lib \"{plugin}\"\n{device}\n"));
    let server =
        Process::start(sandbox.program("pipewire").arg("-c").arg(sandbox.path("pipewire.conf")));
    wait_until("PipeWire", || sandbox.path("pipewire-0").exists().then_some(()));
    let policy = Process::start(sandbox.program("wireplumber").args(["-c", "policy.conf"]));
    wait_until("WirePlumber to give the sink its ports", || {
        let ports = sandbox.program("pw-link").arg("--input").output().unwrap().stdout;
        (!ports.is_empty()).then_some(())
    });
    // With no buffer, the file grows by one quantum at a time.
    let source = "--target nowhere -P {stream.capture.sink=true}";
    let format = format!("--format=s16 --rate={RATE} --channels=1");
    let recorder = record(sandbox, "stdbuf", &format!("-o0 pw-record {source} {format} -"));
    wait_until("the recorder", || (!heard(sandbox).is_empty()).then_some(()));
    [recorder, policy, server]
}

/// Puts this thread, and so all that it starts, on one core. Whatever holds up pacboard then holds
/// up this thread too. It also takes the high priority that a desktop gives sound, if it may.
fn share_one_core() {
    let thread = std::fs::read_link("/proc/thread-self").unwrap();
    let thread = thread.file_name().unwrap();
    let status = std::fs::read_to_string("/proc/thread-self/status").unwrap();
    let (_, cores) = status.split_once("Cpus_allowed_list:").unwrap();
    let core = cores.trim_start().split([',', '-', '\n']).next().unwrap();
    let pinned = Command::new("taskset").args(["-pc", core]).arg(thread).output().unwrap();
    assert!(pinned.status.success(), "{pinned:?}");
    let _ = Command::new("renice").args(["-n", "-15", "-p"]).arg(thread).output();
}

/// Waits until three seconds have been recorded from the sample `start` on, not counting the second
/// after any moment at which the machine or the server was starved. Returns the stretches that count.
fn fair_stretches(sandbox: &Sandbox, start: usize) -> Vec<Range<usize>> {
    const QUANTUM: Duration = Duration::from_micros(1024 * 1_000_000 / RATE as u64);
    // pacboard is meant to ride out a delay of twice this.
    const LATE: Duration = Duration::from_millis(10);

    let recorded = || sandbox.path("heard").metadata().unwrap().len() as usize / 2;
    let began = Instant::now();
    let (mut woke, mut grew, mut length) = (began, began, recorded());
    let (mut stretches, mut from, mut needed) = (Vec::new(), start.max(length + RATE), 3 * RATE);
    while length < from + needed {
        assert!(began.elapsed().as_secs() < 90, "DID NOT RUN: the machine is always starved");
        std::thread::sleep(Duration::from_millis(1));
        let (latest, now) = (recorded(), Instant::now());
        if now - woke > LATE || now - grew > QUANTUM + LATE {
            if length > from {
                stretches.push(from..length);
                needed -= length - from;
            }
            from = from.max(latest + RATE);
        }
        if latest > length {
            grew = now;
        }
        (woke, length) = (now, latest);
    }
    stretches.push(from..from + needed);
    stretches
}

#[test]
#[ignore = "needs Xvfb, PipeWire, WirePlumber and PipeWire's ALSA plugin"]
fn under_pipewire_at_quantum_1024_the_tone_has_no_gaps_after_two_seconds() {
    // The next test may run on this thread, and must not be left with one core.
    let test = std::thread::spawn(|| {
        share_one_core();
        let desktop = Desktop::new();
        let sandbox = &desktop.sandbox;
        let _pipewire = start_pipewire(sandbox);
        let _pacboard = play_tone(&desktop);
        let tone = wait_until("the tone", || heard(sandbox).iter().position(|&it| it > 2000));

        let stretches = fair_stretches(sandbox, tone + 2 * RATE);
        let samples = heard(sandbox);
        for stretch in stretches {
            let cycles = samples[stretch.clone()].chunks_exact(CYCLE);
            let silent = cycles.filter(|cycle| !is_loud(cycle)).count();
            assert_eq!(silent, 0, "silent cycles in {stretch:?}, while nothing was starved");
        }
        assert_tone_is_at_its_pitch(sandbox);
    });
    test.join().unwrap();
}
