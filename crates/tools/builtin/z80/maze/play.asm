; One frame of play. It runs inside the interrupt.

play_frame:
        call blink_energizers
        ld a,(death_step)
        or a
        jp nz,tick_death
        ld a,(IN0)
        bit 4,a                 ; the rack test switch skips the level
        jr z,_cleared
        call play_pass
        call play_pass
        ld a,(ghost_caught)
        or a
        jr nz,_paused
        call tick_no_dot
        call house_shuffle
        call tick_phase
        call tick_bonus
        call choose_backing
        call dress_actors
        ld a,(death_step)
        or a
        ret nz
        ld a,(dots_eaten)
        cp DOTS
        ret c
_cleared:
        ld a,MAZE_CLEARED
        ld (round_step),a
        jp stop_backing
_paused:
        call tick_points
        jp dress_actors

; Half a frame. An actor moves at most one pixel in a pass.
play_pass:
        ld a,(death_step)
        or a
        ret nz
        call any_eyes
        ld hl,step_eyes
        call nz,for_each_ghost
        ld a,(ghost_caught)
        or a
        ret nz
        call touch_by_tile
        call touch_by_pixel
        ld hl,(ghost_caught)    ; and death_step
        ld a,h
        or l
        ret nz
        call step_pac
        call step_blinky
        call step_pinky
        call step_inky
        call step_clyde
        call tick_fright
        call release_ghosts
        jp update_elroy

; Rotates the 32-bit speed mask at HL. Sets carry if the actor is due to step. Destroys A and HL.
speed_gate:
        ld a,(hl)
        rla                     ; the bit that comes out goes back in at the other end
        inc hl
        inc hl
        inc hl
        rl (hl)
        dec hl
        rl (hl)
        dec hl
        rl (hl)
        dec hl
        rl (hl)
        ret

; Calls HL for each ghost in turn, selected as by select_ghost.
for_each_ghost:
        ld c,0
_ghost: push hl
        push bc
        call select_ghost
        call call_hl
        pop bc
        pop hl
        inc c
        bit 2,c
        jr z,_ghost
        ret

call_hl:
        jp (hl)

; Points IX and IY at the fields of ghost C: 0 Blinky, 1 Pinky, 2 Inky, 3 Clyde. Destroys B.
select_ghost:
        ld b,0
        ld ix,GHOST_WORDS
        add ix,bc
        add ix,bc
        ld iy,GHOST_BYTES
        add iy,bc
        ret

; Returns byte A of the table at HL in A. Destroys HL.
look_up:
        add a,l
        ld l,a
        adc a,h
        sub l
        ld h,a
        ld a,(hl)
        ret

; Returns HL + A x B in HL. Destroys A.
table_entry:
        or a
        ret z
        push de
        ld e,b
        ld d,0
_add:   add hl,de
        dec a
        jr nz,_add
        pop de
        ret
