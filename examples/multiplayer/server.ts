// npm run multiplayer. Serves the page, and runs the game at 30 Hz, on loopback only.

import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, extname, join } from 'node:path';
import { build } from 'esbuild';
import { answerPing, GameLoop, now, type Step, systemClock } from 'tickwright';
import { type WebSocket, WebSocketServer } from 'ws';
import {
  ARENA,
  type Input,
  move,
  type Point,
  STEP,
  STEPS_PER_SECOND,
  type ToClient,
} from './game.ts';

interface Player {
  readonly id: string;
  /** By step. */
  readonly queued: Map<number, Point>;
  position: Point;
  direction: Point;
  inputs: number;
  late: number;
}

const MOST_STEPS_AHEAD = 5 * STEPS_PER_SECOND;
const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
};

const { outputFiles } = await build({
  entryPoints: ['index.html', 'page.css', 'main.ts'].map((name) => join(import.meta.dirname, name)),
  loader: { '.html': 'copy' },
  outdir: 'dist',
  write: false,
  bundle: true,
  format: 'esm',
  // Without the repository's tsconfig, 'tickwright' is the built package, as users have it.
  tsconfigRaw: {},
});

const players = new Map<WebSocket, Player>();
const origin = now();
let joined = 0;

function send(socket: WebSocket, message: ToClient): void {
  socket.send(JSON.stringify(message));
}

function botAt(bot: number, seconds: number): Point {
  return {
    x: ARENA.width * (0.5 + 0.4 * Math.sin(seconds * (0.5 + bot / 9) + 2 * bot)),
    y: ARENA.height * (0.5 + 0.36 * Math.cos(seconds * (0.9 - bot / 7) + bot)),
  };
}

function fixedUpdate({ index: step, time }: Step): void {
  const positions: Record<string, Point> = {};
  for (const bot of [1, 2, 3]) positions[`Bot ${bot}`] = botAt(bot, time.toSeconds());
  for (const player of players.values()) {
    // With no input for this step, the player is taken to hold the same keys.
    player.direction = player.queued.get(step) ?? player.direction;
    for (const queued of player.queued.keys()) if (queued <= step) player.queued.delete(queued);
    player.position = move(player.position, player.direction);
    positions[player.id] = player.position;
  }
  for (const [socket, { inputs, late }] of players) {
    send(socket, { type: 'snapshot', step, players: positions, inputs, late });
  }
}

const loop = new GameLoop({ fixedStep: STEP, follow: { clock: systemClock, origin }, fixedUpdate });

function receive(socket: WebSocket, player: Player, message: Input | null): void {
  const pong = answerPing(message);
  if (pong) send(socket, pong);
  if (message?.type !== 'input') return;
  const { step, x, y } = message;
  if (!Number.isInteger(step) || !Number.isFinite(x) || !Number.isFinite(y)) return;
  player.inputs++;
  if (step <= loop.stepIndex) player.late++;
  else if (step <= loop.stepIndex + MOST_STEPS_AHEAD) player.queued.set(step, { x, y });
}

const http = createServer(({ url }, response) => {
  const name = url === '/' ? 'index.html' : url?.slice(1);
  const file = outputFiles.find(({ path }) => basename(path) === name);
  if (file === undefined) response.writeHead(404).end();
  else response.writeHead(200, { 'content-type': TYPES[extname(file.path)] }).end(file.contents);
});

new WebSocketServer({ server: http, maxPayload: 1024 }).on('connection', (socket) => {
  const player: Player = {
    id: `Player ${++joined}`,
    queued: new Map(),
    position: { x: ARENA.width / 2 + 60 * (((joined + 1) % 5) - 2), y: ARENA.height / 2 },
    direction: { x: 0, y: 0 },
    inputs: 0,
    late: 0,
  };
  players.set(socket, player);
  send(socket, { type: 'welcome', id: player.id, origin: origin.toJSON() });
  socket.on('message', (data) => {
    try {
      receive(socket, player, JSON.parse(String(data)));
    } catch {
      socket.close(1007, 'not JSON');
    }
  });
  socket.on('error', () => socket.terminate());
  socket.on('close', () => players.delete(socket));
});

http.listen(Number(process.env.PORT ?? 0), '127.0.0.1', () => {
  loop.start();
  console.log(`Open http://127.0.0.1:${(http.address() as AddressInfo).port}/`);
});
