import { type Clock, PRECISIONS, type Precision } from '../../clock/clock.ts';
import type { Rate } from '../../time/rate.ts';
import { every } from '../../wait/every.ts';

/** A way to be called at a rate. */
export interface Method {
  readonly name: string;
  /** Each call gets when it came, and when it was due. Returns the way to stop. */
  readonly start: (rate: Rate, onCall: (atNs: number, dueNs: number) => void) => () => void;
}

type Timers = Pick<
  typeof globalThis,
  'setInterval' | 'clearInterval' | 'setTimeout' | 'clearTimeout'
>;

/** Programs read the report by position too, so a new method goes last. */
export function pacingMethods(clock: Clock, timers: Timers): Method[] {
  return [
    interval(clock, timers),
    ...PRECISIONS.map((precision) => ticker(clock, precision)),
    reaimedTimeout(clock, timers),
  ];
}

/** It promises a period since the last call and no fixed beats, so its errors do not add up. */
function interval(clock: Clock, timers: Timers): Method {
  return {
    name: 'setInterval',
    start(rate: Rate, onCall: (atNs: number, dueNs: number) => void): () => void {
      const periodNs = 1e9 / rate.toHertz();
      let previousNs = Number(clock.now().ticks);
      const handle = timers.setInterval(() => {
        const atNs = Number(clock.now().ticks);
        onCall(atNs, previousNs + periodNs);
        previousNs = atNs;
      }, periodNs / 1e6);
      return () => timers.clearInterval(handle);
    },
  };
}

/** The best that plain timers can do: each is aimed at the next beat, so that no error adds up. */
function reaimedTimeout(clock: Clock, timers: Timers): Method {
  return {
    name: 'setTimeout',
    start(rate: Rate, onCall: (atNs: number, dueNs: number) => void): () => void {
      const periodNs = 1e9 / rate.toHertz();
      const startNs = Number(clock.now().ticks);
      let beat = 1;
      const call = (): void => {
        const atNs = Number(clock.now().ticks);
        const dueNs = startNs + beat * periodNs;
        beat = Math.max(beat, Math.floor((atNs - startNs) / periodNs)) + 1;
        handle = timers.setTimeout(call, (startNs + beat * periodNs - atNs) / 1e6);
        onCall(atNs, dueNs);
      };
      let handle = timers.setTimeout(call, periodNs / 1e6);
      return () => timers.clearTimeout(handle);
    },
  };
}

/** A call is due at the oldest beat that it stands for, so that skipping hides no lateness. */
function ticker(clock: Clock, precision: Precision): Method {
  return {
    name: precision,
    start(rate: Rate, onCall: (atNs: number, dueNs: number) => void): () => void {
      const start = clock.now();
      const running = every(
        rate,
        ({ index, skipped }) => {
          const atNs = Number(clock.now().ticks);
          onCall(atNs, Number(start.add(rate.timeOf(index - skipped)).ticks));
        },
        { clock, precision, start },
      );
      return () => running.stop();
    },
  };
}
