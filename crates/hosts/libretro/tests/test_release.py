"""The states that the core of 0.2.0 saved. tests/fixtures/release-2/make.sh made them."""

import gzip

from front_end import SYSTEM_RAM, FrontEnd
from test_core import CORE, HERE, Case, rgb_of

FIXTURES = HERE / "../../../../tests/fixtures/release-2"


class FromRelease2(Case):
    def check(self, name: str, program: str | None) -> None:
        retro = FrontEnd(CORE)
        self.addCleanup(retro.close)
        self.assertTrue(retro.load(FIXTURES / "programs" / program if program else None))
        files = FIXTURES / "core"
        self.assertTrue(retro.restore(gzip.decompress((files / f"{name}.state.gz").read_bytes())))
        # Only the state knows that up was pressed last.
        retro.run(150, [(0, "left"), (0, "up")])
        retro.run(150, [(0, "left")])
        self.assert_same(retro.picture.rgb(), rgb_of(files / f"{name}.png"))

        self.assert_same(bytes(retro.memory(SYSTEM_RAM)), (files / f"{name}.ram").read_bytes())

    def test_tidepool_with_five_lives(self) -> None:
        self.check("tidepool", None)

    def test_homebrew(self) -> None:
        self.check("homebrew", "tally.bin")

    def test_a_relative(self) -> None:
        self.check("crush", "crush.zip")
