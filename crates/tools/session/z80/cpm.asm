; Just enough CP/M for instruction exercisers: console calls 2 and 9, and the warm boot.
; It reports as a program on the board does, but through two addresses of its own.

CONSOLE equ $FFF0
VERDICT equ $FFF1

        org $FE00
        jp warm_boot
        defs 3
bdos:   ld a,c                  ; $FE06, where programs also look for the top of memory
        or a
        jr z,warm_boot
        cp 2
        jr z,put_character
        cp 9
        jr z,put_string
        ld de,refusal
        call put_string
        ld a,'F'
        jr finish

warm_boot:
        ld a,'P'
finish: ld (VERDICT),a
stay:   halt
        jr stay

put_character:
        ld a,e
        ld (CONSOLE),a
        ret

put_string:
        ld a,(de)
        cp '$'
        ret z
        ld (CONSOLE),a
        inc de
        jr put_string

refusal:
        defb 10, "Only the BDOS calls 0, 2 and 9 are provided.", 10, "$"
