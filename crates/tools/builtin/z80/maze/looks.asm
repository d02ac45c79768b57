; What each actor looks like, and putting the six of them on the screen.

TURTLE_RIGHT    equ 4 * $01     ; three poses
TURTLE_UP       equ 4 * $04
SHELL           equ 4 * $07     ; four stages
CRAB            equ 4 * $10     ; two poses for each direction
SCARED_CRAB     equ 4 * $18
BUBBLE          equ 4 * $1A
POINTS          equ 4 * $1C
TREASURE        equ 4 * $20

dress_actors:
        ld hl,dress_ghost
        call for_each_ghost
        call dress_bonus
        ld a,(fright_left + 1)  ; the last 255 passes of fright flash
        or a
        jr nz,dress_pac
        ld hl,flash_clock
        inc (hl)
        ld a,(hl)
        sub 28
        jr c,dress_pac
        ld (hl),a
dress_pac:
        ld hl,(pac_pixel)       ; he paddles only as he moves
        ld a,h
        add a,l
        and %1100
        cp 12
        jr nz,_pose
        ld a,4
_pose:  ld c,a
        ld a,(pac_heading)
        ld hl,turtle_facings
        call look_up
        add a,c
        ld l,a
        ld h,TURTLE_COLOUR
        ld a,(ghost_caught)
        or a
        jr z,_dressed
        ld l,0                  ; the points take his place
_dressed:
        ld (pac_look),hl
        ret

turtle_facings:
        defb TURTLE_RIGHT, TURTLE_UP + MIRROR_UP_DOWN, TURTLE_RIGHT + MIRROR_LEFT_RIGHT, TURTLE_UP

dress_ghost:
        call ghost_costume
        ld hl,ghost_look
        add hl,bc
        add hl,bc
        ld (hl),e
        inc hl
        ld (hl),d
        ret

; E = the sprite and D the colour of ghost C.
ghost_costume:
        ld a,(ghost_caught)
        dec a
        cp c
        jr z,_points
        ld a,c
        add a,RED
        ld d,a
        ld e,BUBBLE
        ld a,(iy+G_LIFE)
        or a
        ret nz
        ld a,(frame_count)
        rrca
        and 4                   ; change pose every 8 frames
        ld e,a
        bit 0,(iy+G_FRIGHTENED)
        jr nz,_scared
        ld a,(iy-G_PLAN)        ; it looks the way that it is about to turn
        add a,a
        add a,a
        add a,a
        add a,e
        add a,CRAB
        ld e,a
        ret
_scared:
        add a,SCARED_CRAB
        ld e,a
        ld d,VIOLET
        ld a,(fright_left + 1)
        or a
        ret nz
        ld a,(flash_clock)
        cp 14
        ret nc
        ld d,WHITE
        ret
_points:
        ld a,(ghosts_eaten)
        add a,a
        add a,a
        add a,POINTS - 4
        ld e,a
        ld d,WHITE
        ret

; Four shapes, and then the same four in other colours.
dress_bonus:
        ld a,(bonus_kind)
        dec a
        ld b,a
        and 3
        add a,a
        add a,a
        add a,TREASURE
        ld l,a
        ld a,b
        rrca
        and 2
        xor b
        and 3
        add a,BONUS_COLOUR
        ld h,a
        ld (bonus_look),hl
        ret

; Clears Z if the picture is upside down, for the second player at a cocktail table. Destroys A.
is_flipped:
        ld a,(player_up)
        or a
        ret z
        ld a,(cocktail)
        or a
        ret

; Copies the actors to sprites 1-6.
show_sprites:
        call is_flipped
        ld (FLIP_SCREEN),a
        ld ix,ghost_look
        ld iy,SPRITE_PLACES + 2
        ld a,(actors_hidden)
        ld c,a
        ld b,6
        ld hl,ghost_pixel
_sprite:
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        push hl
        call show_sprite
        pop hl
        inc ix
        inc ix
        inc iy
        inc iy
        ld a,b
        cp 2
        jr nz,_next
        ld hl,bonus_pixel
_next:  djnz _sprite
        ret

; Shows the look at IX at pixel DE, as sprite 7 - B. Shifts its "hidden" bit out of C.
show_sprite:
        ld l,(ix+0)
        ld h,(ix+1)
        rr c
        jr c,_hide
        ld a,d
        or e
        jr nz,_place
_hide:  ld h,0
_place: ld a,d
        add a,7
        ld d,a
        ld a,8
        sub e
        ld e,a
        call is_flipped
        jr z,_skew
        ld a,l
        xor MIRROR_UP_DOWN + MIRROR_LEFT_RIGHT
        ld l,a
        ld a,low 270
        sub d
        ld d,a
        ld a,low 272
        sub e
        ld e,a
_skew:  ld a,b
        cp 5
        jr c,_write
        dec d                   ; the board draws sprites 1 and 2 a pixel further left
_write: ld (iy+0),d
        ld (iy+1),e
        ex de,hl
        ld a,7
        sub b
        add a,a
        add a,low SPRITE_LOOKS
        ld l,a
        ld h,high SPRITE_LOOKS
        ld (hl),e
        inc hl
        ld (hl),d
        ret
