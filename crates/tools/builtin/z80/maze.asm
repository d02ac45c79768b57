; TIDEPOOL: a turtle grazes a rock pool while four crabs hunt it.
;
; The game is our own, but the crabs keep the rules that Pac-Man's ghosts followed in 1980, and the
; labels keep the names from the literature: the crabs are "ghosts" called Blinky, Pinky, Inky and
; Clyde, and the turtle is "pac". Start reading at maze/chooser.asm and maze/aim.asm.
;
; Each frame has two parts. The interrupt moves everything; then the foreground, which is otherwise
; a plain script of screens, makes the turn decisions that the interrupt asked for. Both end well
; before the next frame, and nothing reads R, so a game is the same on any emulator.
;
; Assemble with: pasmo --alocal maze.asm maze.bin maze.sym
; A label that starts with _ is local to the label above it.

        include "board.inc"
        include "maze/ram.inc"

        include "maze/frame.asm"
        include "maze/attract.asm"
        include "maze/game.asm"
        include "maze/levels.asm"
        include "maze/pool.asm"
        include "maze/play.asm"
        include "maze/geometry.asm"
        include "maze/player.asm"
        include "maze/ghosts.asm"
        include "maze/house.asm"
        include "maze/moods.asm"
        include "maze/touch.asm"
        include "maze/score.asm"
        include "maze/looks.asm"
        include "text.asm"

; Frightened ghosts take their turns from the first 8 KiB of ROM, so the rest of it must be noise.
NOISE   defl 1980
        rept $2000 - $
NOISE   defl NOISE * 25173 + 13849
        defb high NOISE
        endm

        include "maze/sound.asm"
        include "maze/tunes.asm"
        include "maze/aim.asm"
        include "maze/chooser.asm"
