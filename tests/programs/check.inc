; What the check-*.asm programs share: a report, on the screen and the test console, and a stopwatch.
;
; A program includes this first, and defines `start` and `title`. It uses `begin`, then `expect`
; for each fact, and jumps to `finish`. The restart addresses $08-$38 are its own.

        include "board.inc"

; The real board ignores both.
CONSOLE         equ $50A0       ; prints a character
VERDICT         equ $50A1       ; 'P' or 'F'

FRAME           equ 50688       ; T-states
NAME_WIDTH      equ 19
FIRST_LINE      equ VIDEO_RAM + $3A0
LAST_LINE       equ FIRST_LINE + 31

line            equ WORK_RAM    ; the first cell of the report's next line
failures        equ line + 2
SCRATCH         equ failures + 1        ; from here on, work RAM is the program's

; Reports whether A holds `value`. Destroys AF, BC, DE and HL.
expect  macro value, name
        call report
        defb value, name, 0
        endm

; Waits for this many frames by counting T-states, with no kick. Destroys AF and BC.
pause   macro frames
        local again
        ld bc,FRAME / 26 * (frames)
again:  dec bc
        ld a,b
        or c
        jr nz,again
        endm

; Has interrupts in mode 2 go through the word at `entry`. Destroys A.
vector  macro entry
        ld a,high (entry)
        ld i,a
        ld a,low (entry)
        out (0),a
        im 2
        endm

        org 0
        jp start

        org $40
; Sets up the stack, and starts the report. It returns to the address in IY, as there was no stack.
open_report:
        ld sp,STACK_TOP
        call disarm
        ld (WATCHDOG),a
        ld (failures),a
        call clear_screen
        ld hl,SPRITE_LOOKS
        ld b,16
_hide:  ld (hl),a               ; colour 0 is clear
        inc l
        djnz _hide
        ld de,FIRST_LINE
        ld (line),de
        ld hl,title
        ld c,YELLOW
        call print_string
        call end_line
        jp (iy)

begin   macro
        local back
        ld iy,back
        jp open_report
back:
        endm

; Compares A with the byte after the call, and prints the result under the name that follows it.
report: ld (WATCHDOG),a
        pop hl
        ld b,(hl)
        inc hl
        ld c,a
        push bc
        ld de,(line)
        ld c,WHITE
        call print_string
        ex (sp),hl              ; H is what was wanted, and L what was found
        ld de,(line)
        ld b,NAME_WIDTH
_tab:   call cell_right
        djnz _tab
        ld a,l
        cp h
        jr nz,_wrong
        ld hl,_ok
        ld c,GREEN
        call print_string
        jr end_line
_wrong: ld c,RED
        call put_digits
        ld b,h
        ld hl,_not
        call print_string
        ld a,b
        call put_digits
        ld hl,failures
        inc (hl)
        jr end_line
_ok:    defb "ok", 0
_not:   defb " not ", 0

; Copies the line to the console as far as cell DE, and moves down.
end_line:
        ld b,e
        ld c,d
        ld de,(line)
_cell:  ld a,(de)
        or a
        jr nz,_print
        ld a,' '
_print: ld (CONSOLE),a
        call cell_right
        ld a,e
        cp b
        jr nz,_cell
        ld a,d
        cp c
        jr nz,_cell
        ld a,10
        ld (CONSOLE),a
        ld hl,line
        inc (hl)
        ret

; Gives the verdict, and leaves it on the screen.
finish: di
        ld hl,_pass
        ld c,GREEN
        ld a,(failures)
        or a
        jr z,_show
        ld hl,_fail
        ld c,RED
_show:  ld de,LAST_LINE
        ld (line),de
        call print_string
        call end_line
        ld a,(LAST_LINE)
        ld (VERDICT),a
_rest:  ld (WATCHDOG),a
        jr _rest
_pass:  defb "PASS", 0
_fail:  defb "FAIL", 0

; Withdraws any interrupt, and lets the next vertical blank raise one. Destroys A.
arm:    call disarm
        inc a
        ld (IRQ_ENABLE),a
        ret

; Withdraws any interrupt, and allows no more. Returns 0 in A.
disarm: xor a
        ld (IRQ_ENABLE),a
        ret

; Returns just after vertical blank begins, with interrupts disabled but one still pending.
; Destroys A, I and the vector.
await_vblank:
        vector woken_entry
        call arm
        ei
        halt
woken:  ret                     ; once from the interrupt, and once more to the caller
woken_entry:
        defw woken

; Returns in A the T-states in a lap of the endless loop at IY, from its laps in a frame. The loop
; counts them in DE, and a lap must take under 100. Call this with nothing else on the stack.
STOPWATCH_DELAY equ 170         ; from vertical blank to the first lap
stopwatch:
        call await_vblank
        vector stop_entry
        call arm
        ld de,0
        ei
        jp (iy)
stop:   ld sp,STACK_TOP - 2     ; the loop may have moved it
        ld h,d
        ld l,e
        srl h
        rr l
        ld bc,FRAME - STOPWATCH_DELAY
        add hl,bc               ; with half a divisor added, to round
        xor a
_divide:
        sbc hl,de
        ret c
        inc a
        jr nz,_divide
        ret
stop_entry:
        defw stop

        include "text.asm"
