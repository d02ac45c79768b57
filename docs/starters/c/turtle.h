// A turtle that catches falling fruit. main.c plays it and test.c checks it.
#ifndef TURTLE_H
#define TURTLE_H

#include <stdint.h>

#define START_X 104
#define LAST_X (224 - 16)
#define TURTLE_Y 224
#define FRUIT_TOP 48

// Its left edge, in pixels.
extern uint8_t turtle_x;
extern uint8_t score;

// Writes the greeting, and turns the sound on.
void set_up(void);

// One frame of the game. The stick is as IN0 gives it.
void play_frame(uint8_t stick);

#endif
