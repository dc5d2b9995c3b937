import { checkTime, type GameTime, saturatedTimeOf, ticksOf } from '../time/game-time.ts';
import { watchAbort } from './abort.ts';
import { checkWaitOptions, type WaitOptions, type WaitSettings } from './wait-options.ts';

/** Resolves once `span` has passed, never early. A negative span is due at once. */
export function sleep(span: GameTime, options: WaitOptions = {}): Promise<void> {
  const spanTicks = ticksOf(span, 'span');
  const settings = checkWaitOptions(options);
  return waitFor(saturatedTimeOf(settings.clock.now().ticks + spanTicks), settings);
}

/** Resolves once the clock has reached `time`, never early. */
export function sleepUntil(time: GameTime, options: WaitOptions = {}): Promise<void> {
  return waitFor(checkTime(time, 'time'), checkWaitOptions(options));
}

export function waitFor(deadline: GameTime, settings: WaitSettings): Promise<void> {
  const { clock, signal, precision, ref } = settings;
  if (signal?.aborted) return Promise.reject(signal.reason);
  return new Promise((resolve, reject) => {
    const wake = (): void => {
      unwatch?.();
      resolve();
    };
    const wakeup = clock.wakeAt(deadline, wake, { precision });
    if (!ref) wakeup.unref();
    const unwatch =
      signal &&
      watchAbort(signal, () => {
        wakeup.cancel();
        reject(signal.reason);
      });
  });
}
