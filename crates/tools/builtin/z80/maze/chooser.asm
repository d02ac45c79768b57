; How a ghost turns. pick_exit and gap_squared are where they were in 1980, and take the same
; registers, so `break 2966` means the same thing in both programs.

; The frightened turn: a random direction, or else the first open one clockwise from it.
; In:  HL = the tile being decided, A = the direction in which the ghost will enter it
; Out: A = the direction to leave by, HL = its vector
        org $291E
pick_exit_random:
        ld (pick_from),hl
        xor 2
        ld (pick_barred_dir),a
        call random_byte
        and 3
pick_random_drawn:
        ld b,a                  ; the first direction to try
pick_random_try:
        ld a,b
        ld (pick_best_dir),a
        ld hl,pick_barred_dir
        cp (hl)
        jr z,pick_random_refused
        call try_neighbour
        jr z,pick_random_refused
        ld a,(pick_best_dir)
        call vector_of
pick_exit_random_done:
        ret
pick_random_refused:
        inc b
        res 2,b
        jr pick_random_try

; The turn chooser. Of the tile's exits, it takes the one whose next tile is nearest the target in
; a straight line. It never goes back the way it came, and it never looks any further ahead.
; In:  HL = the tile being decided, DE = the target, A = the direction in which the ghost will enter
; Out: A = the direction to leave by, HL = its vector. Destroys DE, IX and IY.
        org $2966
pick_exit:
        ld (pick_from),hl
        ld (pick_target),de
        ld (pick_best_dir),a    ; with no exit at all, carry straight on
        xor 2
        ld (pick_barred_dir),a
        ld hl,$FFFF
        ld (pick_best_score),hl
        ld ix,pick_target
        ld iy,pick_candidate
        xor a                   ; try right, down, left and up
pick_exit_try:
        ld (pick_trial_dir),a
        ld hl,pick_barred_dir
        cp (hl)
pick_exit_reverse_known:
        jr z,pick_exit_next     ; no reversing
        call try_neighbour
pick_exit_wall_known:
        jr z,pick_exit_next     ; no walls
        call gap_squared
pick_exit_scored:
        ex de,hl
        ld hl,(pick_best_score)
        or a
        sbc hl,de
        jr c,pick_exit_next     ; a tie goes to the later trial: up, then left, down, right
pick_exit_new_best:
        ld (pick_best_score),de
        ld a,(pick_trial_dir)
        ld (pick_best_dir),a
pick_exit_next:
        ld a,(pick_trial_dir)
        inc a
        cp 4
        jr c,pick_exit_try
        ld a,(pick_best_dir)
        call vector_of
pick_exit_done:
        ret

; Makes the neighbour in direction A the candidate, and sets Z if it is a wall. Keeps BC.
try_neighbour:
        call vector_of
        ld de,(pick_from)
        call add_vector
        ld (pick_candidate),hl
        jp is_wall

; HL = dX x dX + dY x dY, between the tiles at IX and IY. Destroys A and DE.
        org $29EA
gap_squared:
        ld a,(ix+0)
        sub (iy+0)
        call square_difference
        push hl
        ld a,(ix+1)
        sub (iy+1)
        call square_difference
        pop de
        add hl,de
        ret

; HL = A x A, where A and carry are what a subtraction left.
square_difference:
        jr nc,_positive
        neg
_positive:
        ld l,a
        ld h,high squares
        ld a,(hl)
        inc h
        ld h,(hl)
        ld l,a
        ret

; A = the next "random" byte, which is a byte of this program. Destroys DE and HL.
random_byte:
        ld hl,(random_state)
        ld d,h
        ld e,l
        add hl,hl
        add hl,hl
        add hl,de
        inc hl                  ; state x 5 + 1
        ld a,h
        and $1F
        ld h,a
        ld (random_state),hl
        ld a,(hl)
        ret

; A page of low bytes and a page of high ones. Multiplying would be too slow for a frame in which
; all four ghosts decide.
        org $2B00
squares:
        rept 256, ROOT
        defb low (ROOT * ROOT)
        endm
        rept 256, ROOT
        defb high (ROOT * ROOT)
        endm
