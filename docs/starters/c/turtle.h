// A greeting, and a turtle that the stick steers. main.c plays it and test.c checks it.
#ifndef TURTLE_H
#define TURTLE_H

#include <stdint.h>

#define START_X 104
#define LAST_X (224 - 16)

// Its left edge, in pixels.
extern uint8_t turtle_x;

// Writes text rightwards from a cell in rows 2-33.
void print(uint8_t column, uint8_t row, const char *text);

// Moves the turtle a pixel, but not off the screen. The stick is as IN0 gives it.
void steer(uint8_t stick);

void draw_turtle(void);

#endif
