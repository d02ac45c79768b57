#include "board.h"

volatile uint8_t frames;

// Runs at the start of each vertical blank, 60.6 times a second. These keywords make SDCC save
// the registers, and keep interrupts off until the end.
void on_interrupt(void) __critical __interrupt(0)
{
    IRQ_ENABLE = 0; // acknowledge it, or it comes again at once
    frames++;
    IRQ_ENABLE = 1;
}

// The watchdog is kicked here rather than in the interrupt, so that it notices a main loop that
// has hung.
void wait_frame(void)
{
    WATCHDOG = 0;
    __asm__("halt");
}
