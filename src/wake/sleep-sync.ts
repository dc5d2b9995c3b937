import { host, type WakeHost } from '../host/host.ts';
import { type GameTime, saturatedTimeOf, ticksOf } from '../time/game-time.ts';
import { Contention } from './contention.ts';
import { Pacer } from './precision.ts';

/** A worker can only be terminated between two blocks. */
const LONGEST_BLOCK_MS = 100;

/** Blocking waits, which have no budget: the thread has nothing else to do. */
export class Sleeper {
  readonly #host: WakeHost;
  readonly #pacer: Pacer;
  readonly #contention: Contention = new Contention();

  constructor(host: WakeHost) {
    this.#host = host;
    this.#pacer = new Pacer(host, 'balanced');
  }

  sleepUntil(deadline: GameTime): void {
    const { now, nowMs, block, shortestNapMs = 0 } = this.#host;
    const { lead } = this.#pacer;
    const { busy } = this.#contention;
    const deadlineMs = deadline.toMilliseconds();
    if (now().ticks >= deadline.ticks) return;
    do {
      const fromMs = nowMs();
      const blockMs = Math.min(deadlineMs - fromMs - (busy ? 0 : lead.ms), LONGEST_BLOCK_MS);
      if (block !== undefined && blockMs > shortestNapMs) {
        block(blockMs);
        if (!busy) lead.observe(nowMs() - fromMs - blockMs);
      } else {
        this.#pacer.holdUntil(deadline.ticks, fromMs);
      }
    } while (now().ticks < deadline.ticks);
    this.#contention.observe(nowMs() - deadlineMs - shortestNapMs);
  }
}

let sleeper: Sleeper | undefined;

/**
 * Blocks the thread for `span`, never less: no callback, promise job or I/O runs meanwhile. For
 * workers and plain while-loops. A negative span returns at once.
 */
export function sleepSync(span: GameTime): void {
  const deadline = saturatedTimeOf(ticksOf(span, 'span') + host().now().ticks);
  sleeper ??= new Sleeper(host());
  sleeper.sleepUntil(deadline);
}
