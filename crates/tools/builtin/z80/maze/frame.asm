; Power-on, and what happens in every frame whatever is on the screen.

        org 0
reset:  di
        ld sp,STACK_TOP
        im 1
        jp start

        org $38
        jp frame_irq

; The row of level_rules that each level uses. The last one repeats for ever.
LAST_RULES      equ 20
        org $68
normal_levels:
        defb 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, LAST_RULES
hard_levels:
        defb 1, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, LAST_RULES

frame_irq:
        push af
        push bc
        push de
        push hl
        push ix
        push iy
        xor a
        ld (IRQ_ENABLE),a
        ld (WATCHDOG),a
        call show_sprites       ; first, while the beam is still off the screen
        ld hl,frame_count
        inc (hl)
        call take_coins
        ld a,(round_step)
        cp PLAYING
        call z,play_frame
        call play_voices
        ld a,1
        ld (IRQ_ENABLE),a
        pop iy
        pop ix
        pop hl
        pop de
        pop bc
        pop af
        ei
        ret

start:  ld hl,WORK_RAM
        ld de,WORK_RAM + 1
        ld bc,$3FF
        ld (hl),0
        ldir
        ld hl,VOICE_PITCH - 1   ; the sound registers and sprite places power up as anything
        ld b,32
_zero:  ld (hl),0
        inc hl
        djnz _zero
        call clear_screen
        call read_switches
        ld a,1
        ld (SOUND_ENABLE),a
        ld (COIN_LOCKOUT),a
        ld (IRQ_ENABLE),a
        ei
        jp attract

read_switches:
        ld a,(DSW1)
        ld b,a
        and %11
        jr nz,_lives
        ld a,FREE_PLAY
        ld (credits),a
_lives: ld a,b
        rrca
        rrca
        and %11
        cp 3                    ; 0, 1, 2, 3 mean 1, 2, 3, 5
        sbc a,-2
        ld (lives_per_game),a
        ld hl,normal_levels
        bit 6,b
        jr nz,_cabinet
        ld hl,hard_levels
_cabinet:
        ld (difficulty_start),hl
        ld a,(IN1)
        cpl
        rlca
        and 1
        ld (cocktail),a
        ret

; Counts each coin contact as it closes.
take_coins:
        ld hl,coin_pulse
        ld a,(hl)
        or a
        jr z,_coil
        dec (hl)
        ld a,1
_coil:  ld (COIN_COUNTER),a
        ld hl,slots_held
        ld a,(IN0)
        ld b,a
        or (hl)
        cpl                     ; closed now, but not last frame
        ld c,a
        ld a,b
        cpl
        and %11100000
        ld (hl),a
        bit 5,c
        call nz,take_coin
        bit 6,c
        call nz,take_coin
        bit 7,c
        ret z
        jr add_credit           ; the service button gives one, whatever the price

take_coin:
        ld a,6
        ld (coin_pulse),a
        ld hl,coin_sound
        call start_tune
        ld a,(DSW1)
        and %11
        cp 2
        jr c,add_credit
        jr z,_two_credits
        ld hl,half_credit
        ld a,(hl)
        xor 1
        ld (hl),a
        jr z,add_credit
        ret
_two_credits:
        call add_credit
add_credit:
        ld hl,credits
        ld a,(hl)
        cp $99
        ret nc                  ; full, or free play
        add a,1
        daa
        ld (hl),a
        ret

; Waits B frames.
wait_frames:
        call wait_frame
        djnz wait_frames
        ret

; Waits for the next frame. Outside a game, a start button or a first credit abandons the caller.
; As every screen waits here, no press is ever missed. Destroys A.
wait_frame:
        halt
        ld a,(machine_mode)
        cp IN_GAME
        ret z
        call poll_start
        call is_demo
        ret nz
        call has_paid
        ret nc
        jp offer_game

; Sets carry if there are credits that were paid for: neither none, nor free play. Destroys A.
has_paid:
        ld a,(credits)
        dec a
        cp FREE_PLAY - 1
        ret
