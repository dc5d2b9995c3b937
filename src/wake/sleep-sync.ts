import { host, type WakeHost } from '../host/host.ts';
import { type GameTime, saturatedTimeOf, ticksOf } from '../time/game-time.ts';
import { spanNs } from '../time/to-number.ts';
import { Contention } from './contention.ts';
import { Pacer } from './precision.ts';

/** A worker can only be terminated between two blocks. */
const LONGEST_BLOCK_NS = 100_000_000;

/** Blocking waits, which have no budget: the thread has nothing else to do. */
export class Sleeper {
  readonly #host: WakeHost;
  readonly #pacer: Pacer;
  readonly #contention: Contention = new Contention();

  constructor(host: WakeHost) {
    this.#host = host;
    this.#pacer = new Pacer(host, 'balanced');
  }

  sleepUntil({ ticks }: GameTime): void {
    const { now, block, shortestNapMs = 0 } = this.#host;
    const { lead } = this.#pacer;
    const { busy } = this.#contention;
    const shortestNapNs = shortestNapMs * 1e6;
    let leftNs = spanNs(now().ticks, ticks);
    if (leftNs <= 0) return;
    while (leftNs > 0) {
      const blockNs = Math.min(leftNs - (busy ? 0 : lead.ns), LONGEST_BLOCK_NS);
      const blocks = block !== undefined && blockNs > shortestNapNs;
      if (blocks) block(blockNs / 1e6);
      else this.#pacer.holdUntil(ticks);
      const stillLeftNs = spanNs(now().ticks, ticks);
      if (blocks && !busy) lead.observe(leftNs - stillLeftNs - blockNs);
      leftNs = stillLeftNs;
    }
    this.#contention.observe(-leftNs - shortestNapNs);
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
