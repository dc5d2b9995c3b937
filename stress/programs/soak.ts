import assert from 'node:assert/strict';
import { MessageChannel } from 'node:worker_threads';
import {
  answerPing,
  type Clock,
  diagnostics,
  every,
  GameLoop,
  type GameTime,
  hz,
  MediaClock,
  ms,
  now,
  type Precision,
  Recorder,
  RemoteClock,
  requestPriority,
  Schedule,
  seconds,
  sleep,
  systemClock,
  type Tick,
  type Ticker,
} from 'tickwright';
import { countHandles, liveHeapMb } from '../resources.ts';
import { programTask, runCheck, seededRandom } from '../task.ts';

const { quick, seed } = programTask();
const random = seededRandom(seed);
const PRECISIONS: readonly Precision[] = ['eco', 'balanced', 'balanced', 'exact'];
const RATES = [hz(20), hz(59.94), hz(60), hz(128)];
const duration = seconds(quick ? 12 : 600);
const end = now().add(duration);
const totals = { ticks: 0, skipped: 0, steps: 0, events: 0 };
let latest = now();

function startTicker(member: number): Ticker {
  const rate = RATES[Math.floor(random() * RATES.length)] ?? hz(60);
  const start = now().add(ms(random() * 50));
  let beats = 0;
  const onTick = ({ index, due, skipped }: Tick): void => {
    const time = now();
    assert(time.gte(latest), 'the clock went back');
    assert(time.gte(due), 'a tick was early');
    assert(due.equals(start.add(rate.timeOf(index))), 'a tick left the grid');
    beats += 1 + skipped;
    assert.equal(index, beats, 'a beat was neither run nor counted');
    latest = time;
    totals.ticks++;
    totals.skipped += skipped;
    if (due.gte(end)) ticker.stop();
  };
  const precision = PRECISIONS[member % PRECISIONS.length];
  const ticker = every(rate, onTick, {
    start,
    precision,
    missed: member % 10 === 0 ? 'burst' : 'skip',
  });
  return ticker;
}

/** A recorded loop that follows a clock, with a schedule. Returns what ends and checks it. */
function startRoom(clock: Clock): () => void {
  const rate = hz(60);
  let stepIndex = 0;
  const loop = new GameLoop({
    fixedStep: rate,
    follow: { clock },
    onSeek({ to }): void {
      stepIndex = to;
    },
    fixedUpdate({ index, time }): void {
      assert.equal(index, ++stepIndex, 'a step was neither run nor passed over by a seek');
      assert(time.equals(rate.timeOf(index)), 'a step left the grid');
      totals.steps++;
    },
    onFrameEnd({ late }): void {
      assert(late === null || late.ticks >= 0n, 'a frame was early');
    },
  });
  const schedule = new Schedule({
    clock: loop.gameClock,
    onEvent({ key, due }): void {
      assert(loop.gameClock.now().gte(due), 'an event was early');
      schedule.after(key, ms(random() * 500), { at: due.toJSON() });
      totals.events++;
    },
  });
  const recorder = new Recorder({ loop, history: 50 });
  loop.start();
  for (let key = 0; key < 20; key++) schedule.after(`unit ${key}`, ms(key));
  return (): void => {
    assert(loop.running);
    assert.equal(schedule.keys().length, 20);
    assert(recorder.toJSON().frames.index.length <= 50);
    for (const part of [recorder, schedule, loop]) part[Symbol.dispose]();
  };
}

runCheck(async () => {
  const { port1, port2 } = new MessageChannel();
  const remote = new RemoteClock({ send: (ping): void => port1.postMessage(ping) });
  port1.on('message', (pong) => remote.receive(pong));
  port2.on('message', (ping) => port2.postMessage(answerPing(ping)));
  const song = new MediaClock({ read: (): GameTime => now().sub(now().mod(ms(20))) });
  await remote.ready;
  const rooms = [systemClock, remote, remote.ahead, remote.behind, song].map(startRoom);
  const raiser = every(hz(10), () => requestPriority('high').release());
  const tickers = Array.from({ length: 1000 }, (_, member) => startTicker(member));
  const wallOffsets = new Set<number>();
  const watcher = every(hz(4), () =>
    wallOffsets.add(Math.round((Date.now() - now().toMilliseconds()) / 1e6)),
  );
  process.send?.('started');
  await sleep(duration.div(4));
  const before = {
    handles: countHandles(),
    heapMb: liveHeapMb(),
    rssMb: process.memoryUsage.rss() / 1e6,
  };
  await sleep(duration.mul(0.7));
  const after = {
    handles: countHandles(),
    heapMb: liveHeapMb(),
    rssMb: process.memoryUsage.rss() / 1e6,
  };
  await Promise.all(tickers.map(({ done }) => done));
  for (const ticker of [watcher, raiser]) ticker.stop();
  for (const endRoom of rooms) endRoom();
  // It follows this very clock, so its offset is its error.
  const status = remote.status();
  const withinBound = Math.abs(status.offsetMs ?? Infinity) <= (status.errorBoundMs ?? 0);
  assert(withinBound, `the error passed its bound: ${JSON.stringify(status)}`);
  port1.close();

  const { source, waker, reason } = diagnostics();
  console.log({ source, waker, reason, ...totals, before, after });
  assert.equal(waker, 'timerfd');
  assert(wallOffsets.size > 2, 'the wall clock was not moved');
  assert(totals.skipped > 0, 'the process was not stopped');
  assert(totals.steps > 0 && totals.events > 0, 'the rooms did not run');
  assert.deepEqual(after.handles, before.handles);
  assert(after.heapMb < before.heapMb + 1, 'the heap grew');
  assert(after.rssMb < before.rssMb + 50, 'the process grew');
  // Two clocks that are both right stay together, whatever was done to the process.
  const [earlier, reading, later] = [performance.now(), now().toMilliseconds(), performance.now()];
  assert(reading > earlier - 0.1 && reading < later + 0.1, 'the clock left performance.now()');
});
