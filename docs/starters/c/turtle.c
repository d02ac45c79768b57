#include "turtle.h"
#include "board.h"

#define TEXT_COLOUR 0x04   // cyan. The built-in tiles 0x20-0x7E are ASCII
#define TURTLE_COLOUR 0x10 // in art/lookup.txt
#define FRUIT_COLOUR 0x11

// A look is 4 x the sprite's place in art/sprites.png, plus 2 to mirror it.
#define TURTLE_RIGHT (0 * 4)
#define TURTLE_LEFT (TURTLE_RIGHT + 2)
#define FRUIT_LOOK (1 * 4)

#define TONE_WAVE 0     // in art/waveforms.txt
#define TONE_PITCH 4806 // 440 Hz x 10.923

#define FRUIT_STRIDE 72 // how far to the right the next fruit falls
#define REACH 12        // the turtle catches a fruit that is this near

uint8_t turtle_x = START_X;
uint8_t score;
static uint8_t turtle_look = TURTLE_RIGHT;
static uint8_t volume;
static struct {
    uint8_t x, y;
} fruit = {START_X, FRUIT_TOP};

// Writes text rightwards from a cell in rows 2-33.
static void print(uint8_t column, uint8_t row, const char *text)
{
    for (; *text; text++, column++) {
        TILE(column, row) = *text;
        TILE_COLOUR(column, row) = TEXT_COLOUR;
    }
}

// Moves the turtle a pixel, but not off the screen.
static void steer(uint8_t stick)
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

static void start_tone(uint16_t pitch)
{
    for (uint8_t nibble = 0; nibble < 4; nibble++) {
        VOICE_PITCH(1, nibble) = pitch & 0x0F;
        pitch >>= 4;
    }
    VOICE_WAVE(1) = TONE_WAVE;
    volume = 15;
    VOICE_VOLUME(1) = volume;
}

// Makes the tone a step quieter, until it is silent.
static void fade_tone(void)
{
    if (volume > 0)
        volume--;
    VOICE_VOLUME(1) = volume;
}

// Moves the fruit down. At the turtle's height it is caught or missed, and the next one starts.
static void drop_fruit(void)
{
    fruit.y++;
    if (fruit.y < TURTLE_Y)
        return;

    int16_t gap = turtle_x - fruit.x;
    if (gap >= -REACH && gap <= REACH) {
        score++;
        start_tone(TONE_PITCH);
    }
    fruit.x = (fruit.x + FRUIT_STRIDE) % LAST_X;
    fruit.y = FRUIT_TOP;
}

// For sprites 1 and 2. The registers count from the bottom right.
static void draw_sprite(uint8_t n, uint8_t look, uint8_t colour, uint8_t x, uint8_t y)
{
    SPRITE_LOOK(n) = look;
    SPRITE_COLOUR(n) = colour;
    SPRITE_LEFTWARDS(n) = 238 - x;
    SPRITE_UPWARDS(n) = 272 - y;
}

void set_up(void)
{
    SOUND_ENABLE = 1;
    print(3, 3, "Catch the fruit!    00");
}

void play_frame(uint8_t stick)
{
    steer(stick);
    fade_tone();
    drop_fruit();

    draw_sprite(1, turtle_look, TURTLE_COLOUR, turtle_x, TURTLE_Y);
    draw_sprite(2, FRUIT_LOOK, FRUIT_COLOUR, fruit.x, fruit.y);
    TILE(23, 3) = '0' + score / 10 % 10;
    TILE(24, 3) = '0' + score % 10;
}
