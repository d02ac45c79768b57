; A stand-in for the 1980 program, to exercise pacboard's table of its addresses. It is no game:
; it has a few instructions of our own at each call site and trap address, and visits them once.
; The gaps between them are zeros, which the CPU slides through as NOPs.

PAC_VECTOR equ $4D1C
PAC_TILE   equ $4D39
TRIAL      equ $4DC7
LEVEL      equ $4E13
LIVES      equ $4E14

; The test sets TOUCHED, and reads the rest.
TOUCHED    equ $4C00
VERDICT    equ $4C01
OPENING    equ $4C02
FRUIT      equ $4C03

; Calls `chooser` from exactly `site`, heading left into a tile that is numbered after the site.
decide  macro site, chooser
        org site - 5
        ld hl,site
        ld a,2
        call chooser
        ret
        endm

; The same, as a routine whose target is also numbered after the site.
aim     macro site
        org site - 8
        ld de,site + $1000
        decide site, pick_exit
        endm

        org 0
        ld sp,$4FC0
        ld hl,visits
visit:  ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        push hl
        ex de,hl
        call jump
        pop hl
        jr visit
jump:   jp (hl)

rest:   ld ($50C0),a
        jr rest

visits: defw $274E - 8, $2762 - 8, $2784 - 8, pinky_chase, $27C1 - 8, inky_chase
        defw clyde_near, $2809 - 8, clyde_far
        defw $284B - 8, $2875 - 8, $289F - 8, $28C9 - 8, $28F4 - 8, $2914 - 8
        defw $285B - 5, $2885 - 5, $28AF - 5, $28D9 - 5
        defw opening, new_game, new_life, spend_life, touch, fruit_row, rest

        org $0693
opening:
        ld hl,LEVEL
        ld a,(hl)
        ld (OPENING),a
        ld (hl),0
        ret

        org $0795
new_life:
        ret

        org $0889
new_game:
        ret

        org $1366
spend_life:
        ld hl,LIVES
        dec (hl)
        org $136E
        ret

        org $1763 - 4
touch:  ld a,(TOUCHED)
        ld b,a
        ld a,b
        ld (VERDICT),a
        ret

        aim $274E
        aim $2762
        aim $2784

        org $2795 - 7
pinky_chase:
        ld de,(PAC_TILE)
        ld hl,(PAC_VECTOR)
        add hl,hl
        add hl,hl
        add hl,de
        ex de,hl
        decide $279F, pick_exit

        aim $27C1

        org $27D6 - 7
inky_chase:
        ld de,(PAC_TILE)
        ld hl,(PAC_VECTOR)
        add hl,hl
        add hl,de
        ex de,hl                ; $27D8: the pivot will do for a target
        decide $27E7, pick_exit

        aim $2809

        org $281E - 8
clyde_near:
        ld hl,63
        jr measured
clyde_far:
        ld hl,64
measured:
        bit 6,l
        jp z,$2809 - 8
        aim $2831

        aim $284B
        decide $285B, pick_exit_random
        aim $2875
        decide $2885, pick_exit_random
        aim $289F
        decide $28AF, pick_exit_random
        aim $28C9
        decide $28D9, pick_exit_random
        aim $28F4
        aim $2914

; Draws down, is refused, and goes left.
        org $291E
pick_exit_random:
        org $292B - 2
        ld a,1
        jr refused
        org $2956
drawn:  ret
refused:
        inc a
        jr drawn

; Right is the way back, down is a wall, left scores 98 and up 97. Each fact is in place only for
; the one instruction at its trap address.
        org $2966
pick_exit:
        xor a
        ld b,a
try:    ld a,b
        ld (TRIAL),a
        org $298C - 1
        or a
        jr z,next
        org $299D - 1
        dec a
        jr z,next
        ld a,100
        sub b
        ld h,0
        org $29B2 - 1
        ld l,a
        inc h
next:   inc b
        bit 2,b
        jr z,try
        org $29E9 - 2
        ld a,3
        ret

        org $2BF4 - 4
fruit_row:
        ld a,(LEVEL)
        inc a
        ld (FRUIT),a
        ret
