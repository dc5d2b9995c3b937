// The client. Its own player is predicted on `ahead`, and the others are interpolated on `behind`.

import { type Frame, GameLoop, GameTime, ms, type Ping, RemoteClock, type Step } from 'tickwright';
import { drawArena, heldDirection } from './arena.ts';
import { showStatus, startDashboard, throughBadLine } from './dashboard.ts';
import {
  between,
  move,
  type Point,
  type Snapshot,
  STEP,
  STEPS_PER_SECOND,
  type ToClient,
  type ToServer,
  type Welcome,
} from './game.ts';

/** `ahead` covers the network alone, and an input can wait a slow frame before it is sent. */
const FRAME_ALLOWANCE = ms(34);
/** `behind` does too: one step for the next snapshot to be sent, and one in case it is lost. */
const STEPS_BEHIND = 2;
const KEPT_SNAPSHOTS = 4 * STEPS_PER_SECOND;

const socket = new WebSocket(`ws://${location.host}`);
const sendDirect = (message: ToServer): void => socket.send(JSON.stringify(message));
const send = (message: ToServer): void => throughBadLine(() => sendDirect(message));

const welcome: Welcome = await new Promise((resolve) => {
  socket.onmessage = ({ data }): void => resolve(JSON.parse(data));
  socket.onclose = (): void => showStatus('offline');
});
const origin = GameTime.fromJSON(welcome.origin);
const server = new RemoteClock({ send: (ping: Ping): void => send(ping) });
/** Only for the plot: it bypasses the sliders, and so stands for the server's true time. */
const reference = new RemoteClock({ send: sendDirect });

/** Oldest first. */
const snapshots: Snapshot[] = [];
/** The inputs that no snapshot includes yet, by step. */
const unconfirmed = new Map<number, Point>();

function receive(message: ToClient): void {
  if (server.receive(message) || message.type !== 'snapshot') return;
  snapshots.push(message);
  snapshots.sort((a, b) => a.step - b.step).splice(0, snapshots.length - KEPT_SNAPSHOTS);
  for (const step of unconfirmed.keys()) if (step <= message.step) unconfirmed.delete(step);
}

socket.onmessage = ({ data }): void => {
  const message: ToClient = JSON.parse(data);
  if (!reference.receive(message)) throughBadLine(() => receive(message));
};

function fixedUpdate({ index: step }: Step): void {
  const direction = heldDirection();
  unconfirmed.set(step, direction);
  send({ type: 'input', step, ...direction });
}

/** The newest position from the server, with the inputs since then played on top. */
function predict(confirmed: Point, alpha: number): Point {
  let before = confirmed;
  let after = confirmed;
  for (const direction of unconfirmed.values()) [before, after] = [after, move(after, direction)];
  return between(before, after, alpha);
}

function interpolateOthers(newest: Snapshot): [string, Point][] {
  const step = server.behind.now().sub(origin).toSeconds() * STEPS_PER_SECOND - STEPS_BEHIND;
  const after = snapshots.find((snapshot) => snapshot.step >= step) ?? newest;
  const before = snapshots[snapshots.indexOf(after) - 1] ?? after;
  const share =
    before === after ? 1 : Math.min((step - before.step) / (after.step - before.step), 1);
  return Object.entries(after.players)
    .filter(([id]) => id !== welcome.id)
    .map(([id, position]) => [id, between(before.players[id] ?? position, position, share)]);
}

function render({ alpha }: Frame): void {
  const newest = snapshots.at(-1);
  const confirmed = newest?.players[welcome.id];
  if (newest && confirmed)
    drawArena(predict(confirmed, alpha), confirmed, interpolateOthers(newest));
}

await Promise.all([server.ready, reference.ready]);
const follow = { clock: server.ahead, origin: origin.sub(FRAME_ALLOWANCE) };
new GameLoop({ fixedStep: STEP, follow, fixedUpdate, render }).start();
const dashboard = startDashboard(server, reference, () => snapshots.at(-1));

socket.onclose = (): void => {
  // This stops the loop too.
  server.close();
  reference.close();
  dashboard.stop();
  showStatus('offline');
};
