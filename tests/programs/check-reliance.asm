; Checks everything that the 1980 program is documented to need of the board in order to boot and
; play. Leave the controls alone, with the test switches off and an upright cabinet. MAME passes.

        include "check.inc"

ticks           equ SCRATCH

; Runs `action` on each byte of RAM with a pattern in A, inverted by C. Uses no stack.
sweep   macro action
        local byte, more
        ld hl,VIDEO_RAM
byte:   ld (WATCHDOG),a
        ld a,l
        add a,h
        xor c
        if action = FILL
        ld (hl),a
        else
        xor (hl)
        or e
        ld e,a
        endif
        inc hl
        ld a,h
        cp $48
        jr nz,more
        ld h,high WORK_RAM
more:   cp $50
        jr nz,byte
        endm

FILL            equ 0
COMPARE         equ 1           ; sets the bits of E that were ever wrong

title:  defb "WHAT THE GAME RELIES ON", 0

; Nothing is assumed of RAM, and SP is as power-on left it until the first interrupt has come.
start:  ld de,0
        ld c,e
        sweep FILL
        sweep COMPARE
        dec c
        sweep FILL
        sweep COMPARE
        ld d,e
        ld e,0
        vector first_entry
        xor a
        ld (IRQ_ENABLE),a
        inc a
        ld (IRQ_ENABLE),a
        ei
        halt
lost:   jr lost                 ; the handler never returns, so this starves the watchdog

first_interrupt:
        sweep COMPARE
        ld sp,in_rom
        pop ix
        exx                     ; the report leaves the other registers alone
        begin
        exx
        ld a,d
        exx
        expect 0, "RAM has 8 bits"
        exx
        ld a,e
        exx
        expect 0, "Push with no stack"
        push ix
        pop af
        expect $C5, "Stack in ROM"

        ld a,(IN0)
        expect $FF, "IN0 idles high"
        ld a,(IN1)
        expect $FF, "IN1 idles high"

        ld hl,$C3C2             ; the top right corner
        ld (hl),'*'
        ld a,($43C2)
        expect '*', "Top row at $C3C2"
        ld hl,$C402             ; the colour of a cell in the bottom rows
        ld (hl),SEA
        ld a,($4402)
        expect SEA, "Colour at $C402"

        ld hl,$4800
        ld bc,$40 * 256
_hole:  ld (hl),$1B
        ld a,(hl)
        cp $1B                  ; Pac-Man would take this for a tunnel
        jr z,_bad
        bit 6,a                 ; and Ms. Pac-Man this
        jr z,_next
_bad:   inc c
_next:  inc l
        djnz _hole
        ld a,c
        expect 0, "Hole is no tunnel"

        ; A reset would keep the program from ever getting past this.
        ld e,0
gap:    ld a,e
        ld (WATCHDOG),a
        pause 6
        ld a,e
        add a,$55
        ld e,a
        jr nc,gap
        expect $54, "Kicks 6 apart"

        call await_vblank
        vector tick_entry       ; once only, for all that follows
        call arm
        call count_ticks
        expect 20, "One tick a frame"
        call disarm
        ld (WATCHDOG),a
        ld (ticks),a
        ei
        pause 5
        ld a,(ticks)
        expect 0, "No tick if gated"
        call arm
        call count_ticks
        expect 20, "Vector is kept"
        jp finish

; Returns in A the interrupts in 20 frames and a little, with only their handler to kick.
count_ticks:
        ei
        halt
        xor a
        ld (ticks),a
        pause 20
        di
        ld a,(ticks)
        ret

tick:   push af
        xor a
        ld (IRQ_ENABLE),a
        ld (WATCHDOG),a
        ld a,(ticks)
        inc a
        ld (ticks),a
        ld a,1
        ld (IRQ_ENABLE),a
        pop af
        ei
        ret                     ; not RETI

in_rom:         defw $C53A
first_entry:    defw first_interrupt
tick_entry:     defw tick
