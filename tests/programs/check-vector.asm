; Checks that an OUT to any port loads the interrupt vector. MAME fails: it listens to port 0 only.

        include "check.inc"

; Expects the vector written to `port` to replace the one at port 0.
loads   macro port, name
        ld bc,port
        call try_port
        expect 1, name
        endm

title:  defb "VECTOR LATCH", 0

start:  begin
        loads $0000, "Port $0000"
        loads $A500, "Port $A500"
        loads $0001, "Port $0001"
        loads $0080, "Port $0080"
        loads $FFFF, "Port $FFFF"
        jp finish

; Returns 1 in A if an interrupt follows the vector written to port BC, and 0 if not.
try_port:
        vector entries
        ld a,low (entries + 2)
        out (c),a
        call arm
        ei
        halt
        ret

old:    xor a
        ret
new:    ld a,1
        ret

        org ($ + 3) & $FFFC     ; both in one page
entries:
        defw old, new
