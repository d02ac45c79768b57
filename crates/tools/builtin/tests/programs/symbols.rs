//! The names that let one set of debugging aids serve this game and the original.

use crate::game::at;

/// These are where the original has them.
const FIXED: &str = "
    reset=0000 frame_irq=008D pick_exit_random=291E pick_exit=2966 gap_squared=29EA
    ghost_pixel=4D00 pac_pixel=4D08 ghost_next_tile=4D0A ghost_vector=4D14 pac_vector=4D1C
    ghost_planned_vector=4D1E ghost_heading=4D28 ghost_planned_heading=4D2C pac_heading=4D30
    ghost_tile=4D31 pac_tile=4D39 pick_best_dir=4D3B pick_barred_dir=4D3D pick_from=4D3E
    pick_target=4D40 pick_candidate=4D42 pick_best_score=4D44 ghost_speed_masks=4D4E
    phase_ends=4D86 house_pace_mask=4D94 shared_dot_count=4D9F ghost_house_state=4DA0
    death_step=4DA5 energized=4DA6 ghost_frightened=4DA7 ghost_life_state=4DAC
    ghost_reverse_wanted=4DB1 elroy_1=4DB6 elroy_2=4DB7 phase_index=4DC1 phase_clock=4DC2
    pick_trial_dir=4DC7 random_state=4DC9 fright_left=4DCB machine_mode=4E00 round_step=4E04
    difficulty_cursor=4E0A dots_eaten=4E0E ghost_dot_count=4E0F level_index=4E13 lives=4E14
    credits=4E6E difficulty_start=4E73 score_p1=4E80 ghosts_eaten=4DD0 player_up=4E09";

/// These may be anywhere in the program.
const ROUTINES: &str = "
    opening_level_ready load_level_rules level_rules_done new_game_counters_ready play_frame
    house_shuffle tick_phase play_pass spend_life spend_life_done tick_fright tick_no_dot
    touch_by_tile touch_verdict touch_by_pixel step_pac begin_fright step_blinky step_pinky
    step_inky step_clyde tile_of_pixel vram_of_tile update_elroy job_loop wipe_round_ram
    aim_blinky blinky_scatter_picked blinky_chase_picked aim_pinky pinky_scatter_picked pinky_lead
    pinky_chase_picked aim_inky inky_scatter_picked inky_lead inky_pivot_known inky_chase_picked
    aim_clyde clyde_scatter_picked clyde_range_known clyde_chase_picked flee_blinky
    blinky_eyes_picked blinky_fright_picked flee_pinky pinky_eyes_picked pinky_fright_picked
    flee_inky inky_eyes_picked inky_fright_picked flee_clyde clyde_eyes_picked clyde_fright_picked
    aim_autopilot autopilot_hunt_picked autopilot_flee_picked pick_random_drawn
    pick_exit_random_done pick_random_refused pick_exit_reverse_known pick_exit_wall_known
    pick_exit_scored pick_exit_new_best pick_exit_done random_byte";

#[test]
fn variables_and_the_chooser_are_at_their_1980_addresses() {
    for (name, address) in FIXED.split_whitespace().map(|entry| entry.split_once('=').unwrap()) {
        assert_eq!(format!("{:04X}", at(name)), address, "{name}");
    }
}

#[test]
fn each_routine_has_an_address_of_its_own() {
    let mut taken = std::collections::HashMap::new();
    for name in ROUTINES.split_whitespace() {
        assert!(at(name) < 0x4000, "{name}");
        assert_eq!(taken.insert(at(name), name), None, "{name}");
    }
}
