//! Our patches in other tools, and theirs in ours.

use std::sync::Arc;

use pacboard_debugger::{Debugger, Error};
use pacboard_machine::{Machine, Model, Origin, RomRegion, Roms, Use, Variant};
use pacboard_roms::{Catalog, ChipSet, PatchFormat};
use pacboard_session::{Program, Session, Setup};

use super::hacked_habits;
use crate::common::{Ran, Sandbox, repository};

/// Runs a shell command that must succeed, with the tools that `.ci/python` installs, and MAME.
fn shell(sandbox: &Sandbox, command: &str) -> String {
    let path = format!("{}:{}:/usr/games", repository("target/python/bin"), env!("PATH"));
    let output = sandbox.program("sh").args(["-ec", command]).env("PATH", path).output();
    Ran::from(output.unwrap()).ends(0, &[]).stdout
}

fn mame(sandbox: &Sandbox, arguments: &str) {
    shell(
        sandbox,
        &format!("python3 '{}' {arguments}", repository("tests/mame-oracle/mame-oracle")),
    );
}

#[test]
#[ignore = "needs ips-util and python-bps, which .ci/python installs"]
fn other_tools_apply_our_patches_and_we_apply_theirs() {
    for seed in 0..4 {
        let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(seed));
        sandbox.run("export builtin:maze old").ends(0, &[]);
        sandbox.run("export builtin:maze new").ends(0, &[]);
        let name = ["pacman.6e", "pacman.6j", "pacman.5f", "pacman.6f"][seed as usize];
        let mut chip = sandbox.read(&format!("old/{name}"));
        // Noise, filling and moved bytes each draw another kind of record.
        for kind in 0..12 {
            let (start, length) = (random.usize(..0xE00), random.usize(1..0x200));
            let from = random.usize(..0xE00);
            match kind % 3 {
                0 => random.fill(&mut chip[start..][..length.min(40)]),
                1 => chip[start..][..length].fill(random.u8(..)),
                _ => chip.copy_within(from..from + length, start),
            }
        }
        chip[random.choice([0, 0xFFF]).unwrap()] ^= 1;
        sandbox.write(&format!("new/{name}"), &chip);

        sandbox.run("diff old new --out ours").ends(0, &[]);
        sandbox.run("diff old new --out ours --format bps").ends(0, &[]);
        let commands = "ips_util apply ours/CHIP.ips old/CHIP -o by-ips
            bps-validate ours/CHIP.bps
            bps-apply old/CHIP by-bps ours/CHIP.bps
            ips_util create old/CHIP new/CHIP -o CHIP.ips
            bps-diff old/CHIP new/CHIP >CHIP.bps";
        shell(&sandbox, &commands.replace("CHIP", name));
        assert!(sandbox.read("by-ips") == chip && sandbox.read("by-bps") == chip, "seed {seed}");
        for ending in ["ips", "bps"] {
            sandbox.run(&format!("export old {ending} --patch {name}.{ending}")).ends(0, &[]);
            assert!(sandbox.read(&format!("{ending}/{name}")) == chip, "seed {seed}, {ending}");
        }
    }
}

#[test]
#[ignore = "needs MAME and ips-util"]
fn in_mame_the_hack_passes_the_self_test_only_when_it_is_balanced() {
    let sandbox = hacked_habits();
    sandbox.run("diff clean hacked --out p").ends(0, &[]);
    shell(&sandbox, "cp -r clean a; ips_util apply p/pacman.6e.ips clean/pacman.6e -o a/pacman.6e");
    for (chips, expected) in [("a", [0x55, 3]), ("unbalanced", [0xEE, 0])] {
        mame(&sandbox, &format!("{chips} --frames 40 --out {chips}-run"));
        let ram = sandbox.read(&format!("{chips}-run/ram-000040.bin"));
        assert_eq!([ram[0xC00], ram[0xC03]], expected, "{chips}");
    }
}

