import { BeatCursor } from '../clock/beat-cursor.ts';
import type { Wakeup } from '../clock/clock.ts';
import { MAX_TICKS, saturatedTimeOf } from '../time/game-time.ts';
import type { DrivenLoop, Driver } from './driver.ts';
import type { Settings } from './settings.ts';

/** Wakes for frames on the loop's clock. Beats that a slow frame has missed are passed over. */
export class ClockDriver implements Driver {
  readonly screen: null = null;
  readonly #loop: DrivenLoop;
  #beats: BeatCursor | undefined;
  #wakeup: Wakeup | undefined;

  constructor(loop: DrivenLoop) {
    this.#loop = loop;
  }

  plan(settings: Settings, frameTicks: bigint): void {
    const dueTicks = this.#dueTicks(settings, frameTicks);
    this.cancel();
    // A saturated deadline would be due for ever on a clock that has reached its end.
    if (dueTicks > MAX_TICKS) return;
    const { precision } = settings.choices;
    this.#wakeup = this.#loop.clock.wakeAt(saturatedTimeOf(dueTicks), this.#wake, { precision });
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
