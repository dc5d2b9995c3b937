// What effects and inputs should do, worked out with no frames and none of the package's code.
// Game time is kept in units of 10^-60 tick, in which every speed of the tests is exact.

const UNIT = 10n ** 60n;
const NEVER = 2n ** 100n;

const least = (...values: bigint[]) => values.sort((a, b) => Number(a - b))[0];

/** Step k of 60 Hz. */
export const stepTicks = (index: number) => (BigInt(index) * 1_000_000_000n + 59n) / 60n;

/**
 * `script.inStep[k]` and `script.between[n]` are lists of actions; the latter come at n × `betweenTicks`.
 * Returns the inputs of each step, and the game time at any real time.
 */
export function model(script, betweenTicks: bigint, endTicks: bigint) {
  let real = 0n;
  let game = 0n;
  let timeScale = 100n;
  let paused = false;
  const effects: any[] = [];
  const handles = new Map();
  /** What happens at a game time, in order. */
  let agenda: any[] = [];
  const segments: any[] = [];
  const stepReals: bigint[] = [];

  const plan = (ticks, rank, run, effect = undefined) => {
    agenda.push({ ticks, rank, run, effect });
    agenda.sort((a, b) => Number(a.ticks - b.ticks) || a.rank - b.rank);
  };

  /** `at` is the game time from which it counts, or undefined for now. */
  function act(action, at, nowTicks) {
    const atExactly = (effect, change) => {
      if (at === undefined) return change();
      const run = () => {
        if (effect.left === 0n && effect.begun) return;
        game = at * UNIT;
        change();
      };
      return plan(at, 0, run, effect);
    };
    if (action.kind === 'start') {
      const effect = { scale: BigInt(action.percent), left: action.ticks ?? NEVER, begun: false };
      effects.push(effect);
      handles.set(action.id, effect);
      atExactly(effect, () => (effect.begun = true));
    } else if (action.kind === 'cancel') {
      const effect = handles.get(action.id);
      if (effect === undefined) return;
      if (effect.begun) atExactly(effect, () => (effect.left = 0n));
      else agenda = agenda.filter((entry) => entry.effect !== effect);
    } else if (action.kind === 'later') {
      const ticks = nowTicks + action.ticks;
      plan(ticks, 1, () => act(action.action, ticks, ticks));
    } else if (action.kind === 'timeScale') {
      timeScale = BigInt(action.percent);
    } else if (action.kind === 'pause') {
      paused = !paused;
    }
  }

  function planStep(index) {
    plan(stepTicks(index), 2, () => {
      stepReals.push(real);
      for (const action of script.inStep[index] ?? []) {
        act(action, stepTicks(index + 1) - 1n, stepTicks(index));
      }
      planStep(index + 1);
    });
  }

  planStep(1);
  for (let between = 1; real < endTicks; ) {
    const active = effects.filter(({ begun, left }) => begun && left > 0n);
    const speed = paused
      ? 0n
      : active.reduce((product, { scale }) => (product * scale) / 100n, (UNIT * timeScale) / 100n);
    const spans = [BigInt(between) * betweenTicks - real];
    if (!paused) spans.push(...active.map(({ left }) => left));
    if (speed > 0n) spans.push((agenda[0].ticks * UNIT - game + speed - 1n) / speed);
    const span = least(...spans);
    segments.push({ real, game, speed });
    real += span;
    game += span * speed;
    if (!paused) for (const effect of active) effect.left -= span;
    while (agenda[0].ticks * UNIT <= game) agenda.shift().run();
    if (real !== BigInt(between) * betweenTicks) continue;
    for (const action of script.between[between++] ?? []) act(action, undefined, game / UNIT);
  }
  segments.push({ real, game, speed: 0n });

  const gameAt = (ticks: bigint) => {
    const segment = segments.findLast((candidate) => candidate.real <= ticks);
    return (segment.game + (ticks - segment.real) * segment.speed) / UNIT;
  };
  const inputs = stepReals.map((until, place) =>
    script.inputs
      .filter((ticks) => ticks <= until && ticks > (stepReals[place - 1] ?? -1n))
      .map((ticks) => [ticks, least(gameAt(ticks), stepTicks(place + 1))]),
  );
  return { inputs, gameAt };
}
