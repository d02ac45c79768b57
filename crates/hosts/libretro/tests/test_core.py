"""The core against the pacboard command, in our own front end and in RetroArch.

.ci/retroarch runs this, and sets CORE and PACBOARD.
"""

import array
import gzip
import os
import shutil
import subprocess
import tempfile
import unittest
import wave
from pathlib import Path

from front_end import SAVE_RAM, SYSTEM_RAM, FrontEnd

CORE = Path(os.environ["CORE"])
PACBOARD = os.environ["PACBOARD"]
HERE = Path(__file__).parent
GAME = HERE / "../../../../tests/fixtures/tidepool.inputs"
ON_THE_PAD = {"coin1": "select", "start1": "start"}
# Places in Tidepool's RAM.
LIVES, BEST = 0xE14, slice(0xE88, 0xE8B)


def rgb_of(png: Path, *options: str) -> bytes:
    return subprocess.check_output(["convert", png, *options, "-depth", "8", "rgb:-"])


def play(retro: FrontEnd, frames: range) -> None:
    """Plays those frames of the recorded game, on the first pad."""
    lines = [line.split() for line in GAME.read_text().splitlines() if line[:1].isdigit()]
    for frame in frames:
        name = [name for start, name in [["0", "none"], *lines] if int(start) <= frame][-1]
        retro.run(1, [(0, ON_THE_PAD.get(name, name))])


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def desktop(self, frames: int, *options: str | Path) -> Path:
        """Runs the command, and returns its last picture."""
        command = [PACBOARD, "--headless", f"--frames={frames}", f"--out={self.folder}"]
        subprocess.run([*command, *options], check=True, capture_output=True)
        return self.folder / f"frame-{frames:06}.png"

    def zipped(self, program: str) -> Path:
        chips = self.folder / program
        command = [PACBOARD, "export", f"builtin:{program}", str(chips)]
        subprocess.run(command, check=True, capture_output=True)
        return Path(shutil.make_archive(str(chips), "zip", chips))

    def assert_same(self, ours: bytes, theirs: bytes) -> None:
        self.assertGreater(len(set(theirs)), 2, "there is nothing in it to compare")
        self.assertTrue(ours == theirs, "they differ")


