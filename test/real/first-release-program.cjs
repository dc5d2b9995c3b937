// A program written against the first release (f9750b3), which uses all of its API. It prints what
// it saw as JSON. Its output on that release is a fixture, so neither may change. The argument, if
// any, is the path of the build to run on.

const { inspect } = require('node:util');
const tickwright = require(process.argv[2] ?? 'tickwright');

const { GameTime, Rate, hz, ms, seconds, ManualClock, sleep, sleepUntil, every, ticks } =
  tickwright;
const { Timer, LoopingTimer, PeriodicTimer, GameLoop, FrameStats, Profiler } = tickwright;

/** Messages may improve, so only the class of an error is kept. */
function outcome(call) {
  try {
    return call();
  } catch (error) {
    return error.name;
  }
}

const typesOf = (object, names) => names.map((name) => `${name}: ${typeof object[name]}`);
const pick = (object, names) => Object.fromEntries(names.map((name) => [name, object[name]]));

function times() {
  const [a, b] = [ms(16.5), seconds(-0.003)];
  const { TICKS_PER_SECOND, ZERO, MIN_VALUE, MAX_VALUE } = GameTime;
  const rate = hz(60000, 1001);
  return {
    constants: [TICKS_PER_SECOND, ZERO, MIN_VALUE, MAX_VALUE],
    made: [
      GameTime.fromTicks(7n),
      GameTime.fromSeconds(1e-9 / 2),
      GameTime.fromMilliseconds(123456789.0000005),
      GameTime.fromMicroseconds(-2.5),
      GameTime.fromJSON('-12'),
      GameTime.min(a, b, ZERO),
      GameTime.max(a, b),
    ],
    read: [a.ticks, a.toSeconds(), a.toMilliseconds(), a.toWholeMilliseconds(), a.toJSON()],
    sums: [a.add(b), a.sub(b), b.neg(), b.abs(), a.mod(b), a.quotient(b), a.ratio(b)],
    products: [a.mul(0.3), a.mul(3n), a.mul(1e-7), a.div(7), a.div(0.25), a.div(1e21)],
    order: [a.compare(b), a.equals(b), a.lt(b), a.lte(a), a.gt(b), a.gte(b), a.clamp(b, ZERO)],
    text: [a.toString(), inspect(b), rate.toString(), inspect(rate), JSON.stringify(rate)],
    rate: [rate instanceof Rate, rate.numerator, rate.denominator, rate.toHertz()],
    beats: [rate.timeOf(7), rate.timeOf(10n), hz(59.94).countAt(seconds(100))],
    refused: [
      () => a.valueOf(),
      () => MAX_VALUE.add(a),
      () => a.add(5),
      () => a.div(0),
      () => hz(0),
      () => new Rate(),
    ].map(outcome),
  };
}

async function waits() {
  const log = [];
  const clock = new ManualClock();
  const note = (what) => (detail) => void log.push([what, clock.now(), detail ?? null]);
  const wakeup = clock.wakeAt(ms(5), note('woke'), { precision: 'exact' });
  wakeup.unref();
  wakeup.ref();
  clock.wakeAt(ms(5), note('second'));
  clock.wakeAt(ms(6), note('cancelled')).cancel();
  const tickers = ['skip', 'burst', 'delay'].map((missed) =>
    every(ms(10), note(missed), { clock, missed, start: ms(1), precision: 'eco', ref: false }),
  );
  clock.advance(ms(12));
  clock.jump(ms(33));
  clock.advance(ms(11));
  for (const ticker of tickers) {
    ticker.unref();
    ticker.ref();
    ticker.stop();
    await ticker.done;
  }

  const stopper = new AbortController();
  const { signal } = stopper;
  const waiting = [
    sleep(ms(3), { clock }).then(note('slept')),
    sleepUntil(ms(60), { clock, signal }).then(note('until')),
    sleep(seconds(9), { clock, signal }).catch(note('aborted')),
    every(hz(60), note('rate'), { clock, signal }).done.then(note('done')),
    (async () => {
      for await (const tick of ticks(hz(30), { clock })) {
        note('ticks')(tick);
        if (tick.index === 2) break;
      }
    })(),
  ];
  await clock.advanceAsync(ms(70));
  const before = log.length;
  stopper.abort('enough');
  await Promise.all(waiting);
  // An abort ends waits in no promised order.
  return { log: log.slice(0, before), ended: log.slice(before).sort() };
}

