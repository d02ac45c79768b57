; The Pac-Man board, and the built-in artwork.

; Memory
VIDEO_RAM       equ $4000       ; tile codes
COLOUR_RAM      equ $4400       ; tile colours, laid out alike
WORK_RAM        equ $4C00
STACK_TOP       equ $4FC0
SPRITE_LOOKS    equ $4FF0       ; per sprite: code x 4 + mirror bits, then colour

; Reads. A closed contact is 0.
IN0             equ $5000       ; bits: up, left, right, down, rack test, coin 1, coin 2, service
IN1             equ $5040       ; bits: the second stick, test, start 1, start 2, upright cabinet
DSW1            equ $5080       ; coinage, lives and bonus (2 bits each), normal, usual names

; Writes
IRQ_ENABLE      equ $5000       ; 0 withdraws the interrupt; nothing else does
SOUND_ENABLE    equ $5001
FLIP_SCREEN     equ $5003
COIN_LOCKOUT    equ $5006
COIN_COUNTER    equ $5007
VOICE_WAVE      equ $5045       ; voice 1; the other two follow 5 and 10 bytes on
VOICE_PITCH     equ $5051       ; four nibbles, low first, in units of 1.465 Hz; then the volume
SPRITE_PLACES   equ $5060       ; per sprite: leftwards, then upwards
WATCHDOG        equ $50C0       ; write here at least every 15 frames

MIRROR_UP_DOWN    equ 1
MIRROR_LEFT_RIGHT equ 2

; Colours. Tile codes $20-$7E are ASCII.
WHITE           equ $01
RED             equ $02
PINK            equ $03
CYAN            equ $04
ORANGE          equ $05
YELLOW          equ $06
GREEN           equ $07
SEA             equ $0A
VIOLET          equ $0B
SAND            equ $0C

; The address of a cell of the 28 x 36 screen. The top and bottom two rows run the other way.
cell    macro column, row
        if (row) < 2
        defw VIDEO_RAM + $3DD + 32 * (row) - (column)
        else
        if (row) > 33
        defw VIDEO_RAM + $01D + 32 * ((row) - 34) - (column)
        else
        defw VIDEO_RAM + $3A0 - 32 * (column) + (row) - 2
        endif
        endif
        endm

; A line of text for `print`.
text    macro column, row, colour, words
        cell column, row
        defb colour, words, 0
        endm
