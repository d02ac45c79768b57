; A test card: every ink, the font, six moving sprites, the inputs and switches, and a tone from
; each voice in turn.

        include "board.inc"

frame_count     equ WORK_RAM    ; word
SOLID_TILE      equ 3
CRAB_SPRITE     equ $10
TONE_VOLUME     equ 6

        org 0
reset:  di
        ld sp,STACK_TOP
        im 1
        jp start

        org $38
frame_irq:
        xor a
        ld (IRQ_ENABLE),a
        ld (WATCHDOG),a
        ld hl,(frame_count)
        inc hl
        ld (frame_count),hl
        call move_sprites
        call play_tones
        call show_inputs
        ld a,1
        ld (IRQ_ENABLE),a
        ei
        ret

start:  ld hl,0
        ld (frame_count),hl
        ld hl,VOICE_PITCH - 1   ; silence the voices, and park the sprites off the screen
        ld b,32
_zero:  ld (hl),0
        inc hl
        djnz _zero
        ld hl,SPRITE_LOOKS
        ld b,16
_blank: ld (hl),0
        inc hl
        djnz _blank
        call clear_screen
        ld hl,captions
        call print_all
        call draw_inks
        call draw_font
        ld a,1
        ld (SOUND_ENABLE),a
        ld (IRQ_ENABLE),a
        ei
idle:   halt
        jr idle

; Two rows of bars, in inks 1 to 14.
draw_inks:
        ld de,(inks_cell)
        call _row
        ld de,(inks_cell)
        inc de
_row:   ld c,1
_bar:   ld a,SOLID_TILE
        call put_tile
        ld a,SOLID_TILE
        call put_tile
        inc c
        ld a,c
        cp 15
        jr nz,_bar
        ret

; ASCII, 24 to a row.
draw_font:
        ld de,(font_cell)
        ld c,WHITE
        ld l,' '
_row:   push de
        ld b,24
_glyph: ld a,l
        call put_tile
        inc l
        djnz _glyph
        pop de
        inc de
        bit 7,l
        jr z,_row
        ret

; Six crabs cross the screen, each a little higher than the last.
move_sprites:
        ld ix,SPRITE_LOOKS + 2
        ld hl,SPRITE_PLACES + 2
        ld a,(frame_count)
        ld d,a                  ; leftwards
        ld e,116                ; upwards
        rrca
        and 4                   ; change pose every 8 frames
        add a,4 * (CRAB_SPRITE + 4)
        ld c,a
        ld b,RED
_sprite:
        ld (ix+0),c
        ld (ix+1),b
        ld (hl),d
        inc hl
        ld (hl),e
        inc hl
        inc ix
        inc ix
        ld a,d
        add a,42
        ld d,a
        ld a,e
        add a,5
        ld e,a
        inc b
        ld a,b
        cp RED + 6
        jr nz,_sprite
        ret

; Each voice sounds for 64 frames, and then all rest for 64.
play_tones:
        ld a,(frame_count)
        rlca
        rlca
        and 3
        ld c,a                  ; voices to go before the one that sounds
        ld ix,VOICE_WAVE
        ld hl,tones
        ld b,3
_voice: ld (ix+0),0             ; the sine
        push ix
        pop de
        ld a,e
        add a,VOICE_PITCH - VOICE_WAVE
        ld e,a
        push bc
        ld bc,4
        ldir
        pop bc
        ld a,c
        or a
        ld a,TONE_VOLUME
        jr z,_volume
        xor a
_volume:
        ld (de),a
        dec c
        ld de,5
        add ix,de
        djnz _voice
        ret

; Lights the name of each closed contact and of the voice that sounds, and shows the ports.
show_inputs:
        ld hl,in0_names
        ld a,(IN0)
        call light_names
        ld a,(IN1)
        call light_names
        ld a,(frame_count)
        rlca
        rlca
        and 3
        ld b,a
        inc b
        ld a,%01111111
_shift: rlca
        djnz _shift
        ld b,3
        call light_some
        ld hl,port_captions
        ld a,(IN0)
        call _port
        ld a,(IN1)
        call _port
        ld a,(DSW1)
_port:  push af
        call print
        pop af
        jp put_digits

; Prints eight `text` lines from HL: yellow for each 0 bit of A, from bit 0 up, and otherwise dim.
light_names:
        ld b,8
light_some:
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld c,(hl)
        inc hl
        rrca
        jr c,_print
        ld c,YELLOW
_print: push af
        call print_string
        pop af
        djnz light_some
        ret

; 440, 550 and 660 Hz, as nibbles.
tones:  defb $C, $2, $1, $0
        defb $7, $7, $1, $0
        defb $3, $C, $1, $0

inks_cell:
        cell 0, 3
font_cell:
        cell 2, 6

captions:
        text 5, 0, WHITE, "PACBOARD TEST CARD"
        text 0, 1, SEA, "+--------------------------+"
        text 0, 34, SEA, "+--------------------------+"
        text 2, 35, WHITE, "Press F1 to see the keys"
        defw 0

DIM     equ $0F
in0_names:
        text 1, 23, DIM, "UP"
        text 4, 23, DIM, "LEFT"
        text 9, 23, DIM, "RIGHT"
        text 15, 23, DIM, "DOWN"
        text 20, 23, DIM, "RACK"
        text 1, 24, DIM, "COIN1"
        text 7, 24, DIM, "COIN2"
        text 13, 24, DIM, "SERVICE"
in1_names:
        text 1, 26, DIM, "UP2"
        text 5, 26, DIM, "LEFT2"
        text 11, 26, DIM, "RIGHT2"
        text 18, 26, DIM, "DOWN2"
        text 1, 27, DIM, "TEST"
        text 6, 27, DIM, "START1"
        text 13, 27, DIM, "START2"
        text 20, 27, DIM, "TABLE"
voice_names:
        text 1, 32, DIM, "1:440Hz"
        text 10, 32, DIM, "2:550Hz"
        text 19, 32, DIM, "3:660Hz"
port_captions:
        text 1, 29, CYAN, "IN0 "
        text 10, 29, CYAN, "IN1 "
        text 19, 29, CYAN, "DSW1 "

        include "text.asm"
