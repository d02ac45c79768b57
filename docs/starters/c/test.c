// The test: the same functions under another main(). Run it with `pacboard test`.
#include <stdbool.h>

#include "board.h"
#include "turtle.h"

#define CONSOLE REGISTER(0x50A0) // pacboard prints what is written here. A real board ignores it
#define VERDICT REGISTER(0x50A1) // 'P' passes and 'F' fails

static void say(const char *text)
{
    while (*text)
        CONSOLE = *text++;
}

static void finish(char verdict)
{
    VERDICT = verdict;
    for (;;)
        wait_frame();
}

static void expect(bool is_so, const char *claim)
{
    say(claim);
    say(is_so ? ": ok\n" : ": NO\n");
    if (!is_so)
        finish('F');
}

// Plays for that many frames with those contacts closed.
static void hold(uint8_t contacts, int count)
{
    while (count--) {
        wait_frame();
        play_frame(~contacts);
    }
}

void main(void)
{
    set_up();
    expect(TILE(4, 3) == 'a', "the greeting runs rightwards");

    hold(0, 20);
    expect(frames == 20, "there is one interrupt a frame");
    expect(turtle_x == START_X, "the turtle waits");

    hold(0, TURTLE_Y - FRUIT_TOP - 20);
    expect(score == 1, "it catches the fruit above it");
    hold(0, TURTLE_Y - FRUIT_TOP);
    expect(score == 1, "it misses the next");

    hold(STICK_RIGHT, 10);
    expect(turtle_x == START_X + 10, "it swims a pixel a frame");

    hold(STICK_RIGHT, 250);
    expect(turtle_x == LAST_X, "it stops at the right edge");

    hold(STICK_LEFT, 250);
    expect(turtle_x == 0, "it stops at the left edge");

    finish('P');
}
