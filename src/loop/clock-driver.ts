import { BeatCursor } from '../clock/beat-cursor.ts';
import type { Precision } from '../clock/clock.ts';
import type { RecurringWakeup } from '../clock/features.ts';
import { recurringWakeupOn } from '../clock/features.ts';
import { MAX_TICKS, saturatedTimeOf } from '../time/game-time.ts';
import type { DrivenLoop, Driver } from './driver.ts';
import type { Settings } from './settings.ts';

/** Wakes for frames on the loop's clock. Beats that a slow frame has missed are passed over. */
export class ClockDriver implements Driver {
  readonly screen: null = null;
  readonly #loop: DrivenLoop;
  #beats: BeatCursor | undefined;
  #wakeup: RecurringWakeup | undefined;
  #precision: Precision | undefined;

  constructor(loop: DrivenLoop) {
    this.#loop = loop;
  }

  plan(settings: Settings, frameTicks: bigint): void {
    const dueTicks = this.#dueTicks(settings, frameTicks);
    const { precision } = settings.choices;
    if (this.#wakeup === undefined || precision !== this.#precision) {
      this.cancel();
      this.#wakeup = recurringWakeupOn(this.#loop.clock, this.#wake, precision);
      this.#precision = precision;
    }
    // A saturated deadline would be due for ever on a clock that has reached its end.
    if (dueTicks > MAX_TICKS) this.cancel();
    else this.#wakeup.set(saturatedTimeOf(dueTicks).ticks);
  }

  cancel(): void {
    this.#wakeup?.cancel();
  }

  readonly #wake = (): void => this.#loop.runFrame();

  #dueTicks({ pace, timedBySteps }: Settings, frameTicks: bigint): bigint {
    if (pace === undefined || timedBySteps) {
      this.#beats = undefined;
      return pace === undefined ? frameTicks : frameTicks + this.#loop.untilStep(pace);
    }
    if (!this.#beats?.follows(pace) || frameTicks < this.#beats.ticks) {
      this.#beats = new BeatCursor(pace, frameTicks);
    }
    this.#beats.passTo(frameTicks);
    return this.#beats.nextTicks;
  }
}
