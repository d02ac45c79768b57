; The maze: its plan, and drawing it.

; The left half, from screen row 3 to 33; the right half is its mirror image.
;   # rock   - the door   _ the house   . dot   o energizer   = tunnel   ~ red zone   : both . and ~
; There must be 244 dots and energizers, no dead end, and no rock thinner than two cells.
PLAN_WIDTH      equ 14
PLAN_ROWS       equ 31
        defs PLAN_WIDTH, '#'    ; beyond the top and the bottom is rock
plan:   defb "##############"
        defb "#.......###..."
        defb "#.#####.###.##"
        defb "#o#####.###.##"
        defb "#.##.........."
        defb "#.##.####.####"
        defb "#.##.####.####"
        defb "#.##.####.####"
        defb "#....####    #"
        defb "#.##.####### #"
        defb "#.##.####### #"
        defb "#......    ~~~"
        defb "######.## ###-"
        defb "######.## #___"
        defb "===== .## #___"
        defb "######.## #___"
        defb "######.## ####"
        defb "#......       "
        defb "#.##.#### ####"
        defb "#.##.#### ####"
        defb "#.##.####....#"
        defb "#.##.#######.#"
        defb "#.##.#######.#"
        defb "#..........::~"
        defb "####.####.####"
        defb "####.####.####"
        defb "#....##......#"
        defb "#o#####.####.#"
        defb "#.#####.####.#"
        defb "#............."
        defb "##############"
        defs PLAN_WIDTH, '#'

plan_cell:
        cell 0, 3
energizer_cells:
        cell 1, 6
        cell 26, 6
        cell 1, 30
        cell 26, 30

; Stops play and empties the screen. Takes two frames.
blank_screen:
        xor a
        ld (round_step),a
        call wait_frame
        call wipe_round_ram
        ld a,$FF
        ld (actors_hidden),a
        call clear_screen
        jp wait_frame

; Draws the screen of the player who is up. The maze comes in half a row a frame.
draw_pool:
        call blank_screen
        call show_scores
        ld iy,draw_cell
        jr walk_plan

; Notes which dots have gone, so that draw_pool can leave them out.
save_dots:
        ld iy,save_cell
; Calls IY for each cell: DE is the cell, B its row and C its column in the plan, A what is there.
walk_plan:
        xor a
        ld (dot_number),a
        ld b,a
        ld de,(plan_cell)
_row:   push de
        ld c,0
_cell:  ld a,c
        and 15
        call z,wait_frame
        push bc
        push de
        call plan_at
        call call_iy
        pop de
        pop bc
        call cell_right
        inc c
        ld a,c
        cp 2 * PLAN_WIDTH
        jr nz,_cell
        pop de
        inc de
        inc b
        ld a,b
        cp PLAN_ROWS
        jr nz,_row
        jp wait_frame

call_iy:
        jp (iy)

; Returns in A what is in row B and column C, and its address in HL. Keeps BC and DE.
plan_at:
        push de
        ld a,b
        add a,a
        add a,a
        add a,a
        sub b
        ld l,a
        ld h,0
        add hl,hl               ; row x 14
        ld de,plan
        add hl,de
        ld a,c
        cp PLAN_WIDTH
        jr c,_left
        ld a,2 * PLAN_WIDTH - 1
        sub c
_left:  ld e,a
        ld d,0
        add hl,de
        ld a,(hl)
        pop de
        ret

draw_cell:
        cp '#'
        jr z,draw_rock
        cp '-'
        ld hl,DOOR_TILE * 256 + SAND
        jr z,_put
        ld hl,TUNNEL
        cp '='
        jr z,_put
        ld l,RED_ZONE
        cp '~'
        jr z,_put
        cp ':'
        jr z,_floor
        ld l,SAND
_floor: call food_tile
        jr nz,_put
        push hl
        ld b,a
        call next_dot_bit
        and (hl)
        pop hl
        jr nz,_put
        ld h,b
_put:   ld a,h
        ld c,l
        jp put_tile

save_cell:
        call food_tile
        ret nz
        ld b,a
        ld a,(de)
        cp b
        push af
        call next_dot_bit
        ld b,a
        pop af
        ret z
        ld a,b
        or (hl)
        ld (hl),a
        ret

; If plan character A is food, sets Z and returns its tile in A.
food_tile:
        cp '.'
        jr z,_dot
        cp ':'
        jr z,_dot
        cp 'o'
        ld a,ENERGIZER_TILE
        ret
_dot:   ld a,DOT_TILE
        ret

; Returns the next dot's byte of dots_gone in HL and its bit in A. Destroys C.
next_dot_bit:
        ld hl,dot_number
        ld c,(hl)
        inc (hl)
        ld a,c
        rrca
        rrca
        rrca
        and 31
        add a,low dots_gone
        ld l,a
        ld h,high dots_gone
        ld a,c
        and 7
        ld c,a
        ld a,1
        ret z
_shift: add a,a
        dec c
        jr nz,_shift
        ret

; A wall tile is chosen by its corners: a corner is rock if all four cells that meet there are.
draw_rock:
        push de
        call rock_corners
        push af
        dec c
        call rock_corners
        or %1010                ; the column to the left has no say in the right-hand corners
        push af
        inc c
        inc c
        call rock_corners
        or %0101
        pop bc
        and b
        pop bc
        and b
        add a,WALL_TILE
        ld b,a
        ld a,(level_index)
        and 3
        add a,WALL_COLOUR
        ld c,a
        ld a,b
        pop de
        jp put_tile

; Returns %0011 in A if row B of column C and the cell above are solid, plus %1100 if it and the
; cell below are. Beyond the side of the screen is the same as at the side. Keeps BC.
rock_corners:
        push bc
        ld a,c
        cp 2 * PLAN_WIDTH
        jr c,_look
        ld c,0
_look:  call plan_at
        ld b,0
        call is_solid
        jr nz,_done
        ld de,-PLAN_WIDTH
        add hl,de
        call is_solid
        jr nz,_below
        ld b,%0011
_below: ld de,2 * PLAN_WIDTH
        add hl,de
        call is_solid
        jr nz,_done
        set 2,b
        set 3,b
_done:  ld a,b
        pop bc
        ret

; Sets Z if the plan has rock or the house at HL. Destroys A.
is_solid:
        ld a,(hl)
        cp '#'
        ret z
        cp '_'
        ret z
        cp '-'
        ret

blink_energizers:
        ld a,(frame_count)
        and 16
        ld c,SAND
        jr z,_paint
        ld c,WHITE
_paint: ld hl,energizer_cells
        ld b,4
_cell:  ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        set 2,d
        ld a,c
        ld (de),a
        djnz _cell
        ret

; A wave of surf washes down the cleared maze.
flash_pool:
        ld b,45
        call wait_frames
        ld a,%11101111          ; only the player stays
        ld (actors_hidden),a
        ld hl,cleared_tune
        call start_tune
        ld iy,wash_cell
        call walk_plan
        ld b,50
        jp wait_frames

wash_cell:
        cp '#'
        ret nz
        set 2,d
        ld a,SURF_COLOUR
        ld (de),a
        ret
