; The program. Steer with the left and right arrows.

        include "board.asm"
        include "turtle.asm"

main:
        call set_up
each_frame:
        call wait_frame         ; the beam is now off the screen, so nothing tears
        ld a, (IN0)
        call steer
        call draw_turtle
        jr each_frame
