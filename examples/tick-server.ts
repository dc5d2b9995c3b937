// A 128 Hz server with a loop for each room, and a client that plays in one of them for a second.
// All the loops share one timer, so a room costs only its own steps.

import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { GameLoop, hz, now, type Step } from 'tickwright';
import { WebSocket, WebSocketServer } from 'ws';

const ROOM_COUNT = 100;
const TICK_RATE = hz(128);
const TICKS_TO_PLAY = 128;
const METRES_PER_SECOND = 4;

interface Player {
  position: number;
  direction: number;
}

interface Update {
  readonly tick: number;
  readonly position: number;
}

class Room {
  readonly #players: Map<WebSocket, Player> = new Map();
  readonly loop: GameLoop = new GameLoop({
    fixedStep: TICK_RATE,
    fixedUpdate: (step: Step): void => this.#simulate(step),
  });

  join(socket: WebSocket): void {
    const player: Player = { position: 0, direction: 0 };
    this.#players.set(socket, player);
    // Input is only noted here. The next step acts on it.
    socket.on('message', (data) => {
      player.direction = Math.sign(Number(String(data))) || 0;
    });
    socket.on('close', () => this.#players.delete(socket));
    socket.on('error', () => socket.terminate());
  }

  #simulate({ index, dt }: Step): void {
    for (const [socket, player] of this.#players) {
      player.position += player.direction * METRES_PER_SECOND * dt;
      const update: Update = { tick: index, position: player.position };
      socket.send(JSON.stringify(update));
    }
  }
}

/** Walks to the right, and returns what the server sent meanwhile. */
async function play(url: string): Promise<Update[]> {
  const socket = new WebSocket(url);
  const updates: Update[] = [];
  socket.on('open', () => socket.send('1'));
  socket.on('message', (data) => {
    const update = JSON.parse(String(data)) as Update;
    if (update.position === 0 || updates.length === TICKS_TO_PLAY) return;
    if (updates.push(update) === TICKS_TO_PLAY) socket.close();
  });
  await once(socket, 'close');
  return updates;
}

const rooms = Array.from({ length: ROOM_COUNT }, () => new Room());
const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
server.on('connection', (socket, request) => {
  const room = rooms[Number(request.url?.slice(1))];
  if (room === undefined) socket.close(1008, 'no such room');
  else room.join(socket);
});
await once(server, 'listening');

const start = now();
for (const { loop } of rooms) loop.start();
const updates = await play(`ws://127.0.0.1:${(server.address() as AddressInfo).port}/7`);
for (const { loop } of rooms) loop.stop();
const elapsed = now().sub(start);
server.close();

const ticksRun = rooms.map(({ loop }) => TICK_RATE.countAt(loop.fixedTime));
const [first, last] = [updates[0], updates.at(-1)];
console.log(
  `${ROOM_COUNT} rooms ran ${Math.min(...ticksRun)} to ${Math.max(...ticksRun)} ticks each, ` +
    `of ${TICK_RATE.countAt(elapsed)} due in ${elapsed}`,
);
console.log(`the client saw ticks ${first?.tick} to ${last?.tick}, and walked ${last?.position} m`);
