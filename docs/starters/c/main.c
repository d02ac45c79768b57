// The program. Steer with the left and right arrows.
#include "board.h"
#include "turtle.h"

void main(void)
{
    print(7, 12, "Hello, board!");
    for (;;) {
        wait_frame(); // the beam is now off the screen, so nothing tears
        steer(IN0);
        draw_turtle();
    }
}
