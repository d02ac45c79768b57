; The maze: its plan, and drawing it.

; The left half, from screen row 3 to 33; the right half is its mirror image.
;   # rock   - the door   _ the house   . dot   o energizer   = tunnel   ~ red zone   : both . and ~
; There must be 244 dots and energizers, no dead end, and no rock thinner than two cells.
PLAN_WIDTH      equ 14
PLAN_ROWS       equ 31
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
        ld a,(machine_mode)     ; the demo's backing must not outlive it
        cp IN_GAME
        call nz,stop_backing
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
        ld e,%1111
        ld ix,neighbours
_neighbour:
        push bc
        ld a,b
        add a,(ix+0)
        ld b,a
        ld a,c
        add a,(ix+1)
        ld c,a
        call is_solid
        pop bc
        jr z,_next
        ld a,e
        and (ix+2)
        ld e,a
_next:  inc ix
        inc ix
        inc ix
        ld a,(ix+2)
        or a
        jr nz,_neighbour
        ld a,(level_index)
        and 3
        add a,WALL_COLOUR
        ld c,a
        ld a,e
        pop de
        add a,WALL_TILE
        jp put_tile

; Rows down, columns across, and the corners that stay rock if that cell is open.
neighbours:
        defb -1, -1, %1110,   -1, 0, %1100,   -1, 1, %1101
        defb  0, -1, %1010,                    0, 1, %0101
        defb  1, -1, %1011,    1, 0, %0011,    1, 1, %0111
        defb  0,  0, 0

; Sets Z if row B and column C are rock or the house. Beyond the edge is the same as on it.
is_solid:
        ld a,b
        cp PLAN_ROWS
        jr nc,_yes
        ld a,c
        cp 2 * PLAN_WIDTH
        jr c,_look
        ld c,0
_look:  call plan_at
        cp '#'
        ret z
        cp '_'
        ret z
        cp '-'
        ret
_yes:   xor a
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
        call start_voice_1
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
