; Clearing the screen and writing on it.

; Blanks every cell, in a little over half a frame. Destroys A, B and HL.
clear_screen:
        ld hl,VIDEO_RAM
        xor a                   ; tile 0 is empty and colour 0 is black
        ld b,a
clear_eight_cells:
        rept 8
        ld (hl),a
        inc hl
        endm
        djnz clear_eight_cells
        ret

; Prints the `text` lines from HL up to a word of 0. Destroys A, C, DE and HL.
print_all:
        call print
        ld a,(hl)
        inc hl
        or (hl)
        dec hl
        jr nz,print_all
        ret

; Prints the `text` line at HL. Returns HL past it, DE at the next cell and its colour in C.
print:  ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld c,(hl)
        inc hl
; Prints the 0-terminated string at HL, at cell DE in colour C.
print_string:
        ld a,(hl)
        inc hl
        or a
        ret z
        call put_tile
        jr print_string

; Prints A as two hex or BCD digits, at cell DE in colour C.
put_digits:
        push af
        rrca
        rrca
        rrca
        rrca
        call put_digit
        pop af
put_digit:
        and $0F
        add a,'0'
        cp '9' + 1
        jr c,put_tile
        add a,'A' - '9' - 1
; Puts tile A at cell DE in colour C, and moves DE one cell right. Destroys A.
put_tile:
        ld (de),a
        set 2,d                 ; the same cell in colour RAM
        ld a,c
        ld (de),a
        res 2,d
; Moves DE one cell right. Destroys A.
cell_right:
        ld a,e
        add a,$40               ; offsets $3C0-$03F, the edge rows, become $000-$07F
        jp m,_middle
        ld a,d
        adc a,0
        and 3
        jr nz,_middle
        dec de
        ret
_middle:
        ld a,e
        sub 32
        ld e,a
        ret nc
        dec d
        ret
