; The test: the same routines under another `main`. Run it with `pacboard test`.

        include "board.asm"
        include "turtle.asm"

CONSOLE         equ $50A0       ; pacboard prints what is written here. A real board ignores it
VERDICT         equ $50A1       ; 'P' passes and 'F' fails

CENTRED         equ $FF
HELD_LEFT       equ $FF - (1 << LEFT_BIT)
HELD_RIGHT      equ $FF - (1 << RIGHT_BIT)

; Prints the claim, and fails unless the byte at the address has the value.
expect  macro address, value, claim
        ld a, (address)
        cp value
        call report
        defb claim, 0
        endm

; Plays for that many frames with the stick like so.
hold    macro stick, count
        ld c, stick
        ld b, count
        call play
        endm

main:
        call set_up
        expect GREETING_CELL + NEXT_COLUMN, 'a', "the greeting runs rightwards"

        hold CENTRED, 20
        expect frames, 20, "there is one interrupt a frame"
        expect turtle_x, START_X, "the turtle waits"

        hold CENTRED, TURTLE_Y - FRUIT_TOP - 20
        expect score, 1, "it catches the fruit above it"
        hold CENTRED, TURTLE_Y - FRUIT_TOP
        expect score, 1, "it misses the next"

        hold HELD_RIGHT, 10
        expect SPRITE_LOOKS + 2, TURTLE_RIGHT, "it faces right"
        expect turtle_x, START_X + 10, "it swims a pixel a frame"

        hold HELD_RIGHT, 250
        expect turtle_x, LAST_X, "it stops at the right edge"

        hold HELD_LEFT, 250
        expect turtle_x, 0, "it stops at the left edge"

        ld a, 'P'
finish:
        ld (VERDICT), a
rest:
        call wait_frame
        jr rest

play:
        call wait_frame
        push bc
        ld a, c
        call play_frame
        pop bc
        djnz play
        ret

; Prints the text that follows the call. Returns past it if Z is set, and otherwise fails.
report:
        pop hl
        push af
        call say
        pop af
        jr nz, fail
        push hl
        ld hl, ok
say:
        ld a, (hl)
        inc hl
        or a
        ret z
        ld (CONSOLE), a
        jr say
fail:
        ld hl, not_so
        call say
        ld a, 'F'
        jr finish

ok:     defb ": ok", 10, 0
not_so: defb ": NO", 10, 0
