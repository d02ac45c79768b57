; Power-on and the interrupt's entry, for calls.c.

        .module start
        .globl  _main, _on_frame

        .area   _HEADER (ABS)
        .org    0x0000
        ld      sp, #0x4FC0
        im      1
        ld      a, #1
        ld      (0x5000), a
        ei
        call    _main

        .org    0x0038
        jp      _on_frame

        .area   _CODE
        .area   _HOME
        .area   _DATA