function timers() {
  const clock = new ManualClock();
  const timer = new Timer({ clock, scale: 0.3, maxDelta: ms(500) });
  const looping = new LoopingTimer({ clock: timer, min: ms(10), max: ms(50), longStep: 'drop' });
  const periodic = new PeriodicTimer({ clock, period: hz(12), scale: 2, maxDelta: null });
  const log = [];
  timer.wakeAt(ms(20), () => log.push(['woke', timer.now()]));
  const play = (...spans) => {
    for (const span of spans) {
      clock.advance(ms(span));
      log.push([timer.update(), looping.update(), periodic.update()]);
      log.push(pick(timer, ['time', 'delta', 'running', 'scale', 'maxDelta']));
      log.push(pick(looping, ['time', 'laps', 'min', 'max', 'longStep']));
      log.push(pick(periodic, ['time', 'event', 'events', 'phase', 'period']));
    }
  };
  play(0, 100.000001, 70, 900);
  Object.assign(timer, { time: seconds(5), scale: 1.5, maxDelta: null });
  Object.assign(looping, { max: ms(90), min: ms(20), longStep: 'wrap', time: ms(200) });
  Object.assign(periodic, { period: ms(30), time: ms(45) });
  play(10, 333);
  timer.stop();
  play(40);
  timer.start();
  play(5);
  return log;
}

const LOOP_TIMES = ['realTime', 'unscaledTime', 'gameTime', 'fixedTime', 'droppedTime'];
const LOOP_STATE = [...LOOP_TIMES, 'droppedSteps', 'running', 'paused'];

/** A loop that logs every call that it makes. */
function loggingLoop(options) {
  const log = [];
  const loop = new GameLoop({
    onOverrun: (dropped) => log.push(`overrun ${dropped.ticks}`),
    beginFrame: () => log.push('begin'),
    fixedUpdate: ({ index, time, dt }) => log.push(`step ${index} ${time.ticks} ${dt}`),
    update: ({ index }) => log.push(`update ${index}`),
    render: (frame) => log.push(frame),
    ...options,
  });
  return { loop, log };
}

function hostedLoop() {
  const clock = new ManualClock();
  const { loop, log } = loggingLoop({
    clock,
    fixedStep: hz(50),
    timeScale: 0.75,
    maxDelta: ms(100),
    maxSteps: 3,
    targetFps: hz(30),
    vsyncCount: 0,
    captureStep: null,
    smoothing: { average: 2 },
    precision: 'eco',
    screen: null,
  });
  const settings = ['fixedStep', 'timeScale', 'maxDelta', 'maxSteps', 'targetFps', 'vsyncCount'];
  const play = (...spans) => {
    for (const span of spans) loop.frame({ delta: ms(span) });
    log.push(pick(loop, [...LOOP_STATE, ...settings, 'captureStep', 'smoothing', 'precision']));
  };
  loop.gameClock.wakeAt(ms(30), () => log.push('on the game clock'));
  loop.unscaledClock.wakeAt(ms(30), () => log.push('on the unscaled clock'));
  play(0, 17, 45, 900, 900);
  const saved = JSON.stringify(loop.snapshot());
  loop.pause();
  play(20);
  loop.resume();
  Object.assign(loop, { fixedStep: ms(15), timeScale: 1, maxDelta: null, smoothing: 'none' });
  Object.assign(loop, { maxSteps: Infinity, targetFps: 20, vsyncCount: 1, precision: 'exact' });
  play(33, 0);
  loop.captureStep = hz(24);
  play(1, 500);
  loop.restore(JSON.parse(saved));
  play(16);
  log.push([() => (loop.timeScale = -1), () => loop.restore({ version: 99 })].map(outcome));

  const timed = new GameLoop({ clock });
  log.push([1000, 1016.6, 1050].map((at) => timed.frame({ at: ms(at) })));
  return log;
}

function loopOnAClock() {
  const clock = new ManualClock();
  const stopper = new AbortController();
  const { loop, log } = loggingLoop({ clock, signal: stopper.signal });
  loop.start();
  clock.advance(ms(50));
  loop.stop();
  clock.advance(ms(500));
  loop.start();
  clock.jump(ms(300));
  const early = log.slice();
  clock.advance(seconds(3));
  const rates = [Math.round(loop.fixedFps), Math.round(loop.stats.fps)];
  stopper.abort();
  loop.start();
  return { early, rates, state: pick(loop, LOOP_STATE) };
}

function loopOnAScreen() {
  const clock = new ManualClock();
  let next;
  const screen = { request: (callback) => (next = callback), cancel: () => (next = undefined) };
  const loop = new GameLoop({ clock, screen, vsyncCount: 2, smoothing: 'vsync' });
  loop.start();
  for (let refresh = 1; refresh <= 300; refresh++) {
    clock.advance(ms(10));
    next(refresh * 10);
  }
  const seen = [loop.refreshRate, loop.stats.recentFps(20), loop.screen === screen];
  loop[Symbol.dispose ?? Symbol.for('nodejs.dispose')]();
  return [...seen, loop.running, next === undefined];
}