class InOurFrontEnd(Case):
    def setUp(self) -> None:
        super().setUp()
        self.retro = FrontEnd(CORE)
        self.addCleanup(self.retro.close)

    def test_a_game_on_the_pad_has_the_desktops_picture_and_sound(self) -> None:
        self.assertTrue(self.retro.load())
        play(self.retro, range(1500))
        self.assert_same(self.retro.picture.rgb(), rgb_of(self.desktop(1500, "--inputs", GAME)))
        with wave.open(str(self.folder / "audio.wav")) as wav:
            sound = array.array("h", wav.readframes(wav.getnframes()))
            self.assertEqual(self.retro.av_info().sample_rate, wav.getframerate())
        for side in range(2):
            self.assert_same(self.retro.sound[side::2].tobytes(), sound.tobytes())
        self.assertAlmostEqual(self.retro.av_info().fps, 6_144_000 / (384 * 264))

    def test_of_two_directions_the_newer_counts_and_a_state_knows_which_that_is(self) -> None:
        self.retro.load()
        play(self.retro, range(400))
        self.retro.run(5, [(0, "right")])
        self.retro.run(5, [(0, "right"), (0, "left")])
        state = self.retro.save()
        self.retro.run(1)
        self.retro.restore(state)
        self.retro.run(40, [(0, "right"), (0, "left")])
        inputs = self.folder / "game.inputs"
        inputs.write_text("60 coin1\n64 none\n90 start1\n94 none\n400 right\n405 left\n")
        self.assert_same(self.retro.picture.rgb(), rgb_of(self.desktop(450, "--inputs", inputs)))

    def test_states_have_one_size_and_go_on_exactly(self) -> None:
        self.retro.load()
        size = len(self.retro.save())
        play(self.retro, range(900))
        state = self.retro.save()
        play(self.retro, range(900, 1300))
        end = self.retro.save()
        self.assertEqual([len(state), len(end)], [size, size])
        self.assertTrue(self.retro.restore(state))
        play(self.retro, range(900, 1300))
        self.assert_same(self.retro.save(), end)

    def test_a_state_of_format_1_goes_on(self) -> None:
        self.retro.load()
        self.assertTrue(self.retro.restore(gzip.decompress((HERE / "format-1.gz").read_bytes())))
        play(self.retro, range(900, 1000))
        self.assert_same(self.retro.picture.rgb(), rgb_of(self.desktop(1000, "--inputs", GAME)))

    def test_a_state_that_is_cut_short_or_of_other_roms_changes_nothing(self) -> None:
        self.retro.load(self.zipped("testcard"))
        foreign = self.retro.save()
        self.retro.core.retro_unload_game()
        self.retro.load()
        self.retro.run(100)
        state = self.retro.save()
        for bad in (foreign, state[:1000], bytes(len(state)), b""):
            self.assertFalse(self.retro.restore(bad))
        self.assert_same(self.retro.save(), state)

    def test_a_switch_is_an_option_that_counts_from_the_next_restart(self) -> None:
        self.retro.load()
        self.assertEqual(self.retro.declared["pacboard_maze_lives"], ["3", "1", "2", "5"])
        self.retro.run(1)
        self.retro.set_option("pacboard_maze_lives", "5")
        play(self.retro, range(1, 400))
        self.assertIn("Restart", self.retro.messages[-1])
        three = rgb_of(self.desktop(400, "--inputs", GAME))
        self.assert_same(self.retro.picture.rgb(), three)
        self.retro.core.retro_reset()
        play(self.retro, range(400))
        five = rgb_of(self.desktop(400, "--inputs", GAME, "--dip", "lives=5"))
        self.assert_same(self.retro.picture.rgb(), five)
        self.assertTrue(three != five)

    def test_a_switch_that_is_changed_just_before_a_restart_counts(self) -> None:
        self.retro.load()
        self.retro.run(10)
        self.retro.set_option("pacboard_maze_lives", "5")
        self.retro.core.retro_reset()
        play(self.retro, range(400))
        self.assertEqual([self.retro.memory(SYSTEM_RAM)[LIVES], self.retro.messages], [5, []])

    def test_a_restart_is_done_at_once_and_spares_a_state_that_follows(self) -> None:
        self.retro.load()
        power_on = self.retro.save()
        play(self.retro, range(400))
        state = self.retro.save()
        self.retro.run(1)
        next_frame = self.retro.save()
        self.retro.set_option("pacboard_maze_lives", "5")
        self.retro.core.retro_reset()
        self.assert_same(self.retro.save(), power_on)
        self.retro.restore(state)
        self.retro.run(1)
        self.assert_same(self.retro.save(), next_frame)

    def test_a_machine_of_the_first_release_goes_on_until_a_restart(self) -> None:
        # The desktop's state has the same machine, after a replay that names the ROMs.
        path = GAME.parent / "release-1/tidepool.state"
        old = path.read_bytes()
        machine = old[25 + int.from_bytes(old[21:25], "little") : -32]
        roms = bytes.fromhex(old.split(b"#! roms ")[1][:64].decode())
        parts = [b"pacboard core 1\n", roms, b"\xff" * 32, len(machine).to_bytes(4, "little")]
        self.retro.load()
        today = self.retro.save()
        self.assertTrue(self.retro.restore(b"".join([*parts, machine])))
        self.retro.run(100)
        self.assertTrue(self.retro.restore(self.retro.save()))
        end = int.from_bytes(machine[:7], "little") // 50688 + 100
        (self.folder / "idle").write_text("0 none\n")
        picture = self.desktop(end, "--load-state", path, "--inputs", self.folder / "idle")
        self.assert_same(self.retro.picture.rgb(), rgb_of(picture))
        self.retro.core.retro_reset()
        self.assert_same(self.retro.save(), today)

    def test_a_state_of_format_2_goes_on_with_its_practice_option(self) -> None:
        self.retro.load()
        self.assertTrue(self.retro.restore(gzip.decompress((HERE / "format-2.gz").read_bytes())))
        play(self.retro, range(900, 1000))
        picture = self.desktop(1000, "--inputs", GAME, "--no-ghosts")
        self.assert_same(self.retro.picture.rgb(), rgb_of(picture))

    def test_running_ahead_gives_the_same_samples(self) -> None:
        self.retro.load()
        play(self.retro, range(700))
        plain, self.retro.sound = self.retro.sound, array.array("h")
        # A restart would bring back the high score, and so another game.
        self.retro.core.retro_unload_game()
        self.retro.load()
        for frame in range(700):
            play(self.retro, range(frame, frame + 1))
            state, heard = self.retro.save(), len(self.retro.sound)
            self.retro.run(2, self.retro.held)
            del self.retro.sound[heard:]
            self.retro.restore(state)
        self.assert_same(self.retro.sound.tobytes(), plain.tobytes())

    def test_the_ram_stays_where_the_map_says_and_can_be_written(self) -> None:
        self.retro.load()
        ram, mapped = self.retro.memory(SYSTEM_RAM), self.retro.memory_map
        self.assertEqual([mapped.start, mapped.length], [0x4000, 0x1000])
        self.retro.core.retro_reset()
        play(self.retro, range(400))
        self.assertEqual(self.retro.core.retro_get_memory_data(SYSTEM_RAM), mapped.data)
        self.desktop(400, "--inputs", GAME)
        self.assert_same(bytes(ram), (self.folder / "ram-000400.bin").read_bytes())
        state = self.retro.save()
        ram[LIVES] = 9
        self.retro.run(5)
        self.assertEqual(ram[LIVES], 9)
        self.retro.restore(state)
        self.assertEqual(ram[LIVES], 3)

    def test_a_cheat_code_holds_its_bytes_or_says_what_is_wrong(self) -> None:
        self.retro.load()
        play(self.retro, range(400))
        ram = self.retro.memory(SYSTEM_RAM)
        for bad in (b"0470:00", b"4E14:100", b"4E14", b"4E14:7+", b"\xff"):
            self.retro.core.retro_cheat_set(1, True, bad)
            self.retro.run(1)
            self.assertIn("from 4000 to 4FFF", self.retro.messages.pop())
        self.retro.core.retro_cheat_set(0, True, b"4e14:7 + 4E15:07")
        self.retro.run(1500)
        self.assertEqual(list(ram[LIVES : LIVES + 2]), [7, 7])
        self.retro.core.retro_cheat_reset()
        self.retro.run(1500)
        self.assertLess(ram[LIVES], 7)

    def test_an_honest_score_is_kept_and_a_helped_one_is_not(self) -> None:
        self.retro.load()
        ram, kept = self.retro.memory(SYSTEM_RAM), self.retro.memory(SAVE_RAM)
        play(self.retro, range(500))
        early = self.retro.save()
        play(self.retro, range(500, 900))
        honest, saved = bytes(ram[BEST]), bytes(kept)
        self.assertEqual(saved[:4], b"\1" + honest)
        self.retro.restore(early)
        self.retro.run(1)
        self.assertNotEqual(bytes(ram[BEST]), honest)

        ram[LIVES] = 9
        play(self.retro, range(501, 1500))
        self.retro.set_option("pacboard_practice_invincible", "on")
        self.retro.core.retro_reset()
        play(self.retro, range(1500))
        self.assertGreater(bytes(ram[BEST])[::-1], honest[::-1])
        self.assertEqual(bytes(kept), saved)
        self.assertEqual([text.split()[-1] for text in self.retro.messages], ["cheat", "option"])

        self.retro.core.retro_unload_game()
        self.retro.load()
        self.retro.memory(SAVE_RAM)[:] = saved
        self.retro.run(200)
        self.assertEqual(bytes(self.retro.memory(SYSTEM_RAM)[BEST]), honest)

    def test_the_practice_options_are_the_desktops_where_a_program_can_have_them(self) -> None:
        chosen = {"level": "5", "invincible": "on", "infinite_lives": "on", "collision": "box"}
        for name, value in chosen.items():
            self.retro.set_option(f"pacboard_practice_{name}", value)
        self.retro.load()
        play(self.retro, range(1200))
        options = ["--level=5", "--invincible", "--infinite-lives", "--collision=box"]
        picture = self.desktop(1200, "--inputs", GAME, *options)
        self.assert_same(self.retro.picture.rgb(), rgb_of(picture))
        self.retro.core.retro_unload_game()
        self.assertTrue(self.retro.load(self.zipped("testcard")))
        self.assertEqual([key for key in self.retro.declared if "practice" in key], [])

    def test_the_raster_is_upright_once_the_front_end_has_turned_it(self) -> None:
        self.retro.set_option("pacboard_picture", "raster")
        self.retro.load()
        self.retro.run(300)
        self.assertEqual(list(self.retro.av_info().size), [288, 224])
        # The front end turns it anticlockwise, and ImageMagick undoes that.
        raster = rgb_of(self.desktop(300), "-rotate", str(90 * self.retro.quarter_turns))
        self.assert_same(self.retro.picture.rgb(), raster)

    def test_a_broken_zip_gets_the_commands_message(self) -> None:
        broken = self.folder / "broken.zip"
        broken.write_bytes(self.zipped("maze").read_bytes()[:1000])
        self.assertFalse(self.retro.load(broken))
        command = [PACBOARD, str(broken), "--headless", "--frames=1"]
        refusal = subprocess.run(command, capture_output=True, text=True, check=False).stderr
        self.assertIn("broken.zip", self.retro.messages[0])
        self.assertIn(self.retro.messages[0], refusal)


