; Pixels, tiles and directions.

; HL = the tile that holds pixel HL. Destroys A.
tile_of_pixel:
        ld a,l
        rrca
        rrca
        rrca
        and 31
        add a,$20
        ld l,a
        ld a,h
        rrca
        rrca
        rrca
        and 31
        add a,$1E
        ld h,a
        ret

; HL = the address in video RAM of tile HL: $4040 + 32 x (X mod 32) + (Y - $20). Destroys A.
vram_of_tile:
        ld a,l
        sub $20
        ld l,a
        ld a,h
        and 31
        add a,2                 ; two columns make the $40
        rrca                    ; x 32, with the high byte wrapped round into bits 0-2
        rrca
        rrca
        ld h,a
        and %11100000
        add a,l
        ld l,a
        ld a,h
        adc a,0
        and %00000111
        or high VIDEO_RAM
        ld h,a
        ret

; Sets Z if tile HL is a wall. Destroys A and HL.
is_wall:
        call vram_of_tile
        ld a,(hl)
        cpl
        and WALL_TILE
        ret

; A = the colour of tile HL, or 0 if it is off the side of the screen. Destroys HL.
colour_of_tile:
        ld a,h
        sub $20
        cp 28
        ld a,0
        ret nc
        call vram_of_tile
        set 2,h
        ld a,(hl)
        ret

; Clears carry if tile HL is at an end of the tunnel or beyond it, where nobody turns. Destroys A.
is_inland:
        ld a,h
        sub $21
        cp $3B - $21
        ret

; HL = the vector of direction A.
vector_of:
        push af
        add a,a
        ld hl,vectors
        call look_up
        inc hl
        ld h,(hl)
        ld l,a
        pop af
        ret

vectors:
        defw $FF00, $0001, $0100, $00FF

; Moves position HL by vector DE. X and Y are added separately, so neither spills. Destroys A.
add_vector:
        ld a,l
        add a,e
        ld l,a
        ld a,h
        add a,d
        ld h,a
        ret

; Sets Z if pixel HL is at a tile's centre along direction A. Destroys A.
is_centred:
        rrca
        ld a,l
        jr c,_along             ; odd directions are vertical
        ld a,h
_along: and 7
        cp 4
        ret
