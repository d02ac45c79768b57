; Checks the lengths of some instructions against the frame's 50,688 T-states. None of them reads
; above $3FFF, so none waits. MAME passes.

        include "check.inc"

; Starts a loop round the instruction that follows, in which HL and IX point to ROM.
time    macro
        ld iy,$ + 7
        jp $ + 3 + ROOM
lap     defl $
        endm

ROOM            equ 8           ; for the longest instruction, and the end of the loop

; Expects that instruction to take `tstates`.
takes   macro tstates, name
        inc de
        jp lap
        defs lap + ROOM - $
        ld hl,0
        ld ix,0
        call stopwatch
        sub 6 + 10              ; the INC and the JP
        expect tstates, name
        endm

title:  defb "INSTRUCTION TIMING", 0

start:  begin
        time
        nop
        takes 4, "NOP"
        time
        ld a,(hl)
        takes 7, "LD A,(HL)"
        time
        ld (SCRATCH),a
        takes 13, "LD (nn),A"
        time
        ld hl,(0)
        takes 16, "LD HL,(nn)"
        time
        ld (SCRATCH),bc
        takes 20, "LD (nn),BC"
        time
        add hl,bc
        takes 11, "ADD HL,BC"
        time
        sbc hl,bc
        takes 15, "SBC HL,BC"
        time
        jr $ + 2
        takes 12, "JR"
        time
        bit 0,(hl)
        takes 12, "BIT 0,(HL)"
        time
        ld a,(ix + 1)
        takes 19, "LD A,(IX+d)"
        time
        bit 0,(ix + 1)
        takes 20, "BIT 0,(IX+d)"
        time
        ld a,r
        takes 9, "LD A,R"
        jp finish
