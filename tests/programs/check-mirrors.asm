; Checks the address decoding: ROM, RAM, the hole and the registers, through their mirrors.
; MAME passes. A real board may fail "Hole reads $BF", as nothing drives the bus there.

        include "check.inc"

HIDDEN_CELL     equ $01F        ; an offset in video RAM that is never shown

; Expects a byte written at `to` to be read at `from`.
same    macro to, from, value, name
        xor a
        ld (from),a
        ld a,value
        ld (to),a
        ld a,(from)
        expect value, name
        endm

; Expects two input addresses to agree.
alike   macro first, second, name
        ld a,(first)
        ld hl,second
        xor (hl)
        expect 0, name
        endm

; Expects `taken` interrupts, 0 or 1, after that write to a latch that was clear.
enables macro taken, address, value, name
        call disarm
        ld a,value
        ld (address),a
        call await_interrupt
        expect taken, name
        endm

title:  defb "MIRRORS", 0
marker: defb $A7

start:  begin
        ld a,(marker + $8000)
        expect $A7, "ROM at $8000"
        xor a
        ld (marker),a
        ld a,(marker)
        expect $A7, "ROM is read-only"

        same $6000 + HIDDEN_CELL, $4000 + HIDDEN_CELL, $11, "Tiles at $6000"
        same $4000 + HIDDEN_CELL, $C000 + HIDDEN_CELL, $22, "Tiles at $C000"
        same $E400 + HIDDEN_CELL, $4400 + HIDDEN_CELL, $E3, "Colours at $E400"
        same SCRATCH + $2000, SCRATCH + $8000, $44, "RAM at $6C00"
        same SCRATCH, SCRATCH + $A000, $55, "RAM at $EC00"

        ld (SCRATCH),a
        ld b,a
        cpl
        ld (SCRATCH - $400),a
        ld a,(SCRATCH)
        xor b
        expect 0, "Hole is not RAM"
        ld a,($EBFF)
        expect $BF, "Hole reads $BF"

        alike IN0, $7F3F, "IN0 at $7F3F"
        alike IN1, $D57F, "IN1 at $D57F"
        alike DSW1, $FABF, "DSW1 at $FABF"

        enables 1, $5038, 1, "Latch at $5038"
        enables 1, $F708, 1, "Latch at $F708"
        enables 0, $5002, 1, "$5002 is apart"
        enables 0, $5000, $FE, "Only D0 counts"

        ld e,20                 ; a reset would keep the program from ever getting past this
kick:   ld ($FFFF),a
        pause 1
        dec e
        jr nz,kick
        ld a,e
        expect 0, "Watchdog at $FFFF"
        jp finish

; Returns 1 in A if an interrupt comes within two frames, and 0 if not.
await_interrupt:
        vector count_entry
        ld e,0
        ei
        pause 2
        di
        ld a,e
        ret
count:  inc e
        ret
count_entry:
        defw count
