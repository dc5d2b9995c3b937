// Walks right for a second, with one input a step: npm run client [address]

import { Client } from '@colyseus/sdk';
import { hz, ticks } from 'tickwright';
import type { Arena } from './room.ts';

const client = new Client(process.argv[2] ?? 'http://127.0.0.1:2567');
const room = await client.joinOrCreate<Arena>('arena');
const input = room.input();
const rate = input.tickRate as number;

input.data.direction = 1;
for await (const { index } of ticks(hz(rate), { missed: 'burst' })) {
  if (index <= rate) input.send();
  else if (input.pendingCount === 0) break;
}
const x = room.state.players.get(room.sessionId)?.x;
console.log(`${rate} inputs led to x = ${x?.toFixed(1)}, by step ${room.state.step}`);
await room.leave();
