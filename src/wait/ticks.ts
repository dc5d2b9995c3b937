import { featuresOf } from '../clock/features.ts';
import { timeOf } from '../time/game-time.ts';
import type { Period } from '../time/rate.ts';
import { BeatSchedule, type Tick, type TickerOptions } from './beat-schedule.ts';
import { checkWaitOptions, type WaitSettings, waitFor } from './sleep.ts';

/**
 * The beats of `period`, for `for await`. A slow body misses beats as a slow callback of `every`
 * does. Nothing is scheduled while the body runs, so leaving the loop is all the clean-up it needs.
 */
export function ticks(period: Period, options: TickerOptions = {}): AsyncIterableIterator<Tick> {
  const settings = checkWaitOptions(options);
  return follow(new BeatSchedule(period, settings.clock, options), settings);
}

async function* follow(schedule: BeatSchedule, settings: WaitSettings): AsyncGenerator<Tick> {
  const { closed } = featuresOf(settings.clock);
  while (!closed?.aborted) {
    await waitFor(timeOf(schedule.advance()), settings, closed);
    if (schedule.exhausted || closed?.aborted) return;
    yield schedule.take(settings.clock.now());
  }
}