class InRetroArch(Case):
    def screenshot(self, frames: int, *content: Path, more: str = "") -> bytes:
        """Installs the core as a user would, and runs it with rewinding on."""
        core = shutil.copy(CORE, self.folder / "pacboard_libretro.so")
        shutil.copy(HERE.parent / "pacboard_libretro.info", self.folder)
        settings = self.folder / "retroarch.cfg"
        folders = f'libretro_directory = "{self.folder}"\nlibretro_info_path = "{self.folder}"\n'
        settings.write_text((HERE / "retroarch.cfg").read_text() + folders + more)

        png = self.folder / "retroarch.png"
        shot = [f"--max-frames={frames}", "--max-frames-ss", f"--max-frames-ss-path={png}"]
        log = subprocess.check_output(
            ["retroarch", "--verbose", "-c", settings, "-L", core, *content, *shot],
            env={"HOME": str(self.folder), "PATH": os.environ["PATH"]},
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        self.assertIn("Initializing rewind buffer", log)
        return rgb_of(png)

    def test_tidepool_with_no_content(self) -> None:
        self.assert_same(self.screenshot(300), rgb_of(self.desktop(300)))

    def test_a_zip(self) -> None:
        archive = self.zipped("testcard")
        self.assert_same(self.screenshot(120, archive), rgb_of(self.desktop(120, archive)))

    def in_a_game(self, frame: int, more: str = "") -> memoryview:
        """Plays on with no button, from that frame of the recorded game, and returns the RAM."""
        retro = FrontEnd(CORE)
        self.addCleanup(retro.close)
        retro.load()
        play(retro, range(frame))
        archive = self.zipped("maze")
        state = self.folder / "maze.state.auto"
        state.write_bytes(retro.save())
        more += f'savestate_directory = "{self.folder}"\n'
        more += 'savestate_auto_load = "true"\nsavestate_auto_save = "true"\n'
        self.screenshot(3000, archive, more=more + 'savestate_file_compression = "false"\n')
        # RetroArch has put a wrapping round the core's state.
        wrapped = state.read_bytes()
        state.unlink()
        self.assertTrue(retro.restore(wrapped[wrapped.index(b"pacboard core") :]))
        return retro.memory(SYSTEM_RAM)

    def test_a_score_survives_a_restart(self) -> None:
        ram = self.in_a_game(900)
        self.assertLess(ram[LIVES], 3)
        (save,) = self.folder.rglob("maze.srm")
        self.assertEqual(save.read_bytes()[1:4], bytes(ram[BEST]))
        archive = self.folder / "maze.zip"
        self.assertTrue(self.screenshot(300, archive) != rgb_of(self.desktop(300)))
        self.assertEqual(save.read_bytes()[1:4], bytes(ram[BEST]))

    def with_cheat(self, cheat: str) -> memoryview:
        path = self.folder / "cheats/pacboard/maze.cht"
        path.parent.mkdir(parents=True)
        path.write_text(f'cheats = "1"\ncheat0_enable = "true"\n{cheat}')
        more = f'cheat_database_path = "{self.folder}/cheats"\napply_cheats_after_load = "true"\n'
        return self.in_a_game(900, more)

    def test_a_cheat_file_gives_endless_lives_by_a_code(self) -> None:
        self.assertEqual(self.with_cheat('cheat0_code = "4E14:03"\n')[LIVES], 3)

    def test_a_cheat_file_gives_endless_lives_by_an_address(self) -> None:
        fields = {"handler": 1, "address": LIVES, "value": 3, "memory_search_size": 3}
        cheat = "".join(f'cheat0_{name} = "{value}"\n' for name, value in fields.items())
        self.assertEqual(self.with_cheat(cheat + 'cheat0_cheat_type = "1"\n')[LIVES], 3)
