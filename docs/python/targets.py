"""Plots where each ghost aims over a game. Usage: targets.py PICTURE [INPUTS]"""

import sys
from collections import Counter

from matplotlib.figure import Figure

import pacboard

COLOURS = {"blinky": "red", "pinky": "hotpink", "inky": "cyan", "clyde": "orange"}
aims = {ghost: Counter[tuple[int, int]]() for ghost in COLOURS}


def note(board: pacboard.Board, decision: pacboard.Decision) -> None:
    if decision.target:
        aims[decision.ghost][decision.target.column, decision.target.row] += 1


# The default is the pattern that comes with Tidepool.
board = pacboard.Board(inputs=sys.argv[2] if len(sys.argv) > 2 else "builtin:maze")
board.run_until(lambda board: board.memory["round_step"] == 3)
maze = board.screen // 2
board.on_decision(note)
board.run_until(lambda board: board.memory["level_index"] or board.memory["machine_mode"] != 3)

figure = Figure(figsize=(12, 4.4), layout="constrained")
for place, (ghost, counts) in enumerate(aims.items(), 1):
    axes = figure.add_subplot(1, 4, place, title=ghost.title(), facecolor="black")
    axes.imshow(maze, extent=(-0.5, 27.5, 35.5, -0.5))
    columns, rows = zip(*counts, strict=True)
    sizes = [12 * count**0.5 for count in counts.values()]
    axes.scatter(columns, rows, sizes, COLOURS[ghost], alpha=0.7)
    axes.set(xlim=(-8, 35), ylim=(43, -8))
    print(f"{ghost} aimed {counts.total()} times, at {len(counts)} tiles")
figure.savefig(sys.argv[1])
