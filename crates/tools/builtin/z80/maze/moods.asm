; The ghosts' moods: waves of scatter and chase, fright, and Cruise Elroy.

; Even phases scatter and odd ones chase. Fright stops the clock, and phase 7 never ends.
tick_phase:
        ld a,(energized)
        or a
        ret nz
        ld a,(phase_index)
        cp 7
        ret nc
        ld hl,phase_ends
        ld b,2
        call table_entry
        ld e,(hl)
        inc hl
        ld d,(hl)
        ld hl,(phase_clock)
        inc hl
        ld (phase_clock),hl
        or a
        sbc hl,de
        ret c
        ld hl,phase_index
        inc (hl)
reverse_ghosts:
        ld a,1
        ld hl,ghost_reverse_wanted
        jp set_four

begin_fright:
        ld hl,(fright_length)
        ld (fright_left),hl
        xor a
        ld (ghosts_eaten),a
        ld (flash_clock),a
        inc a
        ld (energized),a
        ld hl,ghost_frightened
        call set_four
        jr reverse_ghosts

; Fright ends when its time is up, or when no ghost is left frightened. Nobody reverses then.
tick_fright:
        ld a,(energized)
        or a
        ret z
        ld hl,ghost_frightened
        call any_of_four
        jr z,_over
        ld hl,(fright_left)
        dec hl
        ld (fright_left),hl
        ld a,h
        or l
        ret nz
_over:  ld (energized),a
        ld hl,0
        ld (fright_left),hl
        ld hl,_calm
        jp for_each_ghost
_calm:  ld a,(iy+G_LIFE)
        or a
        ret nz                  ; eyes keep the flag until they are home
        ld (iy+G_FRIGHTENED),a
        ret

; As the dots run out Blinky speeds up twice, but not while Clyde is waiting in the house.
update_elroy:
        ld a,(ghost_house_state + 3)
        or a
        ret z
        ld a,(dots_eaten)
        ld b,a
        ld a,DOTS
        sub b
        ld b,a
        ld a,(elroy_dots)
        cp b
        ret c
        ld a,1
        ld (elroy_1),a
        ld a,(elroy_dots + 1)
        cp b
        ret c
        ld a,1
        ld (elroy_2),a
        ret
