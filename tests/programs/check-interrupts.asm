; Checks the three interrupt modes, and the flip-flop that drives /INT. MAME passes.

        include "check.inc"

RST_10          equ $D7
RST_28          equ $EF

; Sets the vector, waits for an interrupt, and leaves in A what its handler did.
take    macro byte
        ld a,byte
        out (0),a
        call arm
        ei
        halt
        endm

title:  defb "INTERRUPTS", 0

start:  begin
        im 0
        take RST_10
        expect $10, "Mode 0, RST $10"
        take RST_28
        expect $28, "Mode 0, RST $28"
        im 1
        take RST_10
        expect $38, "Mode 1"
        im 2
        ld a,high even_entry
        ld i,a
        take low even_entry
        expect $10, "Mode 2"
        take low odd_entry
        expect $28, "Mode 2, odd vector"

        take low return_entry
after_halt:
        expect low after_halt, "Returns past HALT"
        take low iff_entry
        expect 0, "Handler starts DI"

        call await_vblank
        call count_entries
        expect 3, "Outlasts ack"

        call await_vblank
        ld b,0
linger: rept 16                 ; 77 T-states a lap, so 100 lines in all
        nop
        endm
        djnz linger
        call count_entries
        expect 3, "Outlasts blank"

        call await_vblank
        call disarm
        call count_entries
        expect 0, "0 withdraws it"

        call await_vblank
        call disarm
        pause 1
        call arm                ; early in a vertical blank
        call count_entries
        expect 0, "Needs an edge"

        call await_vblank
        vector copy_entry
        xor a
        ld b,a
        ei
        inc b
        inc b
        di
        expect 1, "One step after EI"
        jp finish

; Enables interrupts for a moment, and returns in A how many were taken. The third is the last.
count_entries:
        vector count_entry
        xor a
        ei
        nop
        di
        ret

count:  inc a
        cp 3
        ret z
        ei                      ; with nothing done to withdraw the interrupt
        ret

copy_b: ld a,b
        ret

read_return:
        pop hl
        ld a,l
        jp (hl)

read_iff:
        ld a,i
        ld a,0
        ret po
        inc a
        ret

        org ($ + 15) & $FFF0    ; all in one page
even_entry:     defw $10
return_entry:   defw read_return
iff_entry:      defw read_iff
count_entry:    defw count
copy_entry:     defw copy_b
                defb 0
odd_entry:      defw $28

; These restarts return their own addresses in A.
        irp address, $10, $28, $38
        org address
        ld a,address
        ret
        endm
