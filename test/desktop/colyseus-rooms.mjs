// Opens two rooms of the Colyseus recipe over loopback, and prints what becomes of them.

import { setTimeout } from 'node:timers/promises';
import { defineRoom, defineServer, matchMaker } from '@colyseus/core';
import { Client } from '@colyseus/sdk';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { Arena } from './colyseus/room.ts';

const transport = new WebSocketTransport();
const server = defineServer({ transport, rooms: { arena: defineRoom(Arena) }, greet: false });
await server.listen(0, '127.0.0.1');
const client = new Client(`http://127.0.0.1:${transport.server.address().port}`);

async function open() {
  const joined = await client.create('arena');
  return [joined, matchMaker.getLocalRoomById(joined.roomId)];
}

async function until(condition) {
  for (let tries = 0; tries < 3000 && !condition(); tries++) await setTimeout(10);
  return condition();
}

const [player, room] = await open();
const [victim, doomed] = await open();
const seen = { patchRate: player.input().patchRate, patchesStampedAfterTheirStep: 0 };

let frameMs;
let patches = 0;
const step = room.step.bind(room);
room.step = (dt) => {
  frameMs = room.clock.elapsedTime;
  step(dt);
};
const broadcastPatch = room.broadcastPatch.bind(room);
room.broadcastPatch = () => {
  broadcastPatch();
  if (frameMs === undefined) return;
  patches++;
  if (room.clock.elapsedTime > frameMs) seen.patchesStampedAfterTheirStep++;
};
let timerRan = false;
room.clock.setTimeout(() => {
  timerRan = true;
}, 100);
seen.timerRan = await until(() => timerRan && patches >= 10);

doomed.step = () => {
  throw new Error('a bug in one room');
};
const code = await new Promise((resolve) => victim.onLeave(resolve));
seen.crashed = { code, running: doomed.loop.running };
const from = room.state.step;
seen.otherRoomWentOn = await until(() => player.state.step > from + 5);

await player.leave();
await until(() => !room.loop.running);
seen.runningAfterLeave = room.loop.running;
console.log(JSON.stringify(seen));
await server.gracefullyShutdown();
