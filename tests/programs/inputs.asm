; Logs the four input ports at power-on and then in every interrupt, each time through another
; mirror. The log is in video RAM, and has room for 255 frames.

        include "board.inc"

        org 0
        ld sp,STACK_TOP
        ld de,VIDEO_RAM
        ld hl,IN0
        im 1
frame:  ld (WATCHDOG),a
        ld b,4
_port:  ld a,(hl)
        ld (de),a
        inc de
        ld a,l
        add a,$40
        ld l,a
        djnz _port
        add a,11
        and $3F
        ld l,a
        ld a,h
        add a,$23
        or high IN0
        ld h,a
        xor a
        ld (IRQ_ENABLE),a
        inc a
        ld (IRQ_ENABLE),a
        ei
        halt
        jr frame

        org $38
        ret
