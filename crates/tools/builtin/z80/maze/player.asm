; The player: steering, cornering and eating.

step_pac:
        ld hl,pac_stall
        ld a,(hl)
        inc a
        jr z,_free
        dec (hl)
        ret
_free:  ld hl,pac_speed_masks
        ld a,(energized)
        or a
        jr z,_gate
        ld hl,pac_speed_masks + 4
_gate:  call speed_gate
        ret nc
        call steer

        ld hl,(pac_pixel)       ; a wall ahead stops him at the centre of the tile
        ld a,(pac_heading)
        call is_centred
        jr nz,_move
        ld de,(pac_vector)
        call is_blocked
        ret z
_move:  ld hl,(pac_pixel)
        ld de,(pac_vector)
        call add_vector
        ld a,(pac_heading)      ; after an early or late turn he also drifts back to the centre line
        rrca
        jr c,_vertical
        ld a,l
        call towards_centre
        ld l,a
        jr _moved
_vertical:
        ld a,h
        call towards_centre
        ld h,a
_moved: ld (pac_pixel),hl
        call tile_of_pixel
        ld (pac_tile),hl
        call touch_bonus
        jp eat

; Moves coordinate A one pixel towards the centre of its tile. Destroys B.
towards_centre:
        ld b,a
        and 7
        cp 4
        ld a,b
        ret z
        dec a
        ret nc
        add a,2
        ret

; Turns the way that is wanted, anywhere in a tile, unless there is a wall that way.
steer:  call is_demo
        jr nz,_stick
        call autopilot
        jr _turn
_stick: call read_stick
_turn:  ld (pac_wanted_heading),a
        call vector_of
        ld (pac_wanted_vector),hl
        ex de,hl
        call is_blocked
        ret z
        ld (pac_vector),de
        ld a,(pac_wanted_heading)
        ld (pac_heading),a
        ret

; Sets Z if the player cannot leave his tile by vector DE. Destroys A and HL.
is_blocked:
        ld hl,(pac_tile)
        call is_inland
        jr c,_look
        ld a,d                  ; the tunnel is open only sideways
        or a
        ret
_look:  call add_vector
        jp is_wall

; A = the way that the stick points, or else the way he is going.
read_stick:
        call is_flipped
        ld a,(IN0)
        jr z,_read
        ld a,(IN1)
_read:  ld b,a
        ld a,LEFT
        bit 1,b
        ret z
        ld a,RIGHT
        bit 2,b
        ret z
        ld a,UP
        bit 0,b
        ret z
        ld a,DOWN
        bit 3,b
        ret z
        ld a,(pac_heading)
        ret

; A = the demo player's choice. He thinks again at the centre of each tile.
autopilot:
        ld hl,(pac_pixel)
        ld a,(pac_heading)
        call is_centred
        ld a,(pac_heading)
        ret nz
        ld hl,(pac_tile)
        ld (pac_next_tile),hl
        call is_inland
        ld a,(pac_heading)
        ret nc
        jp aim_autopilot

; Eats whatever is on his tile.
eat:    ld hl,(pac_tile)
        call is_inland
        ret nc
        call vram_of_tile
        ld a,(hl)
        cp DOT_TILE
        jr z,_dot
        cp ENERGIZER_TILE
        ret nz
        ld (hl),0
        call begin_fright
        ld hl,pearl_sound
        ld de,$0050
        ld a,7 - 1
        jr _eaten
_dot:   ld (hl),0
        ld a,(dots_eaten)
        and 3
        ld hl,dot_sounds
        ld b,SOUND_OF_ONE_STEP
        call table_entry
        ld de,$0010
        ld a,2 - 1
_eaten: ld (pac_stall),a
        call start_effect
        call add_points
        ld hl,dots_eaten
        inc (hl)
        ld a,(hl)
        call offer_bonus
        jp count_dot
