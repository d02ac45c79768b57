; A program with the original's habits, to be patched: a checksum of each chip at power-on,
; arguments and jump tables after restarts, and a main loop that polls.
;
; $4C00 becomes $55 if the sums are right, and $EE if they are not. Then $4C01 counts the even
; frames and $4C02 the odd ones, and $4C03 is the speed, which is 1.

verdict         equ $4C00
evens           equ $4C01
odds            equ $4C02
speed           equ $4C03
credits         equ $4C04
frames          equ $4C05
irq_enable      equ $5000
in0             equ $5000
watchdog        equ $50C0

        di
        ld sp,$4FC0
        jp self_test

; Stores the second byte after the `rst` at $4C00 plus the first.
        defs $10-$,$FF
        pop hl
        ld e,(hl)
        inc hl
        ld a,(hl)
        inc hl
        ld d,$4C
        ld (de),a
        jp (hl)

; Goes to entry A of the table after the `rst`.
        defs $20-$,$FF
        pop hl
        ld e,a
        ld d,0
        add hl,de
        add hl,de
        ld e,(hl)
        inc hl
        ld d,(hl)
        ex de,hl
        jp (hl)

        defs $38-$,$FF
        push af
        xor a
        ld (irq_enable),a
        inc a
        ld (irq_enable),a
        ld a,(frames)
        inc a
        ld (frames),a
        pop af
        ei
        ret

        defs $100-$,$FF
self_test:
        ld hl,0
next_chip:
        ld de,0
next_pair:
        ld (watchdog),a
        ld a,e
        add a,(hl)
        ld e,a
        inc hl
        ld a,d
        add a,(hl)
        ld d,a
        inc hl
        ld a,h
        and $0F
        or l
        jr nz,next_pair
        ld a,d
        or e
        jr nz,failed
        bit 6,h
        jr z,next_chip
        rst $10
        defb low verdict,$55
        im 1
        ld a,1
        ld (irq_enable),a
        ei

poll:   ld (watchdog),a
        ld a,(frames)
        cp b
        jr z,poll
        ld b,a
        call frame
        jr poll

failed: rst $10
        defb low verdict,$EE
stuck:  ld (watchdog),a
        jr stuck

        defs $200-$,$FF
frame:  ld a,1
        ld (speed),a
        ld a,(in0)
        and $20
        jr z,coin
        ld a,b
        and 1
        rst $20
        defw even,odd,spare
even:   ld hl,evens
        inc (hl)
        ret
odd:    ld hl,odds
        inc (hl)
        ret
spare:  xor a
        ret

; Nothing from here on runs without a coin.
coin:   rst $10
        defb low credits,$01
        ld (odds),a
        rst $20
        defw unseen,spare
unseen: ld a,(credits)
        ret

; These two make the sums of the even bytes and of the odd bytes zero.
        defs $FFE-$,$FF
        defb $2A,$02
