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

from front_end import FrontEnd

CORE = Path(os.environ["CORE"])
PACBOARD = os.environ["PACBOARD"]
HERE = Path(__file__).parent
GAME = HERE / "../../../../tests/fixtures/tidepool.inputs"
ON_THE_PAD = {"coin1": "select", "start1": "start"}


def rgb_of(png: Path, *options: str) -> bytes:
    return subprocess.check_output(["convert", png, *options, "-depth", "8", "rgb:-"])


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

    def play(self, frames: range) -> None:
        """Plays those frames of the recorded game, on the first pad."""
        lines = [line.split() for line in GAME.read_text().splitlines() if line[:1].isdigit()]
        for frame in frames:
            name = [name for start, name in [["0", "none"], *lines] if int(start) <= frame][-1]
            self.retro.run(1, [(0, ON_THE_PAD.get(name, name))])

    def test_a_game_on_the_pad_has_the_desktops_picture_and_sound(self) -> None:
        self.assertTrue(self.retro.load())
        self.play(range(1500))
        self.assert_same(self.retro.picture.rgb(), rgb_of(self.desktop(1500, "--inputs", GAME)))
        with wave.open(str(self.folder / "audio.wav")) as wav:
            sound = array.array("h", wav.readframes(wav.getnframes()))
            self.assertEqual(self.retro.av_info().sample_rate, wav.getframerate())
        for side in range(2):
            self.assert_same(self.retro.sound[side::2].tobytes(), sound.tobytes())
        self.assertAlmostEqual(self.retro.av_info().fps, 6_144_000 / (384 * 264))

    def test_of_two_directions_the_newer_counts_and_a_state_knows_which_that_is(self) -> None:
        self.retro.load()
        self.play(range(400))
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
        self.play(range(900))
        state = self.retro.save()
        self.play(range(900, 1300))
        end = self.retro.save()
        self.assertEqual([len(state), len(end)], [size, size])
        self.assertTrue(self.retro.restore(state))
        self.play(range(900, 1300))
        self.assert_same(self.retro.save(), end)

    def test_a_state_of_format_1_goes_on(self) -> None:
        self.retro.load()
        self.assertTrue(self.retro.restore(gzip.decompress((HERE / "format-1.gz").read_bytes())))
        self.play(range(900, 1000))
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
        self.retro.set_option("pacboard_maze_lives", "5")
        self.play(range(400))
        self.assertIn("Restart", self.retro.messages[-1])
        three = rgb_of(self.desktop(400, "--inputs", GAME))
        self.assert_same(self.retro.picture.rgb(), three)
        self.retro.core.retro_reset()
        self.play(range(400))
        five = rgb_of(self.desktop(400, "--inputs", GAME, "--dip", "lives=5"))
        self.assert_same(self.retro.picture.rgb(), five)
        self.assertTrue(three != five)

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
    def screenshot(self, frames: int, *content: Path) -> bytes:
        """Installs the core as a user would, and runs it with rewinding on."""
        core = shutil.copy(CORE, self.folder / "pacboard_libretro.so")
        shutil.copy(HERE.parent / "pacboard_libretro.info", self.folder)
        settings = self.folder / "retroarch.cfg"
        folders = f'libretro_directory = "{self.folder}"\nlibretro_info_path = "{self.folder}"\n'
        settings.write_text((HERE / "retroarch.cfg").read_text() + folders)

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
