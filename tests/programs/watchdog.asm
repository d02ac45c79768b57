; Starves the watchdog in several ways, and logs what each reset leaves in the CPU.
; It counts its starts in RAM, so it needs RAM to be zeroed at power-on.

        include "board.inc"

starts          equ WORK_RAM
ticks           equ starts + 1
saved_sp        equ ticks + 1
log             equ WORK_RAM + $100     ; 32 bytes a start

        org 0
        ld (saved_sp),sp
        ld sp,STACK_TOP
        push af
        ld a,r                  ; with IFF2 in the flags
        push af
        ld a,i
        push af
        push bc
        push de
        push hl
        push ix
        push iy
        jr start

        org $38                 ; in mode 0 or 1
        push af
        ld a,$10
        jr tick

; In mode 2.
vectored:
        push af
        ld a,1
tick:   ld hl,ticks
        add a,(hl)
        ld (hl),a
        xor a
        ld (IRQ_ENABLE),a
        inc a
        ld (IRQ_ENABLE),a
        pop af
        ei
        ret

start:  ld hl,starts
        inc (hl)
        ld a,(hl)
        rrca
        rrca
        rrca
        ld e,a
        ld d,high log
        ld hl,saved_sp
        ldi
        ldi
        ld hl,STACK_TOP - 16
        ld bc,16
        ldir

        ; The reset should have cleared the latch, so for two frames: no interrupt, and no flip.
        ei
        ld bc,4000
_quiet: dec bc
        ld a,b
        or c
        jr nz,_quiet
        di

        ; Leave something everywhere, for the next reset to clear or keep.
        ld a,high (entry + $8000)       ; through the mirror, so that I is not 0
        ld i,a
        im 2
        ld a,$80
        ld r,a
        ld bc,$1234
        ld ix,$5678
        ld iy,$9ABC
        exx
        ld a,(starts)
        ld (VIDEO_RAM + $40),a
        ld (COLOUR_RAM + $40),a
        ld (SPRITE_LOOKS + 3),a
        ld b,a
        ld a,1
        ld (FLIP_SCREEN),a
        ld (IRQ_ENABLE),a
        djnz second

; The first start never kicks, and leaves an interrupt pending. Only it writes the sprite's place
; and the vector, which a reset keeps.
        ld hl,$6464
        ld (SPRITE_PLACES + 2),hl
        ld a,low entry
        out (0),a
spin:   jr spin

; The second kicks once, late, and takes interrupts until the reset.
second: djnz later
        ld (WATCHDOG),a
        ei
        jr spin

; The others sleep between interrupts.
later:  ei
_sleep: halt
        jr _sleep

entry:  defw vectored
