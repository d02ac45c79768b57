"""Clears level 1 by trying each move on a copy of the board. Usage: bot.py REPLAY"""

import heapq
import itertools
import sys

import pacboard

DOTS = 244
FRAMES_A_TILE = 8
BOARDS_KEPT = 300


def clear_level(start: pacboard.Board) -> pacboard.Board:
    """Always goes on from the board that has eaten most, and backs away from any that dies."""
    order = itertools.count()
    queue = [(0, next(order), start)]
    seen = set()
    while True:
        *_, parent = heapq.heappop(queue)
        for way in ("left", "up", "right", "down"):
            board = parent.copy()
            board.hold(way)
            board.run(FRAMES_A_TILE)
            eaten, tile = board.memory["dots_eaten"], board.memory.word("pac_tile")
            if eaten == DOTS:
                return board
            if not board.memory["death_step"] and (eaten, tile) not in seen:
                seen.add((eaten, tile))
                heapq.heappush(queue, (-eaten, next(order), board))
        queue = heapq.nsmallest(BOARDS_KEPT, queue)


board = pacboard.Board()
for button in ("none", "coin1", "start1"):
    board.hold(button)
    board.run(30)
board.run_until(lambda board: board.memory["round_step"] == 3)
board = clear_level(board)
board.save_replay(sys.argv[1])
print(f"Cleared at frame {board.frame}. Watch it with: pacboard --inputs {sys.argv[1]}")
