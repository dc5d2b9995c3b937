import { AsyncLocalStorage } from 'node:async_hooks';
import type * as Library from 'tickwright';
import { pickWith, seededRandom, throughJson } from '../task.ts';

const TURNS = 40;
/** Calls from inside callbacks, in one turn. Each may cause more callbacks. */
const MOST_NESTED_CALLS = 12;
const CALLBACKS = [
  ...['onSeek', 'onOverrun', 'beginFrame', 'fixedUpdate'],
  ...['update', 'render', 'onFrameEnd', 'onError'],
];
const LOOP_READINGS = [
  ...['running', 'paused', 'maxDelta', 'fixedFps', 'refreshRate'],
  ...['realTime', 'unscaledTime', 'gameTime', 'stepIndex'],
] as const;

const context = new AsyncLocalStorage<number>();

class PlantedError extends Error {}

interface Saveable {
  snapshot(): unknown;
  restore(state: never): void;
}

/**
 * A program that its seed decides, written against the released API. It logs all that it sees.
 * Callbacks draw from the same random numbers, so one that comes out of turn changes all the rest.
 */
export class RandomProgram {
  readonly #library: typeof Library;
  readonly #random: () => number;
  readonly #pick: <Item>(items: readonly Item[]) => Item;
  readonly #lines: string[] = [];
  /** The first drives the screen. The second stands for a server's. */
  readonly #manualClocks: [Library.ManualClock, Library.ManualClock];
  readonly #clocks: Library.Clock[];
  readonly #loops: Library.GameLoop[] = [];
  readonly #timers: Library.Timer[] = [];
  readonly #schedules: Library.Schedule[] = [];
  readonly #loads: (() => void)[] = [];
  readonly #endings: (() => void)[] = [];
  readonly #refreshes: Set<(timestampMs?: number) => void> = new Set();
  readonly #screen: Library.FrameScreen = {
    request: (callback): unknown => this.#refreshes.add(callback) && callback,
    cancel: (handle): void => void this.#refreshes.delete(handle as () => void),
  };
  /** How often a callback makes a call of its own. Calm programs get further in time. */
  readonly #nestedShare: number;
  #nestedCalls: number = 0;
  #nextId: number = 0;

  constructor(library: typeof Library, seed: number) {
    this.#library = library;
    this.#random = seededRandom(Math.imul(seed, 0x9e37_79b1));
    this.#pick = pickWith(this.#random);
    this.#manualClocks = [new library.ManualClock(), new library.ManualClock()];
    this.#clocks = [...this.#manualClocks];
    this.#nestedShare = this.#pick([0, 0.01, 0.05, 0.3]);
  }

  async run(): Promise<string[]> {
    do this.#attempt('newLoop');
    while (this.#loops.length === 0);
    this.#attempt('newTimer');
    this.#attempt('newSchedule');
    for (let turn = 0; turn < TURNS; turn++) {
      this.#nestedCalls = 0;
      context.run(turn, () => this.#attempt(this.#pick(this.#actionNames)));
      if (this.#random() < 0.7) this.#attempt(this.#pick(['advance', 'advance', 'refresh']));
      for (const loop of this.#loops) this.#logLoop(loop);
      if (this.#random() < 0.2) await new Promise(setImmediate);
    }
    this.#nestedCalls = Infinity;
    for (const end of this.#endings) end();
    await new Promise(setImmediate);
    return [...this.#lines, 'end .'];
  }

  readonly #actions: Record<string, () => unknown> = {
    newLoop: (): void => this.#addLoop(),
    start: (): void => this.#pick(this.#loops).start(),
    restart: (): void => {
      const loop = this.#pick(this.#loops);
      loop.stop();
      loop.start();
    },
    stop: (): void => this.#pick(this.#loops).stop(),
    pause: (): void => this.#pick(this.#loops).pause(),
    resume: (): void => this.#pick(this.#loops).resume(),
    set: (): void => void Object.assign(this.#pick(this.#loops), this.#setting()),
    frame: (): unknown => this.#pick(this.#loops).frame(this.#frameOptions()),
    step: (): void => this.#pick(this.#loops).step(this.#pick([0, 1, 1, 7, -1])),
    seek: (): void => this.#pick(this.#loops).seek(this.#pick([0, 3, 40, 0.5])),
    save: (): unknown =>
      this.#save(this.#pick([...this.#loops, ...this.#timers, ...this.#schedules])),
    load: (): void => this.#pick(this.#loads)?.(),
    wakeAt: (): void => {
      const clock = this.#pick(this.#clocks);
      const wakeup = clock.wakeAt(clock.now().add(this.#span()), this.#waiter('wake', clock));
      this.#endings.push(() => wakeup.cancel());
    },
    sleep: (): void => this.#watch(this.#library.sleep(this.#span(), this.#waitOptions())),
    every: (): void => this.#addTicker(),
    ticks: (): void => this.#watch(this.#iterate()),
    end: (): void => this.#pick(this.#endings)?.(),
    newTimer: (): void => this.#addTimer(),
    update: (): unknown => this.#pick(this.#timers).update(),
    toggle: (): void => this.#pick(this.#timers)[this.#pick(['stop', 'start', 'start'] as const)](),
    newSchedule: (): void => {
      const clock = this.#pick(this.#clocks);
      this.#schedules.push(
        new this.#library.Schedule({ clock, onEvent: this.#waiter('event', clock) }),
      );
    },
    after: (): void => this.#pick(this.#schedules).after(this.#key(), this.#span(), [this.#nextId]),
    repeat: (): void => this.#pick(this.#schedules).every(this.#key(), this.#period()),
    cancel: (): unknown => this.#pick(this.#schedules).cancel(this.#key()),
    jump: (): void => this.#pick(this.#manualClocks).jump(this.#span()),
    advance: (): void => {
      const span = this.#span().abs();
      for (const clock of [...this.#manualClocks].reverse()) clock.advance(span);
    },
    refresh: (): void => {
      for (let count = this.#pick([1, 3, 20]); count > 0; count--) this.#refresh();
    },
  };
  readonly #actionNames: string[] = [...Object.keys(this.#actions), 'set', 'set', 'start', 'every'];

  #attempt(name: string): void {
    this.#log('call', name);
    try {
      this.#log('returned', this.#actions[name]?.());
    } catch (error) {
      this.#log('threw', error);
    }
  }

  /** Errors count by their kind: a message may be improved. */
  #log(kind: string, ...values: unknown[]): void {
    const text = JSON.stringify(values, (_, value: unknown) =>
      value instanceof Error ? value.constructor.name : value,
    );
    this.#lines.push(`${kind} ${text}`);
  }

  #logLoop(loop: Library.GameLoop): void {
    const clocks = [loop.gameClock.now(), loop.unscaledClock.now()];
    const readings = LOOP_READINGS.map((name) => loop[name]);
    this.#log('loop', readings, clocks, loop.snapshot(), loop.stats.averageFps);
  }

  /** What every callback does after it has logged its arguments. */
  #insideCallback(): void {
    if (this.#random() >= this.#nestedShare || ++this.#nestedCalls > MOST_NESTED_CALLS) return;
    if (this.#random() < 0.1) throw new PlantedError();
    this.#attempt(this.#pick(this.#actionNames));
  }

  #waiter(kind: string, clock: Library.Clock): (argument?: unknown) => void {
    const id = this.#nextId++;
    // What a loop's callback sets has the loop's context, which the release lost at some changes.
    const seesContext = this.#nestedShare === 0;
    return (argument?: unknown): void => {
      this.#log(kind, id, argument, clock.now(), seesContext && context.getStore());
      this.#insideCallback();
    };
  }

  #addLoop(): void {
    if (this.#loops.length >= 3) return;
    const id = this.#nextId++;
    const callbacks = CALLBACKS.filter(() => this.#random() < 0.75).map((name) => [
      name,
      (argument: unknown): void => {
        this.#log(name, id, argument, loop.gameTime, loop.gameClock.now(), loop.running);
        this.#insideCallback();
      },
    ]);
    const loop: Library.GameLoop = new this.#library.GameLoop({
      clock: this.#random() < 0.85 ? this.#manualClocks[0] : this.#pick(this.#clocks),
      signal: this.#signal(),
      ...this.#setting(),
      ...this.#setting(),
      ...Object.fromEntries(callbacks),
    });
    this.#loops.push(loop);
    this.#clocks.push(loop.gameClock, loop.gameClock, loop.unscaledClock);
    if (this.#random() < 0.8) loop.start();
  }

  #setting(): Library.GameLoopOptions {
    const { ms, hz } = this.#library;
    const follow = {
      clock: this.#pick(this.#manualClocks),
      origin: this.#pick([undefined, this.#span()]),
      from: this.#pick([undefined, ms(70)]),
      scale: this.#pick([1, 1, 1, 0, 0.3, 2.5]),
    };
    const [name, values] = this.#pick<[string, unknown[]]>([
      ['fixedStep', [this.#period()]],
      ['timeScale', [1, 1, 0, 0.3, 1 / 3, 2.5, -1]],
      ['maxDelta', [null, ms(20), ms(100), ms(0)]],
      ['maxSteps', [Infinity, 1, 3]],
      ['targetFps', [null, 2, 30, 144, hz(60000, 1001)]],
      ['vsyncCount', [0, 1, 2]],
      ['captureStep', [null, null, this.#period()]],
      ['smoothing', ['none', 'vsync', { average: 3 }]],
      ['precision', ['eco', 'exact']],
      ['screen', [null, this.#screen]],
      ['follow', [null, follow, follow]],
    ]);
    return { [name]: this.#pick(values) };
  }

  #frameOptions(): Library.FrameOptions | undefined {
    const at = this.#manualClocks[1].now();
    return this.#pick([undefined, { at }, { delta: this.#span() }]);
  }

  #refresh(): void {
    const [clock] = this.#manualClocks;
    clock.advance(this.#library.ms(16.667));
    for (const callback of [...this.#refreshes]) {
      if (this.#refreshes.delete(callback)) callback(clock.now().toMilliseconds());
    }
  }

  #addTicker(): void {
    const options = this.#tickerOptions();
    const onTick = this.#waiter('tick', options.clock);
    const awaits = this.#random() < 0.2;
    const ticker = this.#library.every(
      this.#period(),
      (tick) => {
        onTick(tick);
        return awaits ? Promise.resolve() : undefined;
      },
      options,
    );
    this.#watch(ticker.done);
    this.#endings.push(() => ticker.stop());
  }

  async #iterate(): Promise<void> {
    for await (const tick of this.#library.ticks(this.#period(), this.#tickerOptions())) {
      this.#log('iterated', tick);
      if (tick.index > 20) return;
    }
  }

  /** Promises that settle in one turn may take a different number of jobs to do so. */
  #watch(promise: Promise<void>): void {
    const place = this.#lines.push('promise pending') - 1;
    const settle = (outcome: string): void => {
      this.#lines[place] = `promise ${outcome} after ${this.#nextId}`;
    };
    promise.then(
      () => settle('resolved'),
      () => settle('rejected'),
    );
  }

  #addTimer(): void {
    const { Timer, LoopingTimer, PeriodicTimer } = this.#library;
    const options = { clock: this.#pick(this.#clocks), scale: this.#pick([1, 0.3, 2]) };
    const timer = new (this.#pick([Timer, LoopingTimer, PeriodicTimer]))(options);
    this.#timers.push(timer);
    this.#clocks.push(timer);
  }

  #save(subject: Saveable): unknown {
    const state = throughJson(subject.snapshot());
    this.#loads.push(() => subject.restore(state as never));
    return state;
  }

  #waitOptions(): Library.WaitOptions & { clock: Library.Clock } {
    return { clock: this.#pick(this.#clocks), signal: this.#signal() };
  }

  #tickerOptions(): Library.TickerOptions & { clock: Library.Clock } {
    const options = this.#waitOptions();
    const start = this.#pick([undefined, options.clock.now().sub(this.#span())]);
    return { ...options, start, missed: this.#pick(['skip', 'burst', 'delay'] as const) };
  }

  #signal(): AbortSignal | undefined {
    if (this.#random() < 0.7) return undefined;
    const controller = new AbortController();
    this.#endings.push(() => controller.abort());
    return controller.signal;
  }

  /** Round spans make equal deadlines, and whole periods of lateness. */
  #span(): Library.GameTime {
    const round = this.#pick([0, 10, 10, 20, 50, 100, 300, -10, -300]);
    return this.#library.ms(this.#random() < 0.6 ? round : this.#random() * 60);
  }

  #period(): Library.Period {
    const { ms, hz } = this.#library;
    return this.#pick([ms(10), ms(10), ms(50), hz(60), hz(60), hz(60000, 1001), hz(7), hz(128)]);
  }

  #key(): string {
    return this.#pick(['a', 'b', 'c']);
  }
}
