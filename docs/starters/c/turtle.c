#include "turtle.h"
#include "board.h"

// The built-in artwork. Its tiles 0x20-0x7E are ASCII.
#define TEXT_COLOUR 0x04 // cyan
#define TURTLE_COLOUR 0x10
#define TURTLE_RIGHT (1 * 4)           // sprite code 1
#define TURTLE_LEFT (TURTLE_RIGHT + 2) // the same, mirrored

#define TURTLE_Y 144

uint8_t turtle_x = START_X;
static uint8_t turtle_look = TURTLE_RIGHT;

void print(uint8_t column, uint8_t row, const char *text)
{
    for (; *text; text++, column++) {
        TILE(column, row) = *text;
        TILE_COLOUR(column, row) = TEXT_COLOUR;
    }
}

void steer(uint8_t stick)
{
    if (!(stick & STICK_LEFT)) {
        turtle_look = TURTLE_LEFT;
        if (turtle_x > 0)
            turtle_x--;
    } else if (!(stick & STICK_RIGHT)) {
        turtle_look = TURTLE_RIGHT;
        if (turtle_x < LAST_X)
            turtle_x++;
    }
}

void draw_turtle(void)
{
    SPRITE_LOOK(1) = turtle_look;
    SPRITE_COLOUR(1) = TURTLE_COLOUR;
    // The registers count from the bottom right.
    SPRITE_LEFTWARDS(1) = 238 - turtle_x;
    SPRITE_UPWARDS(1) = (uint8_t)(272 - TURTLE_Y);
}