function statistics() {
  const stats = new FrameStats({ window: ms(500), history: 1000 });
  for (let frame = 1; frame <= 1200; frame++) stats.add(ms(frame % 100 ? 10 : 50), ms(4));
  const frames = [stats.fps, stats.averageFps, stats.recentFps(3), stats.summary()];
  stats.reset();
  stats.add(ms(20));

  const clock = new ManualClock();
  const profiler = new Profiler({ clock, history: 10 });
  const [outer, inner] = [profiler.section('outer'), profiler.section('inner')];
  for (const span of [1, 3]) {
    outer.begin();
    clock.advance(ms(2));
    inner.begin();
    clock.advance(ms(span));
    inner.end();
    outer.end();
    profiler.frame();
  }
  const sections = [inner.name, profiler.report()];
  const { traceEvents, displayTimeUnit } = profiler.toChromeTrace();
  const spans = traceEvents
    .filter(({ cat }) => cat === 'section')
    .map((event) => pick(event, ['name', 'ph', 'ts', 'dur']));
  const frameEnds = traceEvents.filter(({ cat }) => cat === 'frame').length;
  profiler.reset();
  return {
    frames,
    afterReset: stats.averageFps,
    sections,
    trace: [displayTimeUnit, spans, frameEnds, typesOf(traceEvents[0], ['pid', 'tid'])],
    change: tickwright.compareFrameRates(50, 60),
    maths: [tickwright.substeps(0.016, 0.005), tickwright.rescaleFactor(0.25, 60, 1 / 30)],
  };
}

/** Only what holds on any machine, however busy. */
async function realTime() {
  const { now, nowMs, systemClock, sleepSync, openClock, listSources, diagnostics } = tickwright;
  const start = now();
  const startMs = nowMs();
  sleepSync(ms(2));
  await sleep(ms(2), { precision: 'balanced' });
  await new Promise((resolve) => systemClock.wakeAt(systemClock.now().add(ms(2)), resolve));
  const waited = [now().sub(start).gte(ms(6)), nowMs() - startMs > 5.99];

  const clock = openClock('hrtime');
  const opened = clock.now();
  await sleep(ms(2), { clock });
  // Whether it counts a suspend depends on the system.
  const info = { ...clock.info, countsSuspend: typeof clock.info.countsSuspend };
  const source = [info, typeof clock.raw(), clock.now().sub(opened).gte(ms(2))];
  clock.close();

  const steps = await new Promise((resolve) => {
    const loop = new GameLoop({
      fixedStep: hz(200),
      fixedUpdate({ index }) {
        if (index < 3) return;
        loop.stop();
        resolve(index);
      },
    });
    loop.start();
  });

  const resolution = tickwright.requestTimerResolution(ms(1));
  resolution.release();
  const { waker, addonPath } = diagnostics();
  return {
    waited,
    source,
    steps,
    closed: outcome(() => clock.now()),
    granted: typeof resolution.granted,
    sources: FIRST_SOURCES.filter((name) => listSources().some((info) => info.name === name)),
    diagnostics: typesOf(diagnostics(), ['native', 'source', 'reason', 'timerResolutionHolders']),
    texts: [waker, addonPath].map((text) => text === null || typeof text === 'string'),
  };
}

const FIRST_SOURCES = `tsc tsc-synced monotonic monotonic-raw monotonic-coarse boottime realtime
  gettimeofday qpc timegettime tickcount tickcount64 filetime time hrtime performance date`.split(
  /\s+/,
);

async function probing() {
  const { signal } = new AbortController();
  const duration = ms(20);
  let progress;
  const onProgress = (fraction) => (progress = fraction);
  const sources = ['hrtime', 'date'];
  const report = await tickwright.compareSources({ sources, duration, signal, onProgress });
  const result = await tickwright.probe(tickwright.systemClock, { duration, signal });
  return {
    progress,
    report: pick(report, ['version', 'reference', 'recommended']),
    sources: report.sources.map((source) => pick(source, ['name', 'api', 'wallClock', 'counter'])),
    unavailable: typesOf(report.unavailable[0], ['name', 'reason']),
    machine: typesOf(report.machine, ['os', 'release', 'arch', 'cpu', 'cores', 'runtime']),
    result: pick(result, ['verdict', 'backwardSteps', 'unraisedResolutionNs', 'wrapsInSeconds']),
    figures: typesOf(result, [
      ...['readCostNs', 'nominalResolutionNs', 'resolutionNs', 'resolutionLimitedByReads', 'reads'],
      ...['longestBackwardStepNs', 'driftPpm', 'driftUncertaintyPpm', 'wanderNs', 'reasons'],
    ]),
    series: [result.staircase, result.offsets].map(({ atNs, valueNs }) => [atNs[0], valueNs[0]]),
  };
}

async function main() {
  const parts = { times, waits, timers, hostedLoop, loopOnAClock, loopOnAScreen, statistics };
  const seen = {};
  for (const [name, part] of Object.entries({ ...parts, realTime, probing })) {
    seen[name] = await part();
  }
  console.log(
    JSON.stringify(seen, (_, value) => (typeof value === 'bigint' ? `${value}n` : value)),
  );
}

main();
