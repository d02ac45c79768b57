; A game, from the start button to "game over".

play_game:
        ld sp,STACK_TOP
        ld a,IN_GAME
        ld (machine_mode),a
        xor a
        ld (round_step),a
        ld (player_up),a
        ld hl,score_p1
        ld b,8
        call fill
        call reset_player
new_game_counters_ready:
        ld hl,player_block
        ld de,waiting_player_block
        ld bc,PLAYER_SIZE
        ldir
        ld a,(two_players)
        ld hl,waiting_player_block + lives - player_block
        or a
        jr nz,opening_level_ready
        ld (hl),a
opening_level_ready:
        call play_opening_tune
        call draw_pool
        ld b,190
        jr next_life

next_turn:
        call draw_pool
        ld b,100
; Shows the actors for B frames, and plays.
next_life:
        push bc
        call set_up_life
        call wait_frame         ; the two would not fit in one
        call announce_turn
        pop bc
        call wait_frames
        ld hl,no_message
        call print_all
        call play_life
        cp MAZE_CLEARED
        jr nz,lose_life
        call flash_pool
        call next_level
        jr next_turn

lose_life:
        ld a,1
        ld (shared_count_used),a
        call save_dots
spend_life:
        ld hl,lives
        dec (hl)
        inc hl
        dec (hl)                ; lives_shown
spend_life_done:
        ld a,(lives)
        or a
        call z,game_over
        ld a,(waiting_player_block + lives - player_block)
        or a
        jr nz,_change_turn
        ld a,(lives)
        or a
        jr z,_all_out
        ld b,100
        jr next_life
_change_turn:
        call swap_players
        jr next_turn
_all_out:
        call has_paid
        jp c,offer_game
        jp attract

; Plays until the life is lost or the maze is cleared, and returns which in A.
play_life:
        ld a,PLAYING
        ld (round_step),a
job_loop:
        call wait_frame
        ld hl,ghost_job
        call any_of_four
        ld hl,run_jobs
        jr nz,_work
        ld hl,show_progress     ; it can wait for a frame with no decisions
_work:  call call_hl
        ld a,(round_step)
        cp PLAYING
        jr z,job_loop
        call wait_frame
        call show_progress
        ld a,(round_step)
        ret

reset_player:
        xor a
        ld hl,player_block
        ld b,PLAYER_SIZE
        call fill
        ld hl,(difficulty_start)
        ld (difficulty_cursor),hl
        ld a,(lives_per_game)
        ld (lives),a
        dec a
        ld (lives_shown),a
        ret

next_level:
        xor a
        ld hl,dots_eaten        ; and the house's counters
        ld b,level_index - dots_eaten
        call fill
        inc (hl)                ; level_index
        ld hl,dots_gone
        ld b,waiting_player_block - dots_gone
        call fill
        ld hl,(difficulty_cursor)
        ld a,(hl)
        cp LAST_RULES
        ret z
        inc hl
        ld (difficulty_cursor),hl
        ret

swap_players:
        ld hl,player_up
        ld a,(hl)
        xor 1
        ld (hl),a
        ld hl,player_block
        ld de,waiting_player_block
        ld b,PLAYER_SIZE
_swap:  ld c,(hl)
        ld a,(de)
        ld (hl),a
        ld a,c
        ld (de),a
        inc hl
        inc de
        djnz _swap
        ret

announce_turn:
        call show_lives
        call show_level
        ld hl,ready_text
        ld a,(two_players)
        or a
        jp z,print
        ld hl,player_text
        call print
        ld a,(player_up)
        inc a
        jp put_digit

game_over:
        ld hl,game_over_text
        call print
        ld b,150
        jp wait_frames

; Sets B bytes from HL to A, and leaves HL past them.
set_four:
        ld b,4
fill:   ld (hl),a
        inc hl
        djnz fill
        ret

ready_text:
        text 10, 20, GREEN, "DIVE IN!"
player_text:
        text 10, 20, GREEN, "PLAYER "
game_over_text:
        text 9, 20, RED, "GAME  OVER"
no_message:
        text 9, 20, SAND, "          "
        defw 0
