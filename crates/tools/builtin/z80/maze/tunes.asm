; Tunes and sound effects.

SINE    equ 0
TRIANGLE equ 1
SQUARE  equ 2
FLUTE   equ 4
REED    equ 5
BELL    equ 6
RATTLE  equ 7

; Pitches in hertz.
N_G2    equ 98
N_A2    equ 110
N_C3    equ 131
N_D3    equ 147
N_F3    equ 175
N_A3    equ 220
N_C4    equ 262
N_D4    equ 294
N_E4    equ 330
N_F4    equ 349
N_G4    equ 392
N_A4    equ 440
N_B4    equ 494
N_C5    equ 523
N_D5    equ 587
N_E5    equ 659
N_F5    equ 698
N_G5    equ 784
N_A5    equ 880
N_D6    equ 1175

; Notes of the three instruments, in beats of 10 frames.
pipe    macro hertz, beats
        step 10 * (beats), FLUTE, 14, 5, hertz, 0
        endm
squeeze macro hertz, beats
        step 10 * (beats), REED, 7, 3, hertz, 0
        endm
pluck   macro hertz, beats
        step 10 * (beats), TRIANGLE, 15, 6, hertz, 0
        endm

; A jig in D Dorian: four bars of six beats.
opening_melody:
        pipe N_D5, 2
        pipe N_A4, 1
        pipe N_D5, 1
        pipe N_E5, 1
        pipe N_F5, 1
        pipe N_E5, 2
        pipe N_C5, 1
        pipe N_G4, 2
        pipe N_C5, 1
        pipe N_B4, 1
        pipe N_D5, 1
        pipe N_G5, 1
        pipe N_A5, 1
        pipe N_E5, 1
        pipe N_C5, 1
        pipe N_D5, 2
        pipe N_A5, 1
        pipe N_D5, 3
        then 0
opening_harmony:
        squeeze N_F4, 3
        squeeze N_A4, 3
        squeeze N_G4, 3
        squeeze N_E4, 3
        squeeze N_G4, 3
        squeeze N_E4, 3
        squeeze N_F4, 3
        squeeze N_A4, 3
        then 0
opening_bass:
        pluck N_D3, 3
        pluck N_F3, 3
        pluck N_C3, 3
        pluck N_G2, 3
        pluck N_G2, 3
        pluck N_A2, 3
        pluck N_D3, 3
        pluck N_D3, 3
        then 0

cleared_tune:
        pipe N_D5, 1
        pipe N_F5, 1
        pipe N_A5, 1
        pipe N_G5, 1
        pipe N_A5, 1
        pipe N_D6, 4
        then 0
extra_life_tune:
        step 8, BELL, 14, 8, N_A5, 0
        step 8, BELL, 14, 8, N_D6, 0
        step 8, BELL, 14, 8, N_A5, 0
        step 30, BELL, 14, 7, N_D6, 0
        then 0
coin_sound:
        step 5, BELL, 12, 8, N_G5, 0
        step 24, BELL, 12, 8, N_D6, 0
        then 0
bonus_sound:
        step 5, FLUTE, 13, 0, N_D5, 12
        step 5, FLUTE, 13, 0, N_F5, 12
        step 16, FLUTE, 13, 12, N_A5, 12
        then 0

; Backings, which repeat.
slow_tide:
        step 28, TRIANGLE, 8, 5, N_D3, 0
        step 28, TRIANGLE, 8, 5, N_A2, 0
        step 28, TRIANGLE, 8, 5, N_C3, 0
        step 28, TRIANGLE, 8, 5, N_A2, 0
        then slow_tide
quick_tide:
        step 14, TRIANGLE, 10, 10, N_D3, 0
        step 14, TRIANGLE, 10, 10, N_F3, 0
        then quick_tide
scurrying:
        step 5, REED, 6, 16, N_A3, 0
        step 5, REED, 6, 16, N_D4, 0
        step 5, REED, 6, 16, N_C4, 0
        then scurrying
bubbling:
        step 4, SINE, 8, 16, N_D5, 70
        step 6, SINE, 7, 20, N_G5, 90
        then bubbling

; Effects. Dots go round these four drips.
dot_sounds:
        step 5, SINE, 11, 32, N_D5, 24
        then 0
        step 5, SINE, 11, 32, N_F5, 24
        then 0
        step 5, SINE, 11, 32, N_E5, 24
        then 0
        step 5, SINE, 11, 32, N_A4, 24
        then 0
pearl_sound:
        step 24, BELL, 15, 9, N_D4, 18
        then 0
caught_sound:
        step 4, RATTLE, 14, 32, N_A3, 0
        step 22, SQUARE, 8, 5, N_D4, 30
        then 0
death_sound:
        step 16, REED, 13, 4, N_A4, -2
        step 16, REED, 13, 4, N_F4, -2
        step 32, REED, 13, 5, N_D4, -2
        step 8, SINE, 12, 20, N_D4, 60
        step 12, SINE, 12, 16, N_A4, 70
        then 0
