import { AsyncResource } from 'node:async_hooks';
import { cpus, release } from 'node:os';
import { reasonOf } from '../check/describe.ts';
import type { Clock } from '../clock/clock.ts';
import { provideDefaultClock } from '../clock/features.ts';
import type { Addon } from '../host/addon.ts';
import {
  type Alarm,
  type CallContext,
  type Diagnostics,
  type Host,
  type Machine,
  provideHost,
} from '../host/host.ts';
import { nextTurn } from '../host/next-turn.ts';
import { unfaked } from '../host/real-timers.ts';
import type { GameTime } from '../time/game-time.ts';
import { nativeAlarm, timeoutAlarm } from '../wake/alarms.ts';
import { createSystemClock } from '../wake/scheduler.ts';
import { startNodeBackend } from './load-addon.ts';

// Taken at import, so that a test runner's fake timers do not swallow errors.
const nextTick = unfaked(process, 'nextTick') ?? nextTurn;

/** Carries `AsyncLocalStorage` from a wait to its callback. */
class NodeContext extends AsyncResource implements CallContext {
  run(callback: () => void): void {
    this.runInAsyncScope(callback);
  }
}

function captureNodeContext(): CallContext {
  return new NodeContext('tickwright');
}

const { backend, source } = startNodeBackend();
const { addon, path } = backend.loaded;
let alarmFailure: string | undefined;

/** The time on the default clock. It has the zero of `performance.now()`, and never goes back. */
export const now: () => GameTime = source.reader.now;

/** The default clock in milliseconds: a drop-in for `performance.now()`. */
export const nowMs: () => number = source.reader.nowMs;

const host: Host = {
  ...backend,
  now,
  nowMs,
  createAlarm,
  nextTurn,
  block: blockerFor(addon),
  spin: addon && ((delayMs: number): void => addon.spin(delayMs * 1e6)),
  captureContext: captureNodeContext,
  reportError,
  diagnostics,
  machine: describeNodeMachine,
};
const system = createSystemClock(host);

/** The clock that `now` reads, and the default wherever a `clock` option is taken. */
export const systemClock: Clock = system.clock;

provideHost(host);
provideDefaultClock(systemClock);

/** Node-API would drop the error with a warning; from here it is an 'uncaughtException'. */
function reportError(error: unknown): void {
  nextTick(() => {
    throw error;
  });
}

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

function describeNodeMachine(): Machine {
  const processors = cpus();
  const runtime = ['electron', 'bun', 'deno'].find((name) => name in process.versions) ?? 'node';
  return {
    os: process.platform,
    release: release(),
    arch: process.arch,
    cpu: processors[0]?.model.trim() ?? '',
    cores: processors.length,
    runtime: `${runtime} ${process.versions[runtime]}`,
  };
}

/** The best way to block this thread, or undefined in a renderer without the addon. */
function blockerFor(addon: Addon | undefined): ((delayMs: number) => void) | undefined {
  if (addon !== undefined) return (delayMs: number): void => addon.block(delayMs * 1e6);
  if (typeof SharedArrayBuffer !== 'function' || 'document' in globalThis) return undefined;
  const neverNotified = new Int32Array(new SharedArrayBuffer(4));
  return (delayMs: number): void => void Atomics.wait(neverNotified, 0, 0, delayMs);
}
