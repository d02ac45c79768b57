/* Every way of calling and returning that the compiler has. */
#include <stdint.h>

#define IRQ_ENABLE (*(volatile uint8_t *)0x5000)
#define WATCHDOG (*(volatile uint8_t *)0x50C0)

volatile uint8_t sink;
volatile uint16_t wide;

/* It drops its own arguments, and returns through a register. */
void stacked(uint8_t a, uint16_t b, uint8_t c, uint16_t d)
{
    sink = a + c;
    wide = b + d;
}

/* A local of one byte leaves the stack at an odd offset. */
uint8_t odd(uint8_t n)
{
    volatile uint8_t local = n;
    stacked(local, 2, 3, 4);
    return local;
}

uint8_t tail(uint8_t n)
{
    return odd(n + 1);
}

void tail_with_arguments(uint8_t a, uint16_t b, uint8_t c)
{
    sink = b;
    tail(a + c);
}

uint16_t fibonacci(uint8_t n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

void count_down(uint8_t n)
{
    if (n)
        count_down(n - 1);
    sink = n;
}

uint16_t large_frame(uint8_t n)
{
    volatile uint16_t table[9];
    for (uint8_t i = 0; i < 9; i++)
        table[i] = wide * n + i;
    return table[n & 7] / (sink | 1);
}

uint8_t (*const routines[])(uint8_t) = {odd, tail};

void choose(uint8_t n)
{
    switch (n & 7) {
    case 0: stacked(n, 1, 2, 3); break;
    case 1: sink = routines[n >> 3 & 1](n); break;
    case 2: wide = fibonacci(4); break;
    case 3: count_down(3); break;
    case 4: wide = large_frame(n); break;
    case 5: tail_with_arguments(n, 500, 7); break;
    case 6: sink = tail(n); break;
    }
}

void on_frame(void) __critical __interrupt(0)
{
    IRQ_ENABLE = 0;
    WATCHDOG = 0;
    choose(sink | 1);
    IRQ_ENABLE = 1;
}

void main(void)
{
    for (uint8_t n = 0;; n++) {
        choose(n);
        sink = 0;
    }
}
