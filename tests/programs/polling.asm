; The benchmark of a program that idles as the original does: it never halts, but polls a queue of
; jobs. It is the busy program, with the motes flown by the interrupt. That takes about a third of
; the frame, and queues a short job in one frame out of four.

POLLING         equ 1
next_job        equ laps + 3    ; where the main loop looks
job             equ next_job + 2
NO_JOB          equ $FF

        include "busy.asm"

poll:   ld hl,job
        ld (next_job),hl
_done:  ld (hl),NO_JOB
_wait:  ld hl,(next_job)
        ld a,(hl)
        and a
        jp m,_wait
        call show_laps
        ld hl,(next_job)
        jr _done

play_frame:
        call fly_motes
        ld de,rows
        ld c,12
_row:   ld a,(de)
        push de
        call square
        pop de
        inc de
        dec c
        jr nz,_row
        ld a,(frames)
        and 3
        ret nz
        ld (job),a
        ret
