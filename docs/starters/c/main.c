// The game. Steer with the left and right arrows, and catch the fruit.
#include "board.h"
#include "turtle.h"

void main(void)
{
    set_up();
    for (;;) {
        wait_frame(); // the beam is now off the screen, so nothing tears
        play_frame(IN0);
    }
}
