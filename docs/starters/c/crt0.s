; Power-on: makes the board fit for C, and calls main(). This must be linked first.

        .module crt0
        .globl  _main, _on_interrupt, s__INITIALIZER, l__INITIALIZER, s__INITIALIZED

        .macro  zero start, length
        ld      hl, #start
        ld      de, #start + 1
        ld      bc, #length - 1
        ld      (hl), #0
        ldir
        .endm

        .area   _HEADER (ABS)
        .org    0x0000
        di
        ld      sp, #0x4FC0
        im      1
        jp      power_on

        .org    0x0038
        jp      _on_interrupt

; The linker lays areas out in the order in which it meets them. These go in ROM,
        .area   _CODE
        .area   _HOME
        .area   _INITIALIZER
        .area   _GSINIT
        .area   _GSFINAL
; and these in RAM.
        .area   _DATA
        .area   _INITIALIZED

        .area   _GSINIT
power_on::
        ; RAM and the registers power up holding anything. 0x4800-0x4BFF has no chip.
        zero    0x4000, 0x0800
        zero    0x4C00, 0x0400
        ld      hl, #0x5000             ; the output latch, the voices and the sprites' places
        ld      b, #0x70
1$:     ld      (hl), #0
        inc     l
        djnz    1$

        ; Give variables their initial values. LDIR would take a length of 0 for 65,536.
        ld      bc, #l__INITIALIZER
        ld      a, b
        or      c
        jr      z, 2$
        ld      hl, #s__INITIALIZER
        ld      de, #s__INITIALIZED
        ldir
2$:     ; The compiler may add more here, and then comes _GSFINAL.

        .area   _GSFINAL
        ld      a, #1
        ld      (0x5000), a             ; let the interrupt through
        ei
        call    _main
        rst     0
