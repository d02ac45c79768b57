; Checks the wait state: a read with A14 high that starts on an even T-state takes one more.
; MAME fails, as it has no wait states. The rule comes from HDL, and is untried on a real board.
;
; A read of RAM always ends just before an even T-state, so one can set the phase for the
; instruction after it. But the next such read may then absorb a wait. So a lap has the instruction
; twice, with an odd delay after one of them: exactly one of the two phase-setting reads waits.

        include "check.inc"

EVEN            equ 0
ODD             equ 1

; Opcodes
LOAD_HL         equ $7E         ; LD A,(HL)
STORE_HL        equ $77         ; LD (HL),A
LOAD            equ $3A         ; LD A,(nn)
POP_BC          equ $C1
PUSH_BC         equ $C5

SPARE           equ SCRATCH + 4 ; a stack with room for a push and an interrupt

; The instruction, starting on that phase, with HL and SP pointing to RAM.
phased  macro phase, opcode, address
        ld sp,hl
        ld a,(hl)
        if phase = ODD
        ld a,0
        endif
        defb opcode
        if opcode = LOAD
        defw address
        endif
        endm

; Expects the instruction to take `tstates`. Only LOAD has an address.
takes   macro tstates, name, phase, opcode, address
        local lap, timed
        jr timed
lap:    phased phase, opcode, address
        ld a,0
        phased phase, opcode, address
        inc de
        jp lap
timed:  ld iy,lap
        ld hl,SPARE
        call stopwatch
        ; Take off the rest of the lap but for its one wait, which halving drops.
        sub 2 * (6 + 7 + 7 * phase) + 7 + 6 + 10
        srl a
        expect tstates, name
        endm

title:  defb "WAIT STATES", 0

start:  begin
        takes 8, "LD A,(HL) even", EVEN, LOAD_HL, 0
        takes 7, "LD A,(HL) odd", ODD, LOAD_HL, 0
        takes 14, "RAM even", EVEN, LOAD, SPARE
        takes 13, "RAM odd", ODD, LOAD, SPARE
        takes 14, "Input even", EVEN, LOAD, IN1
        takes 14, "Hole even", EVEN, LOAD, $4800
        takes 13, "ROM even", EVEN, LOAD, $0000
        takes 13, "ROM mirror even", EVEN, LOAD, $8000
        takes 12, "POP even", EVEN, POP_BC, 0
        takes 11, "POP odd", ODD, POP_BC, 0
        takes 7, "LD (HL),A even", EVEN, STORE_HL, 0
        takes 7, "LD (HL),A odd", ODD, STORE_HL, 0
        takes 11, "PUSH even", EVEN, PUSH_BC, 0
        takes 11, "PUSH odd", ODD, PUSH_BC, 0
        jp finish
