; The title, the demo, and the wait for a start button.

attract:
        ld sp,STACK_TOP
        ld a,ATTRACT
        ld (machine_mode),a
        call draw_title
        ld hl,insert_coin_text
        ld a,(credits)
        cp FREE_PLAY
        jr nz,_invite
        ld hl,free_play_text
_invite:
        call print
        call parade
        call play_demo
        jr attract

; Shows the title for 400 frames.
parade: ld bc,400
_frame: push bc
        call animate_title
        pop bc
        dec bc
        ld a,b
        or c
        jr nz,_frame
        ret

; One life of level 1, with the autopilot steering.
play_demo:
        call reset_player
        call draw_pool
        call set_up_life
        ld hl,demo_text
        call print
        ld b,30
        call wait_frames
        jp play_life

; Sets Z if nobody is playing or has paid. Destroys A.
is_demo:
        ld a,(machine_mode)
        cp ATTRACT
        ret

offer_game:
        ld sp,STACK_TOP
        ld a,CREDIT_IN
        ld (machine_mode),a
        call draw_title
_frame: ld hl,one_player_text
        ld a,(credits)
        cp 2
        jr c,_invite
        ld hl,two_players_text
_invite:
        call print
        call animate_title
        jr _frame

; Starts a game if there is credit for a start button that is down. Otherwise it destroys only A.
poll_start:
        push bc
        ld a,(IN1)
        ld b,1                  ; players
        bit 5,a
        jr z,_pressed
        inc b
        bit 6,a
        jr nz,_refused
_pressed:
        ld a,(credits)
        cp FREE_PLAY
        jr z,_start
        sub b
        daa
        jr c,_refused
        ld (credits),a
_start: ld a,b
        dec a
        ld (two_players),a
        jp play_game
_refused:
        pop bc
        ret

draw_title:
        call blank_screen
        xor a
        ld (player_up),a
        call show_scores
        ld de,(logo_cell)
        ld c,SURF_COLOUR
        ld l,LOGO_TILE
_logo_row:
        push de
        ld b,20
_logo_tile:
        ld a,l
        call put_tile
        inc l
        djnz _logo_tile
        pop de
        inc de
        ld a,l
        cp LOGO_TILE + 60
        jr nz,_logo_row
        call wait_frame
        ld hl,title_text
        call print_all
        call wait_frame
        ld hl,usual_names
        ld a,(DSW1)
        rlca
        jr c,_names
        ld hl,other_names
_names: call print_all
        call show_bonus_rule
        ld hl,title_places
        ld de,ghost_pixel
        ld bc,10
        ldir
        xor a
        ld (actors_hidden),a
        ret

; One frame of the title: the turtle swims along the ripples, and the crabs watch it.
animate_title:
        ld hl,pac_pixel + 1
        dec (hl)
        ld a,(hl)
        cp $D0
        ld a,RIGHT
        jr c,_look
        ld a,UP
_look:  ld hl,ghost_heading
        call set_four
        call dress_actors
        call show_credits
        jp wait_frame

show_bonus_rule:
        call bonus_life_score
        ret z
        push af
        ld hl,bonus_rule_text
        call print
        pop af
        call put_digits
        jp print_string

logo_cell:
        cell 4, 4

title_places:
        defw $CC5C, $CC74, $CC8C, $CCA4, $F03C

title_text:
        cell 0, 10
        defb SEA
        defs 28, RIPPLE_TILE
        defb 0
        text 7, 14, WHITE, "is on your tail"
        text 7, 17, WHITE, "cuts you off"
        text 7, 20, WHITE, "closes the pincer"
        text 7, 23, WHITE, "loses her nerve"
        cell 4, 26
        defb SAND, DOT_TILE, " 10 PTS    ", ENERGIZER_TILE, " 50 PTS", 0
        defw 0
usual_names:
        text 7, 13, RED, "RUDDY"
        text 7, 16, PINK, "CORAL"
        text 7, 19, CYAN, "BRINE"
        text 7, 22, ORANGE, "AMBER"
        defw 0
other_names:
        text 7, 13, RED, "NIPPER"
        text 7, 16, PINK, "SIDLER"
        text 7, 19, CYAN, "SCUTTLE"
        text 7, 22, ORANGE, "HERMIT"
        defw 0
bonus_rule_text:
        text 4, 28, GREEN, "EXTRA TURTLE AT "
        defb "000", 0
insert_coin_text:
        text 8, 31, YELLOW, "INSERT A COIN"
free_play_text:
        text 8, 31, YELLOW, "PRESS  START"
one_player_text:
        text 3, 31, YELLOW, "   PRESS START ONE    "
two_players_text:
        text 3, 31, YELLOW, "PRESS START ONE OR TWO"
demo_text:
        text 1, 35, YELLOW, "DEMO"
