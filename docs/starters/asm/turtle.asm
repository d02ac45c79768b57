; A greeting, and a turtle that the stick steers. main.asm plays it and test.asm checks it.

; The built-in artwork. Its tiles $20-$7E are ASCII.
TEXT_COLOUR     equ $04         ; cyan
TURTLE_COLOUR   equ $10
TURTLE_RIGHT    equ 1 * 4       ; sprite code 1
TURTLE_LEFT     equ TURTLE_RIGHT + 2    ; the same, mirrored

; The monitor is on its side: the next row is at +1, and the next column at -32.
NEXT_COLUMN     equ -32
GREETING_CELL   equ VIDEO_RAM + $3A0 + 7 * NEXT_COLUMN + 10     ; column 7, row 12

START_X         equ 104
LAST_X          equ 224 - 16
TURTLE_Y        equ 144

turtle_x        equ FREE_RAM    ; its left edge, in pixels
turtle_look     equ FREE_RAM + 1

; Writes the greeting, and puts the turtle in the middle.
set_up:
        ld a, START_X
        ld (turtle_x), a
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
        defb "Hello, board!", 0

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

; Shows the turtle as sprite 1. The board has no time to draw sprites 0 and 7.
draw_turtle:
        ld a, (turtle_look)
        ld (SPRITE_LOOKS + 2), a
        ld a, TURTLE_COLOUR
        ld (SPRITE_LOOKS + 3), a
        ld hl, turtle_x
        ld a, 238               ; the registers count from the bottom right
        sub (hl)
        ld (SPRITE_PLACES + 2), a
        ld a, 272 - TURTLE_Y
        ld (SPRITE_PLACES + 3), a
        ret
