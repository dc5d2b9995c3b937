import { ManualClock, ms } from '../../../src/index.ts';
import { ALLOWANCES } from '../../../src/wake/precision.ts';
import { Scheduler } from '../../../src/wake/scheduler.ts';

/**
 * A scheduler on a simulated machine. `alarmDelayMs()` is how late each alarm fires, and `stepMs`
 * makes the clock coarse. Spinning and napping take simulated time, which `spent` adds up.
 */
export function simulate({ alarmDelayMs = () => 0.2, stepMs = 0 } = {}) {
  const world = new ManualClock();
  const spent = { spinMs: 0, napMs: 0, readMs: 0, alarms: 0, longestHoldMs: 0 };
  const alarm = { created: 0, armed: false, alive: false };
  const errors = [];
  const now = () => (stepMs > 0 ? world.now().sub(world.now().mod(ms(stepMs))) : world.now());
  const timed = (callback) => () => {
    const before = spent.spinMs + spent.napMs;
    callback();
    spent.longestHoldMs = Math.max(spent.longestHoldMs, spent.spinMs + spent.napMs - before);
  };
  const spend = (kind, spanMs) => {
    spent[kind] += spanMs;
    world.jump(ms(spanMs));
  };

  function createAlarm(onAlarm) {
    let pending;
    alarm.created++;
    const disarm = () => {
      pending?.cancel();
      alarm.armed = false;
    };
    const fire = () => {
      spent.alarms++;
      alarm.armed = false;
      onAlarm();
    };
    const arm = (delayMs) => {
      disarm();
      alarm.armed = true;
      // Never quite at once, or an early alarm would be set again without end.
      const afterMs = Math.max(delayMs + alarmDelayMs(), 0.001);
      pending = world.wakeAt(world.now().add(ms(afterMs)), timed(fire));
    };
    return { api: 'simulated', arm, disarm, keepAlive: (alive) => Object.assign(alarm, { alive }) };
  }

  const host = {
    // A read takes time, or the scheduler's last reads would never reach the deadline.
    now() {
      spend('readMs', 0.001);
      return now();
    },
    nowMs: () => now().toMilliseconds(),
    createAlarm,
    nextTurn: (callback) => world.wakeAt(world.now(), timed(callback)),
    block: (delayMs) => spend('napMs', delayMs + 0.01),
    spin: (delayMs) => spend('spinMs', delayMs),
    captureContext: () => ({ run: (callback) => callback() }),
    reportError: (error) => errors.push(error),
  };
  const scheduler = new Scheduler(host, (precision) => ALLOWANCES[precision]);
  const clock = { now, wakeAt: (...call) => scheduler.wakeAt(...call) };
  return { world, clock, scheduler, spent, alarm, errors };
}
