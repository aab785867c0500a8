// The formulas of "Integrating Situation Awareness and Surprise: a Computational Agent Model", as a direct loop.
// Beliefs are named as in the rules: `present(smoke)`.

export const logistic = (σ, τ, v) => 1 / (1 + Math.exp(-σ * (v - τ)));
export const th = (σ, τ, v) => (logistic(σ, τ, v) - 1 / (1 + Math.exp(σ * τ))) * (1 + Math.exp(-σ * τ));

const sum = (values) => values.reduce((a, b) => a + b, 0);

/**
 * `phases` lists each phase's beliefs in the order in which they get their turn, and `limits` how many of them do.
 * `specifications` are `{ beliefs, importance }`. Gives the beliefs and the surprise at each step.
 */
export function directLoop({ phases, limits, connections, priors, observe, specifications, steps, dt, p }) {
  const belief = { ...Object.fromEntries(phases.flat().map((name) => [name, 0])), ...priors };
  const combine = (how, values) => {
    if (values.length === 0) return 0;
    return how === 'average' ? sum(values) / values.length : logistic(5, 0.5 * values.length, sum(values));
  };
  const isActive = (name) => belief[name] > p.minimal_activation;
  const history = [];
  let si = 0;
  for (let step = 0; step < steps; step++) {
    history.push({ belief: { ...belief }, si });

    const deltas = specifications
      .filter(({ beliefs }) => p.surprise === 'on' && beliefs.every(isActive))
      .map(({ beliefs, importance }) => {
        const ed = combine(
          p.disconfirmation_combination,
          beliefs.map((name) => belief[name]),
        );
        const novelties = beliefs
          .filter((name) => name.startsWith('present'))
          .map((name) => [name, name.replace('present', 'past')])
          .map(([present, past]) => (1 - (isActive(past) ? belief[past] : 0)) * belief[present]);
        const n = combine(p.novelty_combination, novelties);
        return (
          (1 - si) * ed * (p.importance_weight * importance + (1 - p.importance_weight) * n) - p.surprise_decay * si
        );
      });

    const pace = dt / (1 + p.surprise_slowdown * si);
    phases.forEach((names, phase) => {
      for (const name of names.slice(0, limits[phase])) {
        const parents = connections.filter(([from, to]) => to === name && isActive(from));
        const input =
          phase === 0 ? observe(name, step * dt) : sum(parents.map(([from, , weight]) => weight * belief[from]));
        const goal = th(p.belief_steepness, p.belief_threshold, input);
        belief[name] += (p.belief_speed * (goal - belief[name]) - p.belief_decay * belief[name]) * pace;
      }
    });

    si += (deltas.length > 0 ? sum(deltas) / deltas.length : -p.surprise_decay * si) * dt;
  }
  return history;
}
