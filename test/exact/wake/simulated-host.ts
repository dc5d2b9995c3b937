import { ManualClock, ms } from '../../../src/index.ts';
import { nativeAlarm } from '../../../src/wake/alarms.ts';
import { createSystemClock } from '../../../src/wake/system-clock.ts';

/**
 * The system clock on a simulated machine and addon. Reading, napping and spinning take simulated
 * time, which `spent` adds up.
 *
 * - `alarmDelayMs()` is how late each alarm fires.
 * - `stepMs` makes the clock coarse, and `timerStepMs` rounds alarms and naps up, as Windows does.
 * - While `machine.busy`, one wake-up in 100 waits for a time slice, and one in 3 after a hold.
 */
export function simulate({
  alarmDelayMs = () => 0.2,
  stepMs = 0,
  timerStepMs = 0,
  readCostMs = 0.0005,
  runsJobs = true,
} = {}) {
  const world = new ManualClock();
  const spent = { spinMs: 0, napMs: 0, readMs: 0, workMs: 0, reads: 0, alarms: 0 };
  Object.assign(spent, { longestHoldMs: 0, shortestNapMs: Infinity });
  const alarm = { created: 0, open: false, armed: false, alive: false, askedNs: [] };
  const machine = { busy: false, shortSlice: false };
  const errors = [];
  const jobs = [];
  let held = false;

  const spend = (kind, spanMs) => {
    spent[kind] += spanMs;
    world.jump(ms(spanMs));
  };
  const timed = (callback) => () => {
    const before = spent.spinMs + spent.napMs;
    callback();
    spent.longestHoldMs = Math.max(spent.longestHoldMs, spent.spinMs + spent.napMs - before);
  };
  const onTimer = (delayMs) => {
    if (timerStepMs === 0) return delayMs;
    const timeMs = world.now().toMilliseconds();
    return Math.ceil((timeMs + delayMs) / timerStepMs) * timerStepMs - timeMs;
  };
  const queueingMs = () => (machine.busy && spent.alarms % (held ? 3 : 100) === 0 ? 4 : 0);

  function now() {
    spent.reads++;
    spend('readMs', readCostMs);
    return stepMs > 0 ? world.now().sub(world.now().mod(ms(stepMs))) : world.now();
  }

  function createAlarm(onAlarm) {
    let pending;
    alarm.created++;
    alarm.open = true;
    const fire = () => {
      spent.alarms++;
      alarm.armed = false;
      held = false;
      onAlarm();
    };
    return {
      api: 'simulated',
      arm(delayNs) {
        pending?.cancel();
        alarm.armed = true;
        alarm.askedNs.push(delayNs);
        // Never quite at once, or an early alarm would be set again without end.
        const afterMs = Math.max(onTimer(delayNs / 1e6) + alarmDelayMs() + queueingMs(), 0.001);
        pending = world.wakeAt(world.now().add(ms(afterMs)), timed(fire));
      },
      ref: () => Object.assign(alarm, { alive: true }),
      unref: () => Object.assign(alarm, { alive: false }),
      close() {
        pending?.cancel();
        Object.assign(alarm, { open: false, armed: false, alive: false });
      },
    };
  }

  const shortestNapMs = timerStepMs || 0.02;
  const addon = { createAlarm, shortestNapNs: shortestNapMs * 1e6 };
  const host = {
    now,
    nowMs: () => now().toMilliseconds(),
    createAlarm: (onAlarm) => nativeAlarm(addon, onAlarm),
    nextTurn: (callback) => world.wakeAt(world.now(), timed(callback)),
    runJobs: runsJobs ? () => jobs.shift()?.() : undefined,
    shortestNapMs,
    block(delayMs) {
      held = true;
      spent.shortestNapMs = Math.min(spent.shortestNapMs, delayMs);
      spend('napMs', onTimer(delayMs) + 0.01);
    },
    spin(delayMs) {
      held = true;
      spend('spinMs', delayMs);
    },
    threadCpuNs: () => (spent.spinMs + spent.readMs + spent.workMs) * 1e6,
    reportError: (error) => errors.push(error),
  };
  return { world, host, clock: createSystemClock(host).clock, spent, alarm, machine, errors, jobs };
}
