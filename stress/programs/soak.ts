import assert from 'node:assert/strict';
import {
  diagnostics,
  every,
  hz,
  ms,
  now,
  type Precision,
  seconds,
  sleep,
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
const totals = { ticks: 0, skipped: 0 };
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

runCheck(async () => {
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
  watcher.stop();

  const { source, waker, reason } = diagnostics();
  console.log({ source, waker, reason, ...totals, before, after });
  assert.equal(waker, 'timerfd');
  assert(wallOffsets.size > 2, 'the wall clock was not moved');
  assert(totals.skipped > 0, 'the process was not stopped');
  assert.deepEqual(after.handles, before.handles);
  assert(after.heapMb < before.heapMb + 1, 'the heap grew');
  assert(after.rssMb < before.rssMb + 50, 'the process grew');
  // Two clocks that are both right stay together, whatever was done to the process.
  const [earlier, reading, later] = [performance.now(), now().toMilliseconds(), performance.now()];
  assert(reading > earlier - 0.1 && reading < later + 0.1, 'the clock left performance.now()');
});
