import { diagnostics, host } from '../host/host.ts';
import { ms } from '../time/game-time.ts';
import { sleep } from '../wait/sleep.ts';
import { type Command, JSON_FLAG, toJson } from './command.ts';
import type { GivenFlags } from './flags.ts';
import { describeMachine } from './summary.ts';
import { formatList } from './terminal/layout.ts';

export const doctorCommand: Command = {
  name: 'doctor',
  summary: 'Say which back end and clock source are in use, and why.',
  flags: [JSON_FLAG],
  async run(given: GivenFlags): Promise<string> {
    // The waker is chosen at the first wait.
    await sleep(ms(5));
    const found = diagnostics();
    if (given.has('json')) return toJson(found);
    return formatList([
      ['Machine', describeMachine(host().machine())],
      ['Back end', found.native ? 'native addon' : 'JavaScript fallback, which is less precise'],
      ['Addon', found.addonPath ?? 'not loaded'],
      ['Source', found.source],
      ['Waker', found.waker ?? 'not started'],
      ['Why', found.reason],
    ]);
  },
};
