/**
 * The names that each standard library had in release 0.1.0. A model of that time may rely on their being shared with
 * it, so they never become private. Never add to these lists: a name that is not here gives way to a user's own.
 */
export const RELEASED_NAMES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    awareness: `Agent Belief Info Phase always attention belief belief_decay belief_goal belief_input belief_speed
      belief_steepness belief_threshold comprehension connection decay_of depth earlier_of future in_graph
      latest_belief logistic minimal_activation observation out_of_time past perceives perception phase present prior
      projection slowness speed_of steepness_of th threshold_of time_limit turn update_belief update_time
      updated_belief`,
    networks: `Combination Node advanced_logistic aggregated alogistic combination default_speed eucl euclidean
      fixed_speed hebb hebbian impact_on level level_of link link_strength scaled_sum simple_logistic slogistic
      speed speed_at ssum update_node weight`,
    scream: `ScreamAction ScreamAgent ScreamConcept ScreamEmotion ScreamInstance ScreamProfile ScreamSetting
      action_rank activation association choice context cue dormant emotion none over_capacity profile raw
      scream_active scream_alpha_period scream_applies scream_approach scream_association scream_cee_entry
      scream_choose scream_concept_node scream_context_node scream_crowded scream_decay scream_default scream_driven
      scream_evidence scream_evokes scream_expects scream_fuzzy_set scream_goal scream_has_emotion scream_input
      scream_instance scream_leak scream_level scream_membership scream_mind scream_option scream_outranks
      scream_passed scream_primed scream_rank scream_rank_actions scream_raw_entry scream_recognised scream_rise
      scream_setting scream_spread scream_spreads scream_squash scream_standing scream_top_down scream_update_concept
      scream_update_contexts scream_update_emotion scream_urge tuning urge`,
    surprise: `Disconfirmation active_belief applies average combination combination_steepness combination_threshold
      delta_for delta_surprise disconfirmation_combination expectation_disconfirmation importance importance_weight
      involves logistic novelty novelty_combination novelty_weight off on surprise surprise_decay surprise_intensity
      surprise_slowdown surprise_threshold surprised update_surprise`,
  }),
);

export function isReleased(library: string, name: string): boolean {
  return RELEASED_NAMES.get(library)?.split(/\s+/).includes(name) ?? false;
}
