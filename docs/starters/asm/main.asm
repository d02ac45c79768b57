; The game. Steer with the left and right arrows, and catch the fruit.

        include "board.asm"
        include "turtle.asm"

main:
        call set_up
each_frame:
        call wait_frame         ; the beam is now off the screen, so nothing tears
        ld a, (IN0)
        call play_frame
        jr each_frame
