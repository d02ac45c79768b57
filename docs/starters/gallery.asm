; Shows the built-in artwork, or yours: every tile and colour, and each second six more sprites and
; the next waveform.
;
;     pasmo -I asm gallery.asm gallery.bin && pacboard gallery.bin

        include "board.asm"

WHITE           equ $01
SEA             equ $0A
page            equ FREE_RAM

; Points HL at a cell in rows 2-33.
at      macro column, row
        ld hl, VIDEO_RAM + $3A0 - 32 * (column) + (row) - 2
        endm

main:
        call show_tiles
        call show_colours
        ld a, 8                 ; $00800 is 187.5 Hz
        ld (VOICE1_PITCH + 2), a
        ld (VOICE1_VOLUME), a
each_page:
        call show_page
        ld b, 60
linger:
        call wait_frame
        djnz linger
        ld a, (page)
        inc a
        cp 11                   ; pages enough for 64 sprites
        jr c, turn_page
        xor a
turn_page:
        ld (page), a
        jr each_page

; Sixteen to a row, under their last digits.
show_tiles:
        at 3, 2
        ld e, 0
heading:
        ld a, e
        call put_digit
        inc e
        bit 4, e
        jr z, heading
        at 0, 3
        ld e, 0
tile_row:
        push hl
        call put_label
        ld c, WHITE
next_tile:
        ld a, e
        call put
        inc e
        ld a, e
        and $0F
        jr nz, next_tile
        pop hl
        inc hl
        or e
        jr nz, tile_row
        ret

; Four to a row. Tiles 1-3 are solid blocks of pens 1-3.
show_colours:
        at 0, 20
        ld e, 0
colour_row:
        push hl
next_colour:
        call put_label
        ld c, e
        irp tile, 1, 2, 3, 0
        ld a, tile
        call put
        endm
        inc e
        ld a, e
        and 3
        jr nz, next_colour
        pop hl
        inc hl
        bit 5, e
        jr z, colour_row
        ret

; Sprites 1-6 show six codes, each over its number.
show_page:
        ld a, (page)
        ld (VOICE1_WAVE), a
        and 7
        at 0, 33
        call put_digit
        ld a, (page)
        ld e, a
        add a, a
        add a, e
        add a, a
        ld e, a
        at 0, 31
        irp sprite, 1, 2, 3, 4, 5, 6
        ld a, e
        add a, a
        add a, a
        ld (SPRITE_LOOKS + 2 * sprite), a
        ld a, $10
        ld (SPRITE_LOOKS + 2 * sprite + 1), a
        ld a, 239 - (sprite < 3 ? 1 : 0) - 24 * (sprite - 1)
        ld (SPRITE_PLACES + 2 * sprite), a
        ld a, 272 - 230
        ld (SPRITE_PLACES + 2 * sprite + 1), a
        call put_label
        inc e
        endm
        ret

; These write at HL and move it right. E in hex, and a space:
put_label:
        ld a, e
        rept 4
        rrca
        endm
        call put_digit
        ld a, e
        call put_digit
        xor a
        jr put
; The low digit of A:
put_digit:
        ld c, SEA
        or $F0
        daa
        add a, $A0
        adc a, $40
; Tile A in colour C:
put:
        push de
        ld (hl), a
        ld de, COLOUR_OFFSET
        add hl, de
        ld (hl), c
        ld de, 0 - 32 - COLOUR_OFFSET
        add hl, de
        pop de
        ret
