; What changes from level to level, and how a life starts.

set_up_life:
        ld a,GETTING_READY
        ld (round_step),a
        call wipe_round_ram
        ld hl,starting_places
        ld de,ghost_pixel
        ld bc,pick_best_dir - ghost_pixel
        ldir
        ld a,LEFT
        ld (pac_wanted_heading),a
        ld a,IN_MAZE
        ld (ghost_house_state),a
        ld a,$FF
        ld (pac_stall),a
        ld a,%01010101
        ld (house_pace_mask),a
        call load_level_rules
level_rules_done:
        jp dress_actors

; This is what restarts the waves, Elroy and the random turns with every life.
wipe_round_ram:
        xor a
        ld b,a
        ld hl,ghost_pixel
        jp fill

starting_places:                ; Blinky, Pinky, Inky, Clyde, the player
        defw DOOR_PIXEL, $807C, $907C, $707C, $80C4             ; pixel
        defw DOOR_TILE_XY, $2E2F, $302F, $2C2F, $2E38           ; next tile
        defw $0100, $0001, $00FF, $00FF, $0100                  ; vector
        defw $0100, $0001, $00FF, $00FF, $0100                  ; planned vector
        defb LEFT, DOWN, UP, UP                                 ; heading
        defb LEFT, DOWN, UP, UP                                 ; planned heading
        defb LEFT                                               ; the player's heading
        defw DOOR_TILE_XY, $2E2F, $302F, $2C2F, $2E38           ; tile

load_level_rules:
        ld hl,(difficulty_cursor)
        ld a,(hl)
        ld hl,level_rules
        ld b,RULES_SIZE
        call table_entry
        push hl
        pop ix

        ld l,(ix+0)
        ld h,(ix+1)
        ld de,pac_speed_masks
        ld b,7                  ; the player's, Elroy's and Blinky's
        call load_masks
        push hl
        ld hl,ghost_speed_masks + 8
        ld bc,3 * 12
        ldir                    ; the other three ghosts are as fast
        pop hl
        ld bc,14
        ldir                    ; phase_ends follows the masks
        ld de,no_dot_limit
        ldi

        ld a,(ix+2)             ; seconds of fright; "none" is one pass
        ld hl,0
        ld b,120
        call table_entry
        ld a,h
        or l
        jr nz,_fright
        inc l
_fright:
        ld (fright_length),hl
        ld a,(ix+3)
        ld (elroy_dots),a
        srl a
        ld (elroy_dots + 1),a
        ld l,(ix+4)
        ld h,(ix+5)
        ld (ghost_dot_limit + 1),hl
        ret

; Turns B speeds from HL into masks from DE. A speed is in percent, and 5% is one bit in 32.
load_masks:
        push bc
        ld c,(hl)
        inc hl
        push hl
        ex de,hl
        ld d,0                  ; spread the bits evenly, as when drawing a sloping line
        ld e,4
_byte:  ld b,8
_bit:   ld a,d
        add a,c
        jr c,_step
        cp 160
        ccf
        jr nc,_shift
_step:  sub 160
        scf
_shift: ld d,a
        rl (hl)
        djnz _bit
        inc hl
        dec e
        jr nz,_byte
        ex de,hl
        pop hl
        pop bc
        djnz load_masks
        ret

; Speeds: the player, energized; Elroy 2, Elroy 1; a ghost, frightened, in the tunnel.
; Then the clock readings at which the first seven waves end, and the frames that the house waits
; for a dot to be eaten.
pace_1: defb 80, 90, 85, 80, 75, 50, 40
        defw 420, 1620, 2040, 3240, 3540, 4740, 5040
        defb 240
pace_2: defb 90, 95, 95, 90, 85, 55, 45
        defw 420, 1620, 2040, 3240, 3540, 65534, 65535
        defb 240
pace_5: defb 100, 100, 105, 100, 95, 60, 50
        defw 300, 1500, 1800, 3000, 3300, 65534, 65535
        defb 180
pace_21:
        defb 90, 90, 105, 100, 95, 60, 50
        defw 300, 1500, 1800, 3000, 3300, 65534, 65535
        defb 180

RULES_SIZE      equ 6
rules   macro pace, fright_seconds, dots_left_for_elroy, inky_waits_for, clyde_waits_for
        defw pace
        defb fright_seconds, dots_left_for_elroy, inky_waits_for, clyde_waits_for
        endm

level_rules:
        rules pace_1, 6, 20, 30, 60
        rules pace_2, 5, 30, 0, 50
        rules pace_2, 4, 40, 0, 0
        rules pace_2, 3, 40, 0, 0
        rules pace_5, 2, 40, 0, 0       ; level 5
        rules pace_5, 5, 50, 0, 0
        rules pace_5, 2, 50, 0, 0
        rules pace_5, 2, 50, 0, 0
        rules pace_5, 1, 60, 0, 0
        rules pace_5, 5, 60, 0, 0       ; level 10
        rules pace_5, 2, 60, 0, 0
        rules pace_5, 1, 80, 0, 0
        rules pace_5, 1, 80, 0, 0
        rules pace_5, 3, 80, 0, 0
        rules pace_5, 1, 100, 0, 0      ; level 15
        rules pace_5, 1, 100, 0, 0
        rules pace_5, 0, 100, 0, 0
        rules pace_5, 1, 100, 0, 0
        rules pace_5, 0, 120, 0, 0
        rules pace_5, 0, 120, 0, 0      ; level 20
        rules pace_21, 0, 120, 0, 0
