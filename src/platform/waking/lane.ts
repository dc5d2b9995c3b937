import type { Precision } from '../../clock/clock.ts';
import { type Deadline, DeadlineQueue } from '../../clock/deadline-queue.ts';
import type { Pacer } from './pacer.ts';

/** With no budget to meet each of them, a crowd of deadlines this close shares one wake-up. */
const CROWD_WINDOW_MS = 1;
const SMALLEST_CROWD = 3;
/** About what a wake-up costs. Charging it keeps a crowd from being met one deadline at a time. */
const CROWD_WAKE_COST_MS = 0.06;

/** The waits of one precision level, and when they need the thread awake. */
export class Lane<Entry extends Deadline> {
  readonly precision: Precision;
  readonly pacer: Pacer;
  readonly queue: DeadlineQueue<Entry> = new DeadlineQueue();

  constructor(precision: Precision, pacer: Pacer) {
    this.precision = precision;
    this.pacer = pacer;
  }

  /** Infinity if nothing waits. */
  get firstDeadlineMs(): number {
    return this.queue.firstKey / 1e6;
  }

  /** When to wake for the first deadline alone. */
  get firstWakeMs(): number {
    const deadlineMs = this.firstDeadlineMs;
    return deadlineMs - this.pacer.leadMs(deadlineMs);
  }

  /** When to wake, all deadlines considered. Call it once for each wake-up. */
  planWakeMs(timeMs: number): number {
    const deadlineMs = this.firstDeadlineMs;
    if (deadlineMs === Number.POSITIVE_INFINITY) return deadlineMs;
    const leadMs = this.pacer.leadMs(deadlineMs);
    const crowd = this.queue.surveyUpTo((deadlineMs + CROWD_WINDOW_MS) * 1e6);
    if (crowd.count < SMALLEST_CROWD) return deadlineMs - leadMs;
    this.pacer.spend(timeMs, CROWD_WAKE_COST_MS);
    return leadMs > 0 && leadMs === this.pacer.margin.ms ? deadlineMs - leadMs : crowd.latest / 1e6;
  }
}
