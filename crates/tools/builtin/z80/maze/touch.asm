; Collisions, and what comes of them.

; Two actors touch when they are on the same tile. Two that swap tiles in one pass never do.
touch_by_tile:
        ld hl,_on_his_tile
        jr find_toucher
_on_his_tile:
        ld hl,(pac_tile)
        ld a,(ix+G_TILE)
        cp l
        ret nz
        ld a,(ix+G_TILE+1)
        cp h
        ret

; While an energizer is in force, being 0-3 pixels from him on both axes counts too.
touch_by_pixel:
        ld hl,(ghost_caught)    ; and death_step
        ld a,h
        or l
        ret nz
        ld a,(energized)
        or a
        ret z
        ld hl,_close_to_him
        jr find_toucher
_close_to_him:
        ld hl,(pac_pixel)
        ld a,(ix+G_Y)
        sub l
        and %11111100
        ret nz
        ld a,(ix+G_X)
        sub h
        and %11111100
        ret

; Looks for a live ghost, Clyde first, for which the routine at HL sets Z.
find_toucher:
        ld c,4
_ghost: dec c
        ld b,0
        jp m,touch_verdict
        call select_ghost
        ld a,(iy+G_LIFE)
        or a
        push hl
        call z,call_hl
        pop hl
        jr nz,_ghost
        ld b,c
        inc b

; B = the ghost that was touched, 1-4, or 0 for none.
touch_verdict:
        ld a,b
        or a
        ret z
        ld c,b
        dec c
        call select_ghost
        ld hl,pause_left
        bit 0,(iy+G_FRIGHTENED)
        jr nz,_eaten
        ld (death_step),a
        ld (hl),50
        call stop_backing
        jp dress_actors
_eaten: ld (ghost_caught),a
        ld (hl),60
        ld hl,ghosts_eaten
        inc (hl)
        ld b,(hl)
        ld a,1                  ; hundreds: 2, 4, 8, 16
_double:
        add a,a
        daa
        djnz _double
        ld d,a
        ld e,b
        call add_points
        ld hl,caught_sound
        jp start_effect

; Play waits while a ghost's points are shown, and then the ghost becomes eyes.
tick_points:
        ld hl,pause_left
        dec (hl)
        ret nz
        ld hl,ghost_caught
        ld c,(hl)
        ld (hl),0
        dec c
        call select_ghost
        ld (iy+G_LIFE),EYES
        ld (iy+G_FRIGHTENED),1
        ret

; Everything freezes; then the ghosts go, and the turtle spins and hides.
tick_death:
        ld hl,pause_left
        dec (hl)
        ret nz
        ld (hl),8
        ld hl,death_step
        ld a,(hl)
        cp 5
        jr nc,_next
        ld (hl),4
        ld a,%11101111
        ld (actors_hidden),a
        push hl
        ld hl,death_sound
        call start_effect
        pop hl
_next:  ld a,(hl)
        cp 16
        jr z,_gone
        inc (hl)
        sub 4
        ld hl,death_poses
        call look_up
        ld (pac_look),a
        ret
_gone:  ld a,$FF
        ld (actors_hidden),a
        ld a,LIFE_LOST
        ld (round_step),a
        ret

death_poses:
        defb TURTLE_UP, TURTLE_RIGHT, TURTLE_UP + MIRROR_UP_DOWN, TURTLE_RIGHT + MIRROR_LEFT_RIGHT
        defb TURTLE_UP + 8, TURTLE_RIGHT + 8, SHELL, SHELL, SHELL + 4, SHELL + 8, SHELL + 12, 0
