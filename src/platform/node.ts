import type { Clock } from '../clock/clock.ts';
import { nextTurn } from '../clock/next-turn.ts';
import type { GameTime } from '../time/game-time.ts';
import { startNodeBackend } from './node-backend.ts';
import { describeNodeMachine } from './node-machine.ts';
import { type Diagnostics, usePlatform } from './platform.ts';
import { reasonOf } from './reason.ts';
import { blockerFor } from './waking/block.ts';
import type { Alarm, WakeHost } from './waking/host.ts';
import { nativeAlarm } from './waking/native-alarm.ts';
import { captureNodeContext } from './waking/node-context.ts';
import { createSystemClock } from './waking/system-clock.ts';
import { timeoutAlarm } from './waking/timeout-alarm.ts';

const { backend, source } = startNodeBackend();
const { addon, path } = backend.loaded;
let alarmFailure: string | undefined;

/** The time on the default clock. It has the zero of `performance.now()`, and never goes back. */
export const now: () => GameTime = source.reader.now;

/** The default clock in milliseconds: a drop-in for `performance.now()`. */
export const nowMs: () => number = source.reader.nowMs;

const host: WakeHost = {
  now,
  nowMs,
  createAlarm,
  nextTurn,
  block: blockerFor(addon),
  spin: addon && ((delayMs: number): void => addon.spin(delayMs * 1e6)),
  captureContext: captureNodeContext,
};
const system = createSystemClock(host);

/** The clock that `now` reads, and the default wherever a `clock` option is taken. */
export const systemClock: Clock = system.clock;

usePlatform({ ...backend, ...system, host, diagnostics, machine: describeNodeMachine });

function createAlarm(onAlarm: () => void): Alarm {
  try {
    if (addon !== undefined) return nativeAlarm(addon, onAlarm);
  } catch (error) {
    alarmFailure = `waits run on setTimeout (${reasonOf(error)})`;
  }
  return timeoutAlarm(onAlarm);
}

function diagnostics(): Diagnostics {
  const gaveUp =
    source.reader.degraded?.() && 'the counter kept disagreeing, so the OS clock is read instead';
  return {
    native: addon !== undefined,
    source: source.name,
    reason: [source.reason, gaveUp, alarmFailure].filter(Boolean).join('; '),
    waker: system.alarmApi(),
    addonPath: path ?? null,
    timerResolutionHolders: addon?.timerResolutionHolders() ?? 0,
  };
}