#[test]
#[ignore = "needs MAME"]
fn mames_cheat_plugin_switches_our_cheat_on_and_off() {
    let sandbox = hacked_habits();
    std::fs::rename(sandbox.path("hacked"), sandbox.path("a&<\"b")).unwrap();
    sandbox.run("diff clean a&<\"b --out cheats --format cheat").ends(0, &["pacman.xml"]);
    let script = r#"local frame = 0
        emu.register_frame_done(function()
            frame = frame + 1
            local memory = manager.machine.devices[":maincpu"].spaces["program"]
            if frame % 30 == 0 then
                print("speed " .. memory:read_u8(0x4C03) .. ", balance " .. memory:read_u16(0xFFC))
                emu.plugin.cheat.get(1).set_enabled(frame == 30)
            end
            -- MAME 0.251 crashes if it closes in the usual way after a script has used a plugin.
            if frame == 90 then os.exit(0) end
        end)"#;
    sandbox.write("boot.lua", script);
    let command = "mkdir roms; mv clean roms/pacman
        SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=dummy mame pacman -noreadconfig -rompath roms \\
        -video none -sound none -nothrottle -skip_gameinfo -seconds_to_run 5 -cheatpath cheats \\
        -plugin cheat -pluginspath /usr/share/games/mame/plugins -autoboot_script boot.lua";
    let said = shell(&sandbox, command);
    let chip = sandbox.read("a&<\"b/pacman.6e");
    let on = format!("speed 3, balance {}", u16::from_le_bytes([chip[0xFFC], chip[0xFFD]]));
    let lines = Vec::from_iter(said.lines().filter(|line| line.starts_with("speed")));
    assert_eq!(lines, ["speed 1, balance 65535", &on, "speed 1, balance 65535"], "{said}");
}

/// Random chips, as a dump of the variant's set would give them.
fn random_chips(variant: &'static Variant, random: &mut fastrand::Rng) -> Roms {
    let mut roms = Roms::blank_for(variant);
    for offset in (0..0x10000).step_by(0x1000) {
        for region in [RomRegion::Program, RomRegion::Graphics] {
            random.fill(roms.socket_mut(region, offset).unwrap_or_default());
        }
    }
    let mut roms = pacboard_roms::as_exported(&roms);
    let (set, files) = pacboard_roms::export_set(&roms);
    let files = files.into_iter().map(|(name, bytes)| (name.into(), bytes)).collect();
    roms.origin = Some(Arc::new(Origin { set: set.into(), files }));
    roms
}

fn debugger(roms: &Roms) -> Debugger {
    let setup =
        Setup { program: Program::Board(Box::new(roms.clone())), settings: Default::default() };
    Debugger::new(Session::new(setup, Arc::default()).unwrap(), None)
}

