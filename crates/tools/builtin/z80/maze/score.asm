; Points, the bonus treasure, and the rows above and below the maze.

; Adds DE points, in BCD, to the score of the player who is up. The demo scores nothing.
add_points:
        call is_demo
        ret z
        call own_score
        ld a,(hl)
        add a,e
        daa
        ld (hl),a
        inc hl
        ld a,(hl)
        adc a,d
        daa
        ld (hl),a
        inc hl
        ld a,(hl)
        adc a,0
        daa
        ld (hl),a
        call award_life
        jr update_high_score

; HL = the score of the player who is up. Destroys A.
own_score:
        ld hl,score_p1
        ld a,(player_up)
        or a
        ret z
        ld hl,score_p2
        ret

; A = the thousands, in BCD, that earn a life. Sets Z if none do. Destroys HL.
bonus_life_score:
        ld a,(DSW1)
        rrca
        rrca
        rrca
        rrca
        and %11
        ld hl,_thousands
        call look_up
        or a
        ret
_thousands:
        defb $10, $15, $20, 0

award_life:
        call bonus_life_score
        ret z
        ld c,a
        call own_score
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        bit 0,(hl)
        ret nz
        ex de,hl
        add hl,hl               ; bring the thousands into H
        add hl,hl
        add hl,hl
        add hl,hl
        ld a,h
        cp c
        ret c
        ex de,hl
        inc (hl)
        ld hl,lives
        inc (hl)
        inc hl
        inc (hl)                ; lives_shown
        ld hl,extra_life_tune
        jp start_tune

update_high_score:
        call own_score
        push hl
        ld de,high_score
        ld b,3
        or a
_byte:  ld a,(de)
        sbc a,(hl)
        inc hl
        inc de
        djnz _byte
        pop hl
        ret nc
        ld de,high_score
        ld bc,3
        ldir
        ret

show_scores:
        ld hl,score_captions
        call print_all
        ld a,(two_players)
        or a
        ld hl,second_caption
        call nz,print
show_numbers:
        ld hl,score_p1 + 2
        ld de,(score_cells)
        call show_number
        ld hl,high_score + 2
        ld de,(score_cells + 2)
        call show_number
        ld a,(two_players)
        or a
        ret z
        ld hl,score_p2 + 2
        ld de,(score_cells + 4)
; Prints at DE the three BCD bytes that end at HL.
show_number:
        ld bc,3 * 256 + WHITE
_byte:  ld a,(hl)
        call put_digits
        dec hl
        djnz _byte
        ret

; Brings the scores and the spare lives up to date.
show_progress:
        call is_demo
        ret z
        call show_numbers
show_lives:
        ld de,(lives_cell)
        ld a,(lives)            ; the one in play is not shown
        ld l,a
        ld bc,8 * 256 + TURTLE_COLOUR
_place: dec l
        ld a,LIFE_TILE
        jr nz,_put
        inc l
        xor a
_put:   call put_tile
        djnz _place
        ret

show_level:
        ld hl,level_caption
        call print
        ld a,(level_index)
        ld b,a
        inc b                   ; 0 counts as 256
        ld hl,0
_count: ld a,l                  ; to BCD
        add a,1
        daa
        ld l,a
        jr nc,_counted
        inc h
_counted:
        djnz _count
        ld a,h
        or a
        call nz,put_digit
        ld a,l
        jp put_digits

show_credits:
        ld hl,free_caption
        ld a,(credits)
        cp FREE_PLAY
        jp z,print
        ld hl,credit_caption
        call print
        ld a,(credits)
        jp put_digits

; Treasure comes when dot A is the 70th or the 170th, and stays for nine and a half seconds.
offer_bonus:
        cp 70
        jr z,_offer
        cp 170
        ret nz
_offer: ld a,(level_index)
        cp 12
        jr c,_kind
        ld a,12
_kind:  ld hl,bonus_kinds
        call look_up
        ld (bonus_kind),a
        ld hl,$8094
        ld (bonus_pixel),hl
        ld hl,570
        ld (bonus_left),hl
        ret

bonus_kinds:
        defb 1, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8
bonus_hundreds:
        defb $01, $03, $05, $07, $10, $20, $30, $50

touch_bonus:
        ld a,(bonus_kind)
        or a
        ret z
        ld hl,(pac_pixel)
        ld de,(bonus_pixel)
        sbc hl,de
        ret nz
        ld hl,bonus_hundreds - 1
        call look_up
        ld d,a
        ld e,0
        push de
        call remove_bonus
        ld hl,120
        ld (bonus_left),hl
        ld hl,points_caption
        call print
        pop hl
        ld a,h
        cp $10
        jr nc,_thousands
        ld a,'+'
        call put_tile
        ld a,h
        call put_digit
        jr _zeros
_thousands:
        call put_digits
_zeros: xor a
        call put_digits
        ex de,hl
        call add_points
        ld hl,bonus_sound
        jp start_fanfare

tick_bonus:
        ld hl,(bonus_left)
        ld a,h
        or l
        ret z
        dec hl
        ld (bonus_left),hl
        ld a,h
        or l
        ret nz
        ld hl,no_message
        call print
remove_bonus:
        ld hl,0
        ld (bonus_pixel),hl
        xor a
        ld (bonus_kind),a
        ret

score_captions:
        text 1, 0, GREEN, "SCORE"
        text 12, 0, SEA, "BEST"
        defw 0
second_caption:
        text 22, 0, GREEN, "RIVAL"
score_cells:
        cell 1, 1
        cell 11, 1
        cell 21, 1
lives_cell:
        cell 1, 35
level_caption:
        text 19, 35, SEA, "POOL "
credit_caption:
        text 1, 35, SEA, "CREDIT "
free_caption:
        text 1, 35, SEA, "FREE PLAY"
points_caption:
        cell 12, 20
        defb PINK, 0
