; Where each ghost wants to go. A target is worked out afresh for every tile and never stored.
; This is all the personality that they have.

; Runs the decisions that this frame's interrupt asked for.
run_jobs:
        ld hl,_run_job
        jp for_each_ghost
_run_job:
        ld a,(iy+G_JOB)
        or a
        ret z
        ld (iy+G_JOB),0
        ld hl,_jobs - 8
        ld b,8
        call table_entry
        ld b,0
        add hl,bc
        add hl,bc
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        jp (hl)
_jobs:  defw aim_blinky, aim_pinky, aim_inky, aim_clyde
        defw flee_blinky, flee_pinky, flee_inky, flee_clyde

; Sets Z in a scatter phase. Destroys A.
is_scatter:
        ld a,(phase_index)
        and 1
        ret

; Blinky aims at the player. As Cruise Elroy he does so even when the others scatter.
aim_blinky:
        call is_scatter
        ld hl,elroy_1
        or (hl)
        ld hl,(ghost_next_tile)
        ld a,(ghost_heading)
        jr nz,blinky_chase
        ld de,$221D             ; above the top right corner
        call pick_exit
blinky_scatter_picked:
        jr plan_blinky
blinky_chase:
        ld de,(pac_tile)
        call pick_exit
blinky_chase_picked:
plan_blinky:
        ld (ghost_planned_vector),hl
        ld (ghost_planned_heading),a
        ret

; Pinky aims four tiles ahead of the player.
aim_pinky:
        call is_scatter
        jr nz,pinky_chase
        ld de,$391D             ; above the top left corner
        ld hl,(ghost_next_tile + 2)
        ld a,(ghost_heading + 1)
        call pick_exit
pinky_scatter_picked:
        jr plan_pinky
pinky_chase:
        ld de,(pac_tile)
        ld hl,(pac_vector)
pinky_lead:                     ; The vector is scaled as one 16-bit number. "Up" is $00FF, which
        add hl,hl               ; is 255 and not -1, so it spills into X: four up, and four left.
        add hl,hl
        add hl,de
        ex de,hl
        ld hl,(ghost_next_tile + 2)
        ld a,(ghost_heading + 1)
        call pick_exit
pinky_chase_picked:
plan_pinky:
        ld (ghost_planned_vector + 2),hl
        ld (ghost_planned_heading + 1),a
        ret

; Inky draws a line from Blinky to two tiles ahead of the player, and doubles it.
aim_inky:
        call is_scatter
        jr nz,inky_chase
        ld de,$2040             ; below the bottom right corner
        ld hl,(ghost_next_tile + 4)
        ld a,(ghost_heading + 2)
        call pick_exit
inky_scatter_picked:
        jr plan_inky
inky_chase:
        ld de,(pac_tile)
        ld hl,(pac_vector)
inky_lead:                      ; "Up" spills here too.
        add hl,hl
        add hl,de
inky_pivot_known:
        ld de,(ghost_next_tile)
        call reflect
        ld hl,(ghost_next_tile + 4)
        ld a,(ghost_heading + 2)
        call pick_exit
inky_chase_picked:
plan_inky:
        ld (ghost_planned_vector + 4),hl
        ld (ghost_planned_heading + 2),a
        ret

; Clyde aims at the player from afar, but at his own corner from closer than eight tiles.
aim_clyde:
        call is_scatter
        jr z,clyde_scatter
        ld ix,pac_tile
        ld iy,ghost_next_tile + 6
        call gap_squared
clyde_range_known:
        ld de,8 * 8
        or a
        sbc hl,de
        jr nc,clyde_chase
clyde_scatter:
        ld de,$3B40             ; below the bottom left corner
        ld hl,(ghost_next_tile + 6)
        ld a,(ghost_heading + 3)
        call pick_exit
clyde_scatter_picked:
        jr plan_clyde
clyde_chase:
        ld de,(pac_tile)
        ld hl,(ghost_next_tile + 6)
        ld a,(ghost_heading + 3)
        call pick_exit
clyde_chase_picked:
plan_clyde:
        ld (ghost_planned_vector + 6),hl
        ld (ghost_planned_heading + 3),a
        ret

; A frightened ghost turns at random, and eyes aim at the door. Each ghost has calls of its own,
; so that the return address tells a debugger who is deciding, and why.
flee_blinky:
        call flee_inputs
        jr nz,blinky_eyes
        call pick_exit_random
blinky_fright_picked:
        jp plan_blinky
blinky_eyes:
        call pick_exit
blinky_eyes_picked:
        jp plan_blinky

flee_pinky:
        call flee_inputs
        jr nz,pinky_eyes
        call pick_exit_random
pinky_fright_picked:
        jp plan_pinky
pinky_eyes:
        call pick_exit
pinky_eyes_picked:
        jp plan_pinky

flee_inky:
        call flee_inputs
        jr nz,inky_eyes
        call pick_exit_random
inky_fright_picked:
        jp plan_inky
inky_eyes:
        call pick_exit
inky_eyes_picked:
        jp plan_inky

flee_clyde:
        call flee_inputs
        jr nz,clyde_eyes
        call pick_exit_random
clyde_fright_picked:
        jp plan_clyde
clyde_eyes:
        call pick_exit
clyde_eyes_picked:
        jp plan_clyde

; Loads the chooser's inputs for the selected ghost, and sets Z if it is alive.
flee_inputs:
        ld a,(iy+G_LIFE)
        or a
        ld de,DOOR_TILE_XY
        ld l,(ix+G_NEXT)
        ld h,(ix+G_NEXT+1)
        ld a,(iy-G_HEADING)
        ret

; The demo player uses the same chooser: away from Pinky, or at Pinky while Blinky is frightened.
aim_autopilot:
        ld hl,(pac_next_tile)
        ld de,(ghost_next_tile + 2)
        ld a,(ghost_frightened)
        or a
        jr z,autopilot_flee
        ld a,(pac_heading)
        call pick_exit
autopilot_hunt_picked:
        ret
autopilot_flee:
        call reflect
        ld a,(pac_heading)
        call pick_exit
autopilot_flee_picked:
        ret

; DE = tile DE reflected through tile HL. Destroys A.
reflect:
        ld a,l
        add a,a
        sub e
        ld e,a
        ld a,h
        add a,a
        sub d
        ld d,a
        ret
