; The benchmark: a program that leaves an emulator no idle time to skip.
;
; The main loop never halts or polls. It flies a swarm of motes across the tiles, sorts them, does
; some arithmetic and prints the results, wherever the beam happens to be. Once a frame, the
; interrupt moves six sprites, retunes three voices and kicks the watchdog.

        include "board.inc"

; A mote. Its places have 8 bits of fraction, and wrap round the playfield.
COLUMN          equ 0
ROW             equ 2
COLUMN_SPEED    equ 4
ROW_SPEED       equ 5
CELL            equ 6           ; where it was last drawn
MOTE_SIZE       equ 8
MOTES           equ 24

motes           equ WORK_RAM
rows            equ motes + MOTES * MOTE_SIZE   ; each mote's row, sorted
old_motes       equ rows + MOTES
seed            equ old_motes + MOTES * MOTE_SIZE
frames          equ seed + 2
laps            equ frames + 1                  ; three bytes of BCD, highest first

        org 0
        di
        ld sp,STACK_TOP
        ld (WATCHDOG),a
        call clear_screen
        ld hl,1
        ld (seed),hl
        dec l
        ld (frames),hl
        ld (laps + 1),hl
        call scatter_motes
        ld a,high vector
        ld i,a
        ld a,low vector
        out (0),a
        im 2
        ld a,1
        ld (SOUND_ENABLE),a
        ld (IRQ_ENABLE),a
        ei
        if defined POLLING
        jp poll
        endif
lap:    call fly_motes
        call sort_rows
        call show_spread
        call show_checksum
        call show_laps
        jr lap

scatter_motes:
        ld de,motes
        ld c,MOTES
_mote:  ld b,CELL
_byte:  call random
        ld (de),a
        inc de
        djnz _byte
        ex de,hl
        ld (hl),low VIDEO_RAM
        inc hl
        ld (hl),high VIDEO_RAM
        inc hl
        ex de,hl
        dec c
        jr nz,_mote
        ret

; Returns the next byte of a 16-bit xorshift generator in A. Destroys HL.
random: ld hl,(seed)
        ld a,h
        rra
        ld a,l
        rra
        xor h
        ld h,a
        ld a,l
        rra
        ld a,h
        rra
        xor l
        ld l,a
        xor h
        ld h,a
        ld (seed),hl
        ret

; Rubs out, moves and redraws every mote, and notes its row.
fly_motes:
        ld ix,motes
        ld iy,rows
        ld b,MOTES
_mote:  ld l,(ix + CELL)
        ld h,(ix + CELL + 1)
        ld (hl),0
        ld a,(ix + COLUMN)
        add a,(ix + COLUMN_SPEED)
        ld (ix + COLUMN),a
        jr nc,_down
        inc (ix + COLUMN + 1)
_down:  ld a,(ix + ROW)
        add a,(ix + ROW_SPEED)
        ld (ix + ROW),a
        jr nc,_place
        inc (ix + ROW + 1)
_place: ld a,(ix + COLUMN + 1)
        cp 28
        jr c,_draw
        xor a
        ld (ix + COLUMN + 1),a
_draw:  ld l,a
        ld h,0
        rept 5
        add hl,hl
        endm
        ld a,(ix + ROW + 1)
        and 31
        ld (iy),a
        or l
        ld l,a
        ld de,VIDEO_RAM + $40
        add hl,de
        ld (ix + CELL),l
        ld (ix + CELL + 1),h
        ld a,b
        add a,'A' - 1
        ld (hl),a
        set 2,h
        and 7
        inc a
        ld (hl),a
        ld de,MOTE_SIZE
        add ix,de
        inc iy
        djnz _mote
        ret

; A bubble sort.
sort_rows:
        ld c,MOTES - 1
_pass:  ld hl,rows
        ld b,c
_pair:  ld a,(hl)
        inc hl
        cp (hl)
        jr c,_next
        ld e,(hl)
        ld (hl),a
        dec hl
        ld (hl),e
        inc hl
_next:  djnz _pair
        dec c
        jp nz,_pass
        ret

; Prints the sum of the squares of the rows' distances from the middle one.
show_spread:
        ld de,rows
        ld hl,0
        ld b,MOTES
_mote:  push bc
        push de
        push hl
        ld a,(de)
        ld hl,rows + MOTES / 2
        sub (hl)
        jp p,_square
        neg
_square:
        call square
        pop de
        add hl,de
        pop de
        pop bc
        inc de
        djnz _mote
        ld de,VIDEO_RAM + $01C
        jr put_word

; Returns A x A in HL. Destroys B and DE.
square: ld h,a
        ld e,a
        ld l,0
        ld d,l
        ld b,8
_bit:   add hl,hl
        jr nc,_next
        add hl,de
_next:  djnz _bit
        ret

; Copies the motes, and prints a checksum of the copy.
show_checksum:
        ld hl,motes
        ld de,old_motes
        ld bc,MOTES * MOTE_SIZE
        ldir
        ex de,hl
        ld de,0
        ld b,MOTES * MOTE_SIZE
_byte:  dec hl
        ld a,(hl)
        xor e
        ld e,a
        sla e
        rl d
        jr nc,_next
        inc e
_next:  djnz _byte
        ex de,hl
        ld de,VIDEO_RAM + $008
; Prints HL in hex at cell DE.
put_word:
        ld c,CYAN
        ld a,h
        call put_digits
        ld a,l
        jp put_digits

show_laps:
        ld hl,laps + 3
        ld b,3
        scf
_count: dec hl
        ld a,(hl)
        adc a,0
        daa
        ld (hl),a
        djnz _count
        ld de,VIDEO_RAM + $3D2
        ld bc,3 * 256 + WHITE
_print: ld a,(hl)
        call put_digits
        inc hl
        djnz _print
        ret

interrupt:
        ex af,af'
        exx
        xor a
        ld (IRQ_ENABLE),a
        ld (WATCHDOG),a
        ld hl,frames
        inc (hl)
        ld c,(hl)
        call move_sprites
        call tune_voices
        if defined POLLING
        call play_frame
        endif
        ld a,1
        ld (IRQ_ENABLE),a
        exx
        ex af,af'
        ei
        ret

; Sends sprites 1-6 along slanting paths, by the frame count in C.
move_sprites:
        ld hl,SPRITE_LOOKS + 2
        ld de,SPRITE_PLACES + 2
        ld b,6
_sprite:
        ld a,c
        rrca
        and MIRROR_UP_DOWN | MIRROR_LEFT_RIGHT
        rept 4
        add a,b
        endm
        ld (hl),a
        inc l
        ld (hl),b
        inc l
        ld a,b
        rrca
        rrca
        rrca
        add a,c
        ld (de),a
        inc e
        add a,c
        ld (de),a
        inc e
        djnz _sprite
        ret

; Gives each voice its own waveform, and a pitch that rises with the frame count in C.
tune_voices:
        ld hl,VOICE_WAVE
        ld de,VOICE_PITCH
        ld b,3
_voice: ld (hl),b
        ld a,l
        add a,5
        ld l,a
        ex de,hl
        ld (hl),c
        inc l
        ld a,c
        rept 4
        rrca
        endm
        ld (hl),a
        inc l
        ld (hl),b
        inc l
        ld (hl),0
        inc l
        ld (hl),8               ; the volume
        inc l
        ex de,hl
        djnz _voice
        ret

        include "text.asm"

        org ($ + 1) & $FFFE
vector: defw interrupt
