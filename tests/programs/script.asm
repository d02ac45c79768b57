; The start of a program that a Rust test goes on to write, from $0100, as straight-line code.
; It lies where the auxiliary board has no patches, and runs nothing in a trap unless asked to.

        include "board.inc"

SCRIPT          equ $0100
digest          equ WORK_RAM

; The trap at $8000 mirrors these 8 bytes, so they return if called with carry set. It is clear at
; power-on.
        org 0
        rept 8
        ret c
        endm
        ld sp,STACK_TOP
        jr start

; RST $10: waits for the next frame. Destroys A.
        org $10
        xor a
        ld (IRQ_ENABLE),a
        ld (WATCHDOG),a
        inc a
        ld (IRQ_ENABLE),a
        ei
        halt
woken:  ret                     ; once from the interrupt, and once more to the caller

; RST $20: folds the main and index registers into `digest`, and destroys them.
        org $20
        jr fold

        org $40
start:  xor a
        ld i,a
        ld a,entry
        out (0),a
        im 2
        jp SCRIPT

fold:   ld (WATCHDOG),a
        push af
        push bc
        push de
        push hl
        push ix
        push iy
        ld hl,(digest)
        ld b,6
_word:  pop de
        add hl,hl
        adc hl,de
        djnz _word
        ld (digest),hl
        ret

entry:  defw woken
