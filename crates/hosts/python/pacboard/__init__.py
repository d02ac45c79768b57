"""Script a cycle-level emulator of Namco's 1980 Pac-Man arcade board.

>>> import pacboard
>>> board = pacboard.Board()  # Tidepool, the built-in game
>>> board.run(60)
>>> board.screen.shape
(288, 224, 3)

`pacboard.gym` has a Gymnasium environment.
"""

from ._board import Board
from ._core import CHIP_HZ, SOUND_HZ, VERSION, Error
from ._errors import BoardWarning, Timeout
from ._events import Access, Decision, Hook, Tile
from ._memory import Memory
from ._registers import Registers, Returned

__version__ = VERSION
__all__ = [
    "CHIP_HZ",
    "SOUND_HZ",
    "Access",
    "Board",
    "BoardWarning",
    "Decision",
    "Error",
    "Hook",
    "Memory",
    "Registers",
    "Returned",
    "Tile",
    "Timeout",
]
