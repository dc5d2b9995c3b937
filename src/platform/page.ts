import type { Clock } from '../clock/clock.ts';
import { nextTurn } from '../clock/next-turn.ts';
import type { GameTime } from '../time/game-time.ts';
import { findBridge } from './page-backend.ts';
import { type Diagnostics, type Machine, usePlatform } from './platform.ts';
import { reasonOf } from './reason.ts';
import type { SourceName } from './sources/catalog.ts';
import type { Reader } from './sources/reader.ts';
import { millisecondReader, performanceNow } from './sources/script-readers.ts';
import type { Alarm, CallContext, WakeHost } from './waking/host.ts';
import { createSystemClock } from './waking/system-clock.ts';
import { timeoutAlarm } from './waking/timeout-alarm.ts';

const { clock: bridged, reason } = findBridge();
const reader = millisecondReader(bridged?.nowMs ?? performanceNow);
let alarmFailure = '';

/** The time on the default clock. It has the zero of `performance.now()`, and never goes back. */
export const now: () => GameTime = reader.now;

/** The default clock in milliseconds: a drop-in for `performance.now()`. */
export const nowMs: () => number = reader.nowMs;

const pageContext: CallContext = {
  run(callback: () => void): void {
    try {
      callback();
    } catch (error) {
      // Thrown in the page's own task: across the bridge it would land in the preload.
      nextTurn(() => {
        throw error;
      });
    }
  },
};
const host: WakeHost = { now, nowMs, createAlarm, nextTurn, captureContext: () => pageContext };
const system = createSystemClock(host);

/** The clock that `now` reads, and the default wherever a `clock` option is taken. */
export const systemClock: Clock = system.clock;

usePlatform({
  os: 'browser',
  arch: '',
  loaded: { reason: 'a page cannot load it' },
  openBridged: (name: SourceName): Reader | undefined =>
    name === bridged?.source ? reader : undefined,
  ...system,
  host,
  diagnostics,
  machine,
});

function createAlarm(onAlarm: () => void): Alarm {
  try {
    if (bridged !== undefined) return { ...bridged.openAlarm(onAlarm), keepAlive(): void {} };
  } catch (error) {
    alarmFailure = `; waits run on setTimeout (${reasonOf(error)})`;
  }
  return timeoutAlarm(onAlarm);
}

function diagnostics(): Diagnostics {
  return {
    native: bridged !== undefined,
    source: bridged?.source ?? 'performance',
    reason: reason + alarmFailure,
    waker: system.alarmApi(),
    addonPath: null,
    timerResolutionHolders: 0,
  };
}

function machine(): Machine {
  const { hardwareConcurrency: cores = 0, userAgent: runtime = '' } = globalThis.navigator ?? {};
  return { os: 'browser', release: '', arch: '', cpu: '', cores, runtime };
}
