import { Agenda } from '../clock/agenda.ts';
import type { Clock, WakeOptions, Wakeup } from '../clock/clock.ts';
import { type GameTime, timeOf } from '../time/game-time.ts';

/** One of a loop's times as a clock. The loop moves it; users get only its `face`. */
export class LoopClock {
  ticks: bigint = 0n;
  /** Made at the first wait: most loops have none, and a look at it costs cache misses. */
  agenda: Agenda | undefined;
  readonly face: Clock = {
    now: (): GameTime => timeOf(this.ticks),
    wakeAt: (deadline: GameTime, callback: () => void, options?: WakeOptions): Wakeup => {
      this.agenda ??= new Agenda();
      return this.agenda.add(deadline, callback, options);
    },
  };

  /** Never goes back, though the first steps of a shorter `fixedStep` may lie behind it. */
  show(ticks: bigint): void {
    if (ticks > this.ticks) this.ticks = ticks;
  }

  /** Shows `ticks` and runs what is due by then. */
  reach(ticks: bigint): void {
    this.show(ticks);
    this.agenda?.runDue(ticks);
  }
}
