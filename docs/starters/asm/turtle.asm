; A turtle that catches falling fruit. main.asm plays it and test.asm checks it.

TEXT_COLOUR     equ $04         ; cyan. The built-in tiles $20-$7E are ASCII
TURTLE_COLOUR   equ $10         ; in art/lookup.txt
FRUIT_COLOUR    equ $11

; A look is 4 x the sprite's place in art/sprites.png, plus 2 to mirror it.
TURTLE_RIGHT    equ 0 * 4
TURTLE_LEFT     equ TURTLE_RIGHT + 2
FRUIT_LOOK      equ 1 * 4

TONE_WAVE       equ 0           ; in art/waveforms.txt
TONE_PITCH      equ 4806        ; 440 Hz x 10.923

; The monitor is on its side: the next row is at +1, and the next column at -32.
NEXT_COLUMN     equ -32
GREETING_CELL   equ VIDEO_RAM + $3A0 + 3 * NEXT_COLUMN + 1      ; column 3, row 3
SCORE_CELL      equ GREETING_CELL + 20 * NEXT_COLUMN

START_X         equ 104
LAST_X          equ 224 - 16
TURTLE_Y        equ 224
FRUIT_TOP       equ 48
FRUIT_STRIDE    equ 72          ; how far to the right the next fruit falls
REACH           equ 12          ; the turtle catches a fruit that is this near

turtle_x        equ FREE_RAM    ; its left edge, in pixels
turtle_look     equ FREE_RAM + 1
fruit_x         equ FREE_RAM + 2
fruit_y         equ FREE_RAM + 3
score           equ FREE_RAM + 4        ; two decimal digits
volume          equ FREE_RAM + 5

; Puts the turtle in the middle under the first fruit, and writes the greeting.
set_up:
        ld a, START_X
        ld (turtle_x), a
        ld (fruit_x), a
        ld a, FRUIT_TOP
        ld (fruit_y), a
        ld a, TURTLE_RIGHT
        ld (turtle_look), a
        ld hl, GREETING_CELL
        ld de, greeting
        ; Falls through.

; Writes the text at DE, which ends with 0, rightwards from the cell at HL.
print:
        ld a, (de)
        or a
        ret z
        ld (hl), a
        ld bc, COLOUR_OFFSET
        add hl, bc
        ld (hl), TEXT_COLOUR
        ld bc, NEXT_COLUMN - COLOUR_OFFSET
        add hl, bc
        inc de
        jr print

greeting:
        defb "Catch the fruit!    00", 0

; One frame of the game. A is the stick, as IN0 gives it.
play_frame:
        call steer
        call fade_tone
        call drop_fruit
        jp draw

; Moves the turtle a pixel, but not off the screen. A is the stick, as IN0 gives it.
steer:
        ld hl, turtle_x
        bit LEFT_BIT, a
        jr z, swim_left
        bit RIGHT_BIT, a
        ret nz
swim_right:
        ld a, TURTLE_RIGHT
        ld (turtle_look), a
        ld a, (hl)
        cp LAST_X
        ret z
        inc (hl)
        ret
swim_left:
        ld a, TURTLE_LEFT
        ld (turtle_look), a
        ld a, (hl)
        or a
        ret z
        dec (hl)
        ret

; Moves the fruit down. At the turtle's height it is caught or missed, and the next one starts.
drop_fruit:
        ld a, (fruit_y)
        inc a
        ld (fruit_y), a
        cp TURTLE_Y
        ret nz

        ld a, (turtle_x)
        ld hl, fruit_x
        sub (hl)
        add a, REACH
        cp 2 * REACH + 1
        call c, catch_fruit

        ld a, FRUIT_TOP
        ld (fruit_y), a
        ld a, (fruit_x)
        sub LAST_X - FRUIT_STRIDE       ; past the right edge, it comes in from the left
        jr nc, place_fruit
        add a, LAST_X
place_fruit:
        ld (fruit_x), a
        ret

catch_fruit:
        ld a, (score)
        add a, 1
        daa
        ld (score), a
        ld de, TONE_PITCH
        ; Falls through.

; Starts a tone on voice 1, at the pitch in DE. A register keeps the low 4 bits of a byte.
start_tone:
        ld hl, VOICE1_PITCH
        ld a, e
        call write_nibbles
        ld a, d
        call write_nibbles
        ld a, TONE_WAVE
        ld (VOICE1_WAVE), a
        ld a, 15
set_volume:
        ld (volume), a
        ld (VOICE1_VOLUME), a
        ret

; Makes the tone a step quieter, until it is silent.
fade_tone:
        ld a, (volume)
        or a
        ret z
        dec a
        jr set_volume

; Writes A to the two registers at HL, and moves HL past them.
write_nibbles:
        ld (hl), a
        inc hl
        call swap_nibbles
        ld (hl), a
        inc hl
        ret

swap_nibbles:
        rept 4
        rrca
        endm
        ret

; Shows the score, and sprites 1 and 2. The board has no time to draw sprites 0 and 7.
draw:
        ld a, (score)
        call digit_tile
        ld (SCORE_CELL + NEXT_COLUMN), a
        ld a, (score)
        call swap_nibbles
        call digit_tile
        ld (SCORE_CELL), a

        ld a, (turtle_look)
        ld (SPRITE_LOOKS + 2), a
        ld a, TURTLE_COLOUR
        ld (SPRITE_LOOKS + 3), a
        ld a, 238               ; the registers count from the bottom right
        ld hl, turtle_x
        sub (hl)
        ld (SPRITE_PLACES + 2), a
        ld a, 272 - TURTLE_Y
        ld (SPRITE_PLACES + 3), a

        ld a, FRUIT_LOOK
        ld (SPRITE_LOOKS + 4), a
        ld a, FRUIT_COLOUR
        ld (SPRITE_LOOKS + 5), a
        ld a, 238
        ld hl, fruit_x
        sub (hl)
        ld (SPRITE_PLACES + 4), a
        ld a, low 272
        ld hl, fruit_y
        sub (hl)
        ld (SPRITE_PLACES + 5), a
        ret

; The tile for the digit in the low 4 bits of A.
digit_tile:
        and $0F
        add a, '0'
        ret
