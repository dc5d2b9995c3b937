import { host } from '../host/host.ts';
import { type GameTime, saturatedTimeOf, ticksOf } from '../time/game-time.ts';
import { ALLOWANCES, LastStretch, Margin } from './precision.ts';

/** A worker can only be terminated between two blocks. */
const LONGEST_BLOCK_MS = 100;

let pacing: { readonly lead: Margin; readonly stretch: LastStretch } | undefined;

/**
 * Blocks the thread for `span`, never less: no callback, promise job or I/O runs meanwhile. For
 * workers and plain while-loops. A negative span returns at once.
 */
export function sleepSync(span: GameTime): void {
  const runtime = host();
  const deadline = saturatedTimeOf(ticksOf(span, 'span') + runtime.now().ticks);
  const deadlineMs = deadline.toMilliseconds();
  pacing ??= {
    lead: new Margin(ALLOWANCES.balanced.lead),
    stretch: new LastStretch(runtime, ALLOWANCES.balanced.spin),
  };
  const { lead, stretch } = pacing;
  while (runtime.now().ticks < deadline.ticks) {
    const fromMs = runtime.nowMs();
    const blockMs = Math.min(deadlineMs - fromMs - lead.ms, LONGEST_BLOCK_MS);
    if (blockMs > 0 && runtime.block !== undefined) {
      runtime.block(blockMs);
      lead.observe(runtime.nowMs() - fromMs - blockMs);
    } else {
      stretch.approach(deadlineMs);
    }
  }
}
