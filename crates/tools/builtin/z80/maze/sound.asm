; The sound driver. Each voice plays a list of steps: voice 1 tunes, 2 the backing and 3 effects.

; One step: a pitch that may slide, at a volume that may fade by sixteenths, each frame.
step    macro frames, wave, volume, fade, hertz, slide
        defb frames, wave, 16 * (volume) + 8, fade
        defw (hertz) * 28 / 41, slide
        endm
STEP_SIZE       equ 8

; The end of a list: go on at another step, or at 0 to fall silent.
then    macro next
        defb 0
        defw next
        endm
SOUND_OF_ONE_STEP equ STEP_SIZE + 3

; A voice in RAM is a copy of its step, and then these.
V_FRAMES        equ 0
V_WAVE          equ 1
V_VOLUME        equ 2
V_FADE          equ 3
V_PITCH         equ 4
V_SLIDE         equ 6
V_NEXT          equ 8
V_LIST          equ 10
VOICE_SIZE      equ 12

; Each of these starts the list at HL, and destroys A. The demo is silent, but for a coin's tune.
start_tune:
        ld (voices + V_NEXT),hl
        xor a
        ld (voices + V_FRAMES),a
        ret
start_backing:
        call is_demo
        ret z
        ld (voices + VOICE_SIZE + V_LIST),hl
        ld (voices + VOICE_SIZE + V_NEXT),hl
        xor a
        ld (voices + VOICE_SIZE + V_FRAMES),a
        ret
start_effect:
        call is_demo
        ret z
        ld (voices + 2 * VOICE_SIZE + V_NEXT),hl
        xor a
        ld (voices + 2 * VOICE_SIZE + V_FRAMES),a
        ret

; Starts the list at HL on the first voice, unless this is the demo. Destroys A.
start_fanfare:
        call is_demo
        ret z
        jr start_tune

stop_backing:
        ld hl,0
        jr start_backing

play_opening_tune:
        ld hl,opening_melody
        call start_tune
        ld hl,opening_bass
        call start_backing
        ld hl,opening_harmony
        jr start_effect

; The backing follows the ghosts' mood.
choose_backing:
        call any_eyes
        ld hl,bubbling
        jr nz,_chosen
        ld a,(energized)
        or a
        ld hl,scurrying
        jr nz,_chosen
        ld a,(elroy_1)
        or a
        ld hl,quick_tide
        jr nz,_chosen
        ld hl,slow_tide
_chosen:
        ld a,(death_step)
        or a
        ret nz
        ld de,(voices + VOICE_SIZE + V_LIST)
        sbc hl,de
        ret z
        add hl,de
        jr start_backing

play_voices:
        ld ix,voices
        ld iy,VOICE_WAVE
        ld b,3
_voice: push bc
        call advance_voice
        call write_voice
        ld bc,VOICE_SIZE
        add ix,bc
        ld c,5
        add iy,bc
        pop bc
        djnz _voice
        ret

advance_voice:
        ld a,(ix+V_FRAMES)
        cp 2
        jr c,_next_step
        dec (ix+V_FRAMES)
        ld a,(ix+V_VOLUME)
        sub (ix+V_FADE)
        jr nc,_faded
        xor a
_faded: ld (ix+V_VOLUME),a
        ld a,(ix+V_PITCH)
        add a,(ix+V_SLIDE)
        ld (ix+V_PITCH),a
        ld a,(ix+V_PITCH+1)
        adc a,(ix+V_SLIDE+1)
        ld (ix+V_PITCH+1),a
        ret
_next_step:
        ld l,(ix+V_NEXT)
        ld h,(ix+V_NEXT+1)
_follow:
        ld (ix+V_VOLUME),0
        ld a,h
        or l
        jr z,_remember
        ld a,(hl)
        or a
        jr nz,_copy
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        jr _follow
_copy:  push ix
        pop de
        ld bc,STEP_SIZE
        ldir
_remember:
        ld (ix+V_NEXT),l
        ld (ix+V_NEXT+1),h
        ret

; The chip takes the low four bits of each write.
write_voice:
        ld a,(ix+V_WAVE)
        ld (iy+0),a
        ld a,(ix+V_PITCH)
        ld (iy+12),a
        call high_nibble
        ld (iy+13),a
        ld a,(ix+V_PITCH+1)
        ld (iy+14),a
        call high_nibble
        ld (iy+15),a
        ld a,(ix+V_VOLUME)
        call high_nibble
        ld (iy+16),a
        ret

high_nibble:
        rrca
        rrca
        rrca
        rrca
        ret
