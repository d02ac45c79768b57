; What every program for the board needs: its addresses, power-on and the interrupt.
; Include this first. It ends by jumping to your `main`.

VIDEO_RAM       equ $4000       ; tile codes
COLOUR_OFFSET   equ $0400       ; from a tile's code to its colour
WORK_RAM        equ $4C00
STACK_TOP       equ $4FC0
SPRITE_LOOKS    equ $4FF0       ; per sprite: code x 4 + mirror bits, then colour
SPRITE_PLACES   equ $5060       ; per sprite: leftwards, then upwards
IN0             equ $5000       ; read: the stick and the coins. A closed contact is 0
IRQ_ENABLE      equ $5000       ; write: 0 withdraws the interrupt; nothing else does
WATCHDOG        equ $50C0       ; write here, or the board resets after 15 frames

; The three voices. Each register holds 4 bits, and none can be read.
SOUND_ENABLE    equ $5001       ; write 1, or all is silent
VOICE1_WAVE     equ $5045       ; 0-7
VOICE1_PITCH    equ $5050       ; five registers, the lowest first. Each step is 0.09155 Hz
VOICE1_VOLUME   equ $5055       ; 0-15
VOICE2_WAVE     equ $504A
VOICE2_PITCH    equ $5056       ; four registers: voices 2 and 3 lack the lowest
VOICE2_VOLUME   equ $505A
VOICE3_WAVE     equ $504F
VOICE3_PITCH    equ $505B
VOICE3_VOLUME   equ $505F

LEFT_BIT        equ 1           ; of IN0
RIGHT_BIT       equ 2

; Variables are only named, never assembled: the program file is the ROM.
frames          equ WORK_RAM    ; goes up by 1 at each interrupt
FREE_RAM        equ WORK_RAM + 1

zero    macro start, length
        ld hl, start
        ld de, start + 1
        ld bc, length - 1
        ld (hl), 0
        ldir
        endm

        org $0000
        di
        ld sp, STACK_TOP
        im 1
        jp power_on

; Runs at the start of each vertical blank, 60.6 times a second.
        org $0038
interrupt:
        push af
        xor a
        ld (IRQ_ENABLE), a      ; acknowledge it, or it comes again straight after EI
        ld a, (frames)
        inc a
        ld (frames), a
        ld a, 1
        ld (IRQ_ENABLE), a
        pop af
        ei
        ret

power_on:
        ; RAM and the registers power up holding anything. $4800-$4BFF has no chip.
        zero VIDEO_RAM, $0800
        zero WORK_RAM, $0400
        ld hl, $5000            ; the output latch, the voices and the sprites' places
        ld b, $70
        xor a
quieten:
        ld (hl), a
        inc l
        djnz quieten

        ld (WATCHDOG), a
        inc a
        ld (SOUND_ENABLE), a
        ld (IRQ_ENABLE), a
        ei
        jp main

; Sleeps until the next frame. The watchdog is kicked here rather than in the interrupt, so that
; it notices a main loop that has hung.
wait_frame:
        ld (WATCHDOG), a
        halt
        ret
