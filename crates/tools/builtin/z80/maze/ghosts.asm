; Moving a ghost through the maze. Nothing here chooses a turn: it only asks for one.

step_blinky:
        ld c,0
        jr step_ghost
step_pinky:
        ld c,1
        jr step_ghost
step_inky:
        ld c,2
        jr step_ghost
step_clyde:
        ld c,3
step_ghost:
        call select_ghost
        ld a,(iy+G_HOUSE)
        cp IN_MAZE
        ret nz
        ld a,(iy+G_LIFE)
        or a
        ret nz                  ; eyes move in step_eyes
        call choose_mask
        call speed_gate
        ret nc
        jr move_ghost

; HL = the first speed mask that applies to ghost C: tunnel, frightened, Elroy 2, Elroy 1, normal.
choose_mask:
        ld hl,ghost_speed_masks + 16
        bit 0,(iy+G_IN_TUNNEL)
        jr nz,_own
        ld hl,ghost_speed_masks + 12
        bit 0,(iy+G_FRIGHTENED)
        jr nz,_own
        ld a,c
        or a
        jr nz,_normal
        ld hl,ghost_speed_masks
        ld a,(elroy_2)
        or a
        ret nz
        ld hl,ghost_speed_masks + 4
        ld a,(elroy_1)
        or a
        ret nz
_normal:
        ld hl,ghost_speed_masks + 8
_own:   ld a,c
        ld b,12
        jp table_entry

; Moves the selected ghost one pixel.
move_ghost:
        ld l,(ix+G_Y)
        ld h,(ix+G_X)
        ld a,(iy-G_HEADING)
        call is_centred
        call z,pass_centre
        call advance_ghost
; Notes which tile the selected ghost is on, from its position in HL, and whether that is a slow one.
note_tile:
        call tile_of_pixel
        ld a,l
        cp (ix+G_TILE)
        jr nz,_new
        ld a,h
        cp (ix+G_TILE+1)
        ret z
_new:   ld (ix+G_TILE),l
        ld (ix+G_TILE+1),h
        call colour_of_tile
        ld (iy+G_IN_TUNNEL),0
        cp TUNNEL
        ret nz
        inc (iy+G_IN_TUNNEL)
        ret

; Adds the selected ghost's vector to its position, which it returns in HL.
advance_ghost:
        ld l,(ix+G_Y)
        ld h,(ix+G_X)
        ld e,(ix+G_VECTOR)
        ld d,(ix+G_VECTOR+1)
        call add_vector
        ld (ix+G_Y),l
        ld (ix+G_X),h
        ret

; At a tile's centre a ghost takes the turn that was planned, and asks for the exit from the tile
; ahead. So it is always thinking one tile ahead of itself.
pass_centre:
        ld a,(ix+G_NEXT+1)      ; the tunnel joins up after 32 tiles
        sub $1E
        and 31
        add a,$1E
        ld (ix+G_NEXT+1),a
        ld h,a
        ld l,(ix+G_NEXT)
        push hl
        call is_inland
        call c,ask_for_turn

        ld a,(iy-G_PLAN)
        bit 0,(iy+G_REVERSE)
        jr z,_turn
        ld (iy+G_REVERSE),0
        ld a,(iy-G_HEADING)
        xor 2
_turn:  call face
        ex de,hl
        pop hl
        call add_vector
        ld (ix+G_NEXT),l
        ld (ix+G_NEXT+1),h
        ret

; In a red zone a hunting ghost is simply not asked, and so goes straight on.
ask_for_turn:
        ld b,FLEE_JOB
        bit 0,(iy+G_FRIGHTENED)
        jr nz,_ask
        call colour_of_tile
        cp RED_ZONE
        ret z
        ld b,AIM_JOB
_ask:   ld (iy+G_JOB),b
        ret

; Makes A the selected ghost's direction and its plan. Returns the vector in HL.
face:   ld (iy-G_HEADING),a
        ld (iy-G_PLAN),a
        call vector_of
        ld (ix+G_VECTOR),l
        ld (ix+G_VECTOR+1),h
        ld (ix+G_PLAN_VECTOR),l
        ld (ix+G_PLAN_VECTOR+1),h
        ret
