// Calls every public function, method and setter with arguments drawn from a pool of right and
// wrong ones. A call may work, or be refused in the package's own words with nothing changed.

import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import * as tickwright from 'tickwright';
import { programTask, seededRandom } from '../task.ts';

const { GameTime, hz, ManualClock, ms } = tickwright;
const { quick, seed } = programTask();
const random = seededRandom(seed);
const pick = <Item>(items: readonly Item[]): Item =>
  items[Math.floor(random() * items.length)] as Item;

/** The engine's own complaints, which mean that an argument got past the checks. */
const ENGINE_WORDS =
  /Cannot (read|convert|mix|destructure|use|set|access)|is not (a function|iterable|an integer|a constructor)|Invalid (array|typed)|Maximum|Division by|too big/;
const SETTINGS =
  'clock signal precision ref missed start scale maxDelta min max longStep period window history at delta fixedStep timeScale maxSteps targetFps vsyncCount captureStep smoothing screen update fixedUpdate average duration sources onProgress version'.split(
    ' ',
  );

function anyValue(): unknown {
  const plain = [
    ...[
      undefined,
      null,
      true,
      '',
      'wrap',
      'exact',
      'hrtime',
      '__proto__',
      Symbol('x'),
      5n,
      -(2n ** 70n),
    ],
    ...[0, -0, -1, 0.5, 3, 2 ** 53, 1e308, 5e-324, Number.NaN, Infinity, -Infinity],
    ...[
      ms(0),
      ms(-1),
      ms(16),
      GameTime.fromTicks(1n),
      GameTime.MAX_VALUE,
      GameTime.MIN_VALUE,
      hz(60),
      hz(1e9),
    ],
    ...[
      {},
      [],
      [null],
      Object.create(null),
      { ticks: 5 },
      (): void => {},
      new ManualClock(),
      AbortSignal.abort(),
    ],
  ];
  return random() < 0.7
    ? pick(plain)
    : { [pick(SETTINGS)]: pick(plain), [pick(SETTINGS)]: pick(plain) };
}

function members(subject: object): [string, PropertyDescriptor][] {
  if (subject === Object.prototype || subject === Function.prototype || subject === null) return [];
  const own = Object.entries(Object.getOwnPropertyDescriptors(subject));
  // An override hides the inherited member.
  const byName = new Map([...members(Object.getPrototypeOf(subject)), ...own]);
  return [...byName].filter(([name]) => name !== 'constructor');
}

/** All that can be read from a subject without an argument. */
function stateOf(subject: object): string {
  const readable = members(subject).filter(([, { get }]) => get);
  const readers = ['snapshot', 'summary', 'report', subject instanceof ManualClock ? 'now' : ''];
  return inspect(
    [
      readable.map(([name]) => Reflect.get(subject, name)),
      readers.map((name) => Reflect.get(subject, name)?.call(subject)),
    ],
    { depth: 4 },
  );
}

function subjects(clock: tickwright.ManualClock): object[] {
  const closed = tickwright.openClock('hrtime');
  closed.close();
  const profiler = new tickwright.Profiler({ clock });
  const loop = new tickwright.GameLoop({ clock, maxSteps: 100, fixedUpdate(): void {} });
  return [
    ...[{ ...tickwright }, GameTime, ms(5), GameTime.MAX_VALUE, hz(60), new ManualClock(), closed],
    ...[
      new tickwright.Timer({ clock }),
      new tickwright.LoopingTimer({ clock }),
      new tickwright.PeriodicTimer({ clock }),
    ],
    ...[loop, loop.gameClock, new tickwright.FrameStats(), profiler, profiler.section('a')],
    ...[tickwright.every(ms(5), () => {}, { clock }), tickwright.requestTimerResolution(ms(1))],
  ];
}

const tried = new Set<string>();
let refusals = 0;

function misuse(subject: object): void {
  const [name, { set, value }] = pick(
    members(subject).filter(([, member]) => member.set ?? typeof member.value === 'function'),
  );
  const values = Array.from({ length: Math.floor(random() * 4) }, anyValue);
  // Given a time, it rightly blocks for that long.
  if (name === 'sleepSync' && values[0] instanceof GameTime) return;
  const call = `${subject.constructor.name}.${name}(${values.map((given) => inspect(given)).join(', ')})`;
  tried.add(`${subject.constructor.name}.${name}`);
  const before = stateOf(subject);
  try {
    const isClass = /^[A-Z]/.test(name);
    const result = isClass
      ? Reflect.construct(value, values)
      : Reflect.apply(set ?? value, subject, values);
    if (result instanceof Promise) result.catch(() => {});
    if (name === 'every' || name === 'openClock') (result as Disposable)[Symbol.dispose]();
  } catch (error) {
    refusals++;
    assert(error instanceof Error, call);
    assert.doesNotMatch(error.message, ENGINE_WORDS, `${call}: ${error.stack}`);
    assert.equal(stateOf(subject), before, `${call} was refused, yet changed the state`);
  }
}

/** A call may leave the loop in a state that a later frame refuses, also in the package's words. */
function misuseFromCallbacks(): void {
  const clock = new ManualClock();
  const problems: unknown[] = [];
  const inside = (): void => {
    try {
      // Not the clock: moved by centuries, it rightly runs centuries of frames.
      misuse(pick([loop, loop.gameClock, timer, ticker]));
    } catch (error) {
      problems.push(error);
    }
  };
  const loop = new tickwright.GameLoop({
    clock,
    maxSteps: 5,
    beginFrame: inside,
    fixedUpdate: inside,
    render: inside,
  });
  const timer = new tickwright.Timer({ clock });
  const ticker = tickwright.every(ms(10), inside, { clock });
  for (const host of [timer, loop.gameClock, loop.unscaledClock])
    tickwright.every(ms(20), inside, { clock: host });
  loop.start();
  for (let frame = 0; frame < 10; frame++) {
    try {
      clock.jump(ms(17));
      timer.update();
    } catch (error) {
      assert.doesNotMatch(String(error), ENGINE_WORDS);
    }
  }
  assert.deepEqual(problems, []);
}

for (let round = 0; round < (quick ? 300 : 5000); round++) {
  const all = subjects(new ManualClock());
  for (let call = 0; call < 100; call++) misuse(pick(all));
  misuseFromCallbacks();
}
console.log({ members: tried.size, refusals });
// Waits and probes that were accepted would go on.
process.exit(0);
