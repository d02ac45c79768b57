; The house: eyes coming home, waiting inside, and being let out.

; Clears Z if any ghost has been eaten and is not yet home. Destroys A and HL.
any_eyes:
        ld hl,ghost_life_state
; Clears Z if any of the four bytes at HL is not 0. Destroys A and HL.
any_of_four:
        ld a,(hl)
        rept 3
        inc hl
        or (hl)
        endm
        ret

; One pass for ghost C, if it has been eaten.
step_eyes:
        ld a,(iy+G_LIFE)
        or a
        ret z
        cp SINKING
        jr z,_sink
        jr nc,_park
        call move_ghost
        ld a,(ix+G_X)
        cp high DOOR_PIXEL
        ret nz
        ld a,(ix+G_Y)
        cp low DOOR_PIXEL
        ret nz
        inc (iy+G_LIFE)
        ret
_sink:  ld a,DOWN
        call nudge_ghost
        ld a,l
        cp HOUSE_Y + 4
        ret nz
        inc (iy+G_LIFE)
        jr _parked
_park:  ld a,c
        cp 2                    ; Inky's place is on the left and Clyde's on the right
        ld a,LEFT
        jr z,_slide
        ld a,RIGHT
_slide: call nudge_ghost
_parked:
        ld hl,house_columns
        add hl,bc
        ld a,(hl)
        cp (ix+G_X)
        ret nz
        ld l,HOUSE_Y
        ld h,a
        call note_tile          ; so that it cannot touch anyone outside
        xor a
        ld (iy+G_LIFE),a
        ld (iy+G_FRIGHTENED),a
        ld (iy+G_HOUSE),a
        ld a,UP
        jp face

house_columns:
        defb $80, $80, $90, $70

; Moves the selected ghost one pixel in direction A, and returns its position in HL.
nudge_ghost:
        call face
        jp advance_ghost

; Live ghosts in the house move every other frame.
house_shuffle:
        ld hl,house_pace_mask
        rlc (hl)
        ret nc
        ld hl,shuffle_ghost
        jp for_each_ghost

shuffle_ghost:
        ld a,(iy+G_HOUSE)
        cp IN_MAZE
        ret z
        cp RISING
        jr z,_rise
        jr nc,_slide
        ld a,c
        or a
        jr z,_rise              ; Blinky never waits

        ld a,(ix+G_Y)           ; bob up and down
        cp HOUSE_Y - 4
        ld b,DOWN
        jr z,_bob
        cp HOUSE_Y + 4
        ld b,UP
        jr z,_bob
        ld b,(iy-G_HEADING)
_bob:   ld a,b
        jr nudge_ghost

_slide: ld a,(ix+G_X)
        cp high DOOR_PIXEL
        ld a,LEFT
        jr c,_across
        ld a,RIGHT
_across:
        call nudge_ghost
        ld a,h
        cp high DOOR_PIXEL
        ret nz
        ld (iy+G_HOUSE),RISING
        ret

_rise:  ld a,UP
        call nudge_ghost
        ld a,l
        cp low DOOR_PIXEL
        ret nz
        ld (iy+G_HOUSE),IN_MAZE
        ld (ix+G_NEXT),low DOOR_TILE_XY
        ld (ix+G_NEXT+1),high DOOR_TILE_XY
        ld a,LEFT
        jp face

; Lets out each waiting ghost whose count of dots has come up. After a death they share one count.
release_ghosts:
        ld a,(shared_count_used)
        or a
        jr nz,_shared
        ld c,1
        ld hl,ghost_dot_limit
        ld de,ghost_dot_count
_own:   ld a,(de)
        cp (hl)
        call nc,release
        inc hl
        inc de
        inc c
        bit 2,c
        jr z,_own
        ret
_shared:
        ld a,(shared_dot_count)
        ld c,1
        cp 7
        jr z,release
        inc c
        cp 17
        jr z,release
        cp 32
        ret nz
        ld a,(ghost_house_state + 3)
        or a
        ret nz
        ld (shared_count_used),a        ; Clyde is still in, so go back to their own counts
        ld (shared_dot_count),a
        ret

; Lets ghost C out, and sets Z, if it is waiting. Destroys A, B, IX and IY.
release:
        call select_ghost
        ld a,(iy+G_HOUSE)
        or a
        ret nz
        ld b,SLIDING
        ld a,(ix+G_X)
        cp high DOOR_PIXEL
        jr nz,_go
        ld b,RISING             ; Pinky is below the door already
_go:    ld (iy+G_HOUSE),b
        xor a
        ret

; A dot counts for one ghost only: the one after the last who is out.
count_dot:
        ld hl,0
        ld (no_dot_timer),hl
        ld hl,shared_dot_count
        ld a,(shared_count_used)
        or a
        jr nz,_count
        ld a,(ghost_house_state + 3)
        or a
        ret nz
        ld hl,ghost_dot_count + 2
        ld a,(ghost_house_state + 2)
        or a
        jr nz,_count
        dec hl
        ld a,(ghost_house_state + 1)
        or a
        jr nz,_count
        dec hl
_count: inc (hl)
        ret

; Refusing to eat does not keep them in: the first who is waiting leaves after a while.
tick_no_dot:
        ld hl,no_dot_timer
        inc (hl)
        ld a,(no_dot_limit)
        cp (hl)
        ret nz
        ld (hl),0
        ld c,1
_ghost: call release
        ret z
        inc c
        bit 2,c
        jr z,_ghost
        ret
