; Variables and constants. Whatever the 1980 program also has is at the same address.
;
; A position is a word with Y in the low byte and X in the high. X grows leftwards and Y downwards.

RIGHT           equ 0           ; the opposite of a direction is its code XOR 2
DOWN            equ 1
LEFT            equ 2
UP              equ 3

DOT_TILE        equ $10
ENERGIZER_TILE  equ $14
LIFE_TILE       equ $15
RIPPLE_TILE     equ $16
LOGO_TILE       equ $80
WALL_TILE       equ $C0         ; every code from here up is a wall
DOOR_TILE       equ $D0
DOTS            equ 244

TURTLE_COLOUR   equ $10
WALL_COLOUR     equ $11         ; the first of four
SURF_COLOUR     equ $15
BONUS_COLOUR    equ $16         ; the first of four
RED_ZONE        equ $1A         ; colours that also mark a tile
TUNNEL          equ $1B

DOOR_PIXEL      equ $8064       ; just outside the house
DOOR_TILE_XY    equ $2E2C
HOUSE_Y         equ $7C

; machine_mode
ATTRACT         equ 1
CREDIT_IN       equ 2
IN_GAME         equ 3

FREE_PLAY       equ $FF         ; in credits

; round_step
GETTING_READY   equ 2
PLAYING         equ 3
LIFE_LOST       equ 4
MAZE_CLEARED    equ $0C

; ghost_house_state
WAITING         equ 0
IN_MAZE         equ 1
RISING          equ 2
SLIDING         equ 3

; ghost_life_state
ALIVE           equ 0
EYES            equ 1
SINKING         equ 2
PARKING         equ 3

; ghost_job
AIM_JOB         equ 1
FLEE_JOB        equ 2

; ---- Always
ghost_look              equ $4C02       ; code and colour of sprites 1-6: four ghosts,
pac_look                equ $4C0A       ; the player
bonus_look              equ $4C0C       ; and the bonus
voices                  equ $4C20       ; three of VOICE_SIZE
frame_count             equ $4C84
slots_held              equ $4C85       ; coin contacts that were closed last frame
coin_pulse              equ $4C86       ; frames left for the coin counter's coil
dot_number              equ $4C87       ; while drawing or saving the maze

; ---- One life: wipe_round_ram zeroes this page
ghost_pixel             equ $4D00       ; four words
pac_pixel               equ $4D08
ghost_next_tile         equ $4D0A       ; four words: the tile whose centre comes next
pac_next_tile           equ $4D12       ; kept only by the autopilot
ghost_vector            equ $4D14       ; four words
pac_vector              equ $4D1C
ghost_planned_vector    equ $4D1E       ; four words
pac_wanted_vector       equ $4D26
ghost_heading           equ $4D28       ; four bytes
ghost_planned_heading   equ $4D2C       ; four bytes
pac_heading             equ $4D30
ghost_tile              equ $4D31       ; four words: the tile it is on
pac_tile                equ $4D39
pick_best_dir           equ $4D3B
pac_wanted_heading      equ $4D3C
pick_barred_dir         equ $4D3D
pick_from               equ $4D3E
pick_target             equ $4D40
pick_candidate          equ $4D42
pick_best_score         equ $4D44
pac_speed_masks         equ $4D46       ; 4 bytes each: normal, energized
ghost_speed_masks       equ $4D4E       ; Elroy 2, Elroy 1; then normal, frightened, tunnel for each
phase_ends              equ $4D86       ; seven words
house_pace_mask         equ $4D94
no_dot_limit            equ $4D95
no_dot_timer            equ $4D97
ghost_in_tunnel         equ $4D99       ; four flags
pac_stall               equ $4D9D       ; passes left, less one; $FF when not eating
shared_dot_count        equ $4D9F
ghost_house_state       equ $4DA0       ; four bytes
ghost_caught            equ $4DA4       ; 1-4 while its points are shown
death_step              equ $4DA5       ; 0 alive, 1-4 caught by that ghost, 5-16 the animation
energized               equ $4DA6
ghost_frightened        equ $4DA7       ; four flags
ghost_life_state        equ $4DAC       ; four bytes
ghost_reverse_wanted    equ $4DB1       ; four flags
elroy_1                 equ $4DB6
elroy_2                 equ $4DB7
ghost_dot_limit         equ $4DB8       ; Pinky, Inky, Clyde
elroy_dots              equ $4DBB       ; two bytes
fright_length           equ $4DBD
phase_index             equ $4DC1
phase_clock             equ $4DC2
pick_trial_dir          equ $4DC7
random_state            equ $4DC9
fright_left             equ $4DCB       ; in passes: 120 to a second
ghosts_eaten            equ $4DD0
bonus_pixel             equ $4DD2
bonus_kind              equ $4DD4       ; 1-8, or 0 when there is none
ghost_job               equ $4DE0       ; four bytes
pause_left              equ $4DE4       ; frames
bonus_left              equ $4DE5       ; word: frames until the bonus, or its points, go
flash_clock             equ $4DE7       ; frames of flashing, modulo 28
actors_hidden           equ $4DE8       ; a bit for each of sprites 1-6

; ---- The machine
machine_mode            equ $4E00
round_step              equ $4E04
player_up               equ $4E09       ; 0 or 1

; ---- The player who is up; the other's copy follows
player_block            equ $4E0A
difficulty_cursor       equ $4E0A
dots_eaten              equ $4E0E
ghost_dot_count         equ $4E0F       ; Pinky, Inky, Clyde
shared_count_used       equ $4E12
level_index             equ $4E13
lives                   equ $4E14       ; counting the one in play
lives_shown             equ $4E15
dots_gone               equ $4E16       ; a bit for each dot, saved between turns
waiting_player_block    equ $4E38
PLAYER_SIZE             equ waiting_player_block - player_block

half_credit             equ $4E6C
credits                 equ $4E6E       ; BCD, or FREE_PLAY
lives_per_game          equ $4E6F
two_players             equ $4E70
cocktail                equ $4E72
difficulty_start        equ $4E73
score_p1                equ $4E80       ; three BCD bytes, lowest first; then "has had its bonus life"
score_p2                equ $4E84
high_score              equ $4E88

; ---- One ghost's fields, once select_ghost has pointed IX and IY at them
GHOST_WORDS     equ $4D00
G_Y             equ ghost_pixel - GHOST_WORDS
G_X             equ G_Y + 1
G_NEXT          equ ghost_next_tile - GHOST_WORDS
G_VECTOR        equ ghost_vector - GHOST_WORDS
G_PLAN_VECTOR   equ ghost_planned_vector - GHOST_WORDS
G_TILE          equ ghost_tile - GHOST_WORDS

GHOST_BYTES     equ $4D80       ; fields below this are reached as (iy-...)
G_HEADING       equ GHOST_BYTES - ghost_heading
G_PLAN          equ GHOST_BYTES - ghost_planned_heading
G_IN_TUNNEL     equ ghost_in_tunnel - GHOST_BYTES
G_HOUSE         equ ghost_house_state - GHOST_BYTES
G_FRIGHTENED    equ ghost_frightened - GHOST_BYTES
G_LIFE          equ ghost_life_state - GHOST_BYTES
G_REVERSE       equ ghost_reverse_wanted - GHOST_BYTES
G_JOB           equ ghost_job - GHOST_BYTES
