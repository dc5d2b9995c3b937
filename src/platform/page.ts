import { reasonOf } from '../check/describe.ts';
import type { Clock } from '../clock/clock.ts';
import { provideDefaultClock } from '../clock/features.ts';
import {
  type Alarm,
  type CallContext,
  type Diagnostics,
  type Host,
  type Machine,
  provideHost,
} from '../host/host.ts';
import { nextTurn } from '../host/next-turn.ts';
import type { Reader, SourceName } from '../host/reader.ts';
import { performanceNow } from '../host/real-timers.ts';
import { millisecondReader } from '../sources/readers.ts';
import type { GameTime } from '../time/game-time.ts';
import { timeoutAlarm } from '../wake/alarms.ts';
import { createSystemClock } from '../wake/scheduler.ts';
import { BRIDGE_KEY, BRIDGE_VERSION, type Bridge, type BridgedAlarm } from './bridge.ts';

const ON_PERFORMANCE = 'using performance.now()';

// Each value is a pure call of its own, so that a bundler keeps only those that the page uses.
const bridge = /* @__PURE__ */ findBridge();
const reader = /* @__PURE__ */ openPageReader();
let alarmFailure = '';
let bridgedAlarm: BridgedAlarm | undefined;

/** The time on the default clock. It has the zero of `performance.now()`, and never goes back. */
export const now: () => GameTime = /* @__PURE__ */ member(reader, 'now');

/** The default clock in milliseconds: a drop-in for `performance.now()`. */
export const nowMs: () => number = /* @__PURE__ */ member(reader, 'nowMs');

const pageContext: CallContext = { run: (callback: () => void): void => callback() };
const host: Host = {
  os: 'browser',
  arch: '',
  loaded: { reason: 'a page cannot load it' },
  now,
  nowMs,
  createAlarm,
  nextTurn,
  captureContext: () => pageContext,
  reportError,
  openBridged: (name: SourceName): Reader | undefined =>
    name === bridge.clock?.source ? reader : undefined,
  diagnostics,
  machine,
};
const system = /* @__PURE__ */ createSystemClock(host);

/** The clock that `now` reads, and the default wherever a `clock` option is taken. */
export const systemClock: Clock = /* @__PURE__ */ member(system, 'clock');

// scripts/build.ts turns these two calls into declarations, which a bundler can drop.
provideHost(host);
provideDefaultClock(systemClock);

/** `owner[name]` as a call, which can be marked pure. A bundler has to keep a plain read. */
function member<Owner, Name extends keyof Owner>(owner: Owner, name: Name): Owner[Name] {
  return owner[name];
}

function openPageReader(): Reader {
  return millisecondReader(bridge.clock?.nowMs ?? performanceNow);
}

/** Thrown in the page's own task: across the bridge it would land in the preload. */
function reportError(error: unknown): void {
  nextTurn(() => {
    throw error;
  });
}

function createAlarm(onAlarm: () => void): Alarm {
  try {
    // A page may open only a few, and the scheduler's callback is always the same.
    bridgedAlarm ??= bridge.clock?.openAlarm(onAlarm);
    if (bridgedAlarm !== undefined) {
      const { api, arm, disarm } = bridgedAlarm;
      return { api, arm, keepAlive(): void {}, close: disarm };
    }
  } catch (error) {
    alarmFailure = `; waits run on setTimeout (${reasonOf(error)})`;
  }
  return timeoutAlarm(onAlarm);
}

function diagnostics(): Diagnostics {
  return {
    native: bridge.clock !== undefined,
    source: bridge.clock?.source ?? 'performance',
    reason: bridge.reason + alarmFailure,
    waker: system.alarmApi(),
    addonPath: null,
    timerResolutionHolders: 0,
  };
}

function machine(): Machine {
  const { hardwareConcurrency: cores = 0, userAgent: runtime = '' } = globalThis.navigator ?? {};
  return { os: 'browser', release: '', arch: '', cpu: '', cores, runtime };
}

/** The Electron bridge if the page has a working one, and in any case the reason. */
function findBridge(): Pick<Bridge, 'reason' | 'clock'> {
  const bridge = (globalThis as { [BRIDGE_KEY]?: Bridge })[BRIDGE_KEY];
  if (bridge?.version === BRIDGE_VERSION) {
    return bridge.clock ? bridge : { reason: `${bridge.reason}; ${ON_PERFORMANCE}` };
  }
  if (bridge !== undefined) {
    return { reason: `the preload has another version of tickwright; ${ON_PERFORMANCE}` };
  }
  const cause = globalThis.navigator?.userAgent?.includes('Electron')
    ? 'this page has no bridge: call exposeClock() in a preload with sandbox: false'
    : 'the browser entry cannot load the addon';
  return { reason: `${cause}; ${ON_PERFORMANCE}` };
}
