// What every program for the board needs: its addresses and the interrupt.
#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

#define REGISTER(address) (*(volatile uint8_t *)(address))

#define IN0 REGISTER(0x5000)        // read: the stick and the coins. A closed contact is 0
#define IRQ_ENABLE REGISTER(0x5000) // write: 0 withdraws the interrupt; nothing else does
#define WATCHDOG REGISTER(0x50C0)   // write here, or the board resets after 15 frames

#define STICK_LEFT 0x02
#define STICK_RIGHT 0x04

// For rows 2-33. The monitor is on its side, so columns run backwards through memory.
#define TILE(column, row) REGISTER(0x43A0 - 32 * (column) + (row) - 2)
#define TILE_COLOUR(column, row) REGISTER(0x47A0 - 32 * (column) + (row) - 2)

// For sprites 1-6. The board has no time to draw 0 and 7.
#define SPRITE_LOOK(n) REGISTER(0x4FF0 + 2 * (n)) // code x 4 + mirror bits
#define SPRITE_COLOUR(n) REGISTER(0x4FF1 + 2 * (n))
#define SPRITE_LEFTWARDS(n) REGISTER(0x5060 + 2 * (n))
#define SPRITE_UPWARDS(n) REGISTER(0x5061 + 2 * (n))

// The three voices. Each register holds 4 bits, and none can be read.
#define SOUND_ENABLE REGISTER(0x5001)              // write 1, or all is silent
#define VOICE_WAVE(n) REGISTER(0x5040 + 5 * (n))   // 0-7
#define VOICE_VOLUME(n) REGISTER(0x5050 + 5 * (n)) // 0-15
// Nibbles 0-4, the lowest first. Each step is 0.09155 Hz. Only voice 1 has nibble 0.
#define VOICE_PITCH(n, nibble) REGISTER(0x504B + 5 * (n) + (nibble))

// Goes up by 1 at each interrupt.
extern volatile uint8_t frames;

// Sleeps until the next frame.
void wait_frame(void);

#endif
