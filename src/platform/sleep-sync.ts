import { type GameTime, saturatedTimeOf, ticksOf } from '../time/game-time.ts';
import { platform } from './platform.ts';
import { LastStretch } from './waking/last-stretch.ts';
import { Margin } from './waking/margin.ts';
import { ALLOWANCES } from './waking/pacer.ts';

/** A worker can only be terminated between two blocks. */
const LONGEST_BLOCK_MS = 100;

let pacing: { readonly lead: Margin; readonly stretch: LastStretch } | undefined;

/**
 * Blocks the thread for `span`, never less: no callback, promise job or I/O runs meanwhile. For
 * workers and plain while-loops. A negative span returns at once.
 */
export function sleepSync(span: GameTime): void {
  const { host } = platform();
  const deadline = saturatedTimeOf(ticksOf(span, 'span') + host.now().ticks);
  const deadlineMs = deadline.toMilliseconds();
  pacing ??= {
    lead: new Margin(ALLOWANCES.balanced.lead),
    stretch: new LastStretch(host, ALLOWANCES.balanced.spin),
  };
  const { lead, stretch } = pacing;
  while (host.now().ticks < deadline.ticks) {
    const fromMs = host.nowMs();
    const blockMs = Math.min(deadlineMs - fromMs - lead.ms, LONGEST_BLOCK_MS);
    if (blockMs > 0 && host.block !== undefined) {
      host.block(blockMs);
      lead.observe(host.nowMs() - fromMs - blockMs);
    } else {
      stretch.approach(deadlineMs);
    }
  }
}