#[test]
#[ignore = "needs MAME"]
fn on_every_variant_mame_reads_an_exported_patch_and_no_other_change() {
    let random = &mut fastrand::Rng::with_seed(27);
    for variant in Variant::all() {
        let (sandbox, roms) = (Sandbox::new(), random_chips(variant, random));
        let clean = Machine::new(&roms, Model::Mame, Default::default());
        let addresses = Vec::from_iter((0..=u16::MAX).filter(|&at| clean.holds_program(at)));
        let mut debugger = debugger(&roms);
        let mut execute = |command: String| debugger.execute(&command, &mut ());
        let export = format!("export {}", sandbox.path("chips").display());
        let mut patches = Vec::new();
        for kind in [Use::Read, Use::Execute].repeat(4) {
            let (address, byte) = (*random.choice(&addresses).unwrap(), random.u8(..));
            let (command, byte) = match kind {
                Use::Execute => (format!("asm ${address:X} ret"), 0xC9),
                _ => (format!("set [${address:X}] = {byte}"), byte),
            };
            execute(command).unwrap();
            match execute(export.clone()) {
                Ok(()) => patches.push((address, kind, byte)),
                Err(Error::NoChipFor(_)) => execute(format!("unpatch ${address:X}")).unwrap(),
                Err(error) => panic!("{variant:?}: {error}"),
            }
        }
        assert!(patches.len() >= 4, "{variant:?}");
        for command in
            ["paint tile 200 1 2 3", "paint tile 200 1 3 0", "paint sprite 40 9 14 2", &export]
        {
            execute(command.into()).unwrap();
        }

        let set = pacboard_roms::export_set(&roms).0;
        mame(
            &sandbox,
            &format!("chips --set {set} --frames 0 --dump-regions --dump-space --out m"),
        );
        let region = sandbox.read("m/region-maincpu.bin");
        // A sweep of the auxiliary board moves its latch, so MAME's own two maps are used.
        let is_auxiliary = variant.name() == "aux";
        let data =
            if is_auxiliary { region[0x10000..].to_vec() } else { sandbox.read("m/space.bin") };
        let opcodes = std::fs::read(sandbox.path("m/opcodes.bin")).unwrap_or(data.clone());
        // This set shows two of its chips at two addresses.
        let is_mirror = |address: u16| variant.name() == "mspacmbn" && address >= 0xA000;
        let first = |address| if is_mirror(address) { address - 0x8000 } else { address };
        let place = |address| clean.rom_bytes(first(address)).unwrap()[1];
        for &address in &addresses {
            let at = usize::from(address);
            let patch = patches.iter().rfind(|patch| place(patch.0) == place(address));
            let (read, expected) = match patch {
                Some(&(_, Use::Execute, byte)) => (opcodes[at], byte),
                Some(&(_, _, byte)) => (data[at], byte),
                None => (data[at], clean.peek_rom(place(address))),
            };
            assert_eq!(read, expected, "{variant:?} at {address:04X}");
        }
        let (painted, graphics) =
            (debugger.session().machine().video(), sandbox.read("m/region-gfx1.bin"));
        let shapes = [pacboard_machine::Shape::Tile, pacboard_machine::Shape::Sprite];
        let bytes = shapes.map(|shape| (0..).map_while(move |at| painted.shape_byte(shape, at)));
        let mut expected = Vec::from_iter(bytes.into_iter().flatten());
        // This set has one chip for both.
        for patch in debugger.session().patches().iter().filter(|_| set == "acitya") {
            if patch.place.space.shape_size().is_some() {
                let at = usize::from(patch.place.address);
                (expected[at], expected[at + 0x1000]) = (patch.data, patch.data);
            }
        }
        assert!(expected == graphics, "{variant:?}: the graphics");

        // A cheat writes in MAME's region what the patched chips put there.
        let mut patched = roms.clone();
        let in_program = debugger.session().patches().into_iter();
        for patch in in_program.filter(|patch| patch.place.space.shape_size().is_none()) {
            patched.patch(patch.place, patch.data);
        }
        let [old, new] =
            [&roms, &patched].map(|it| ChipSet::new(it, &[], &Catalog::default(), None));
        let Ok(files) = old.patch_to(&new, PatchFormat::Cheat, "") else {
            assert!(roms.has_several_decodings(), "{variant:?}");
            continue;
        };
        let text = String::from_utf8(files[0].1.clone()).unwrap();
        let xml = roxmltree::Document::parse(&text).unwrap();
        let writes =
            xml.descendants().filter(|node| node.has_tag_name("action")).filter_map(|node| {
                let (offset, byte) = node.text()?.strip_prefix("maincpu.mb@")?.split_once('=')?;
                Some((usize::from_str_radix(offset, 16).ok()?, u8::from_str_radix(byte, 16).ok()?))
            });
        let writes = Vec::from_iter(writes);
        assert!(
            writes.len() >= 4 && writes.iter().all(|&(at, byte)| region[at] == byte),
            "{variant:?}"
        );
    }
}
