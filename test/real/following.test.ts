import { spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { ms, now, RemoteClock, sleepUntil } from 'tickwright';
import { expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { printed, ROOT, runScript } from './run-node.ts';

const HOST = '127.0.0.1';
const PROXY_DELAY_MS = 25;

/** Where `now()` stands against `hrtime`, which all processes share. The two reads may be far apart. */
const zeroMs = (now) =>
  Math.min(
    ...Array.from({ length: 200 }, () => -Number(now().ticks - process.hrtime.bigint()) / 1e6),
  );

/** Runs a server in a process of its own. It calls `listening` with its port. */
async function startServer(source) {
  const program = `const { answerPing, now } = require('tickwright');
    const listening = (port) => console.log(JSON.stringify({ port, zeroMs: (${zeroMs})(now) }));
    ${source}`;
  const server = spawn(process.execPath, ['-e', program], {
    cwd: ROOT,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void server.kill());
  const [line] = await once(server.stdout, 'data');
  const told = JSON.parse(line);
  return { port: told.port, trueOffsetMs: zeroMs(now) - told.zeroMs };
}

async function startProxy(port) {
  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect({ port, host: HOST, noDelay: true });
    for (const [from, to] of [
      [client, server],
      [server, client],
    ]) {
      from.on('data', (data) => setTimeout(() => to.write(data), PROXY_DELAY_MS));
      from.on('error', () => {}).on('close', () => to.destroy());
    }
  }).listen(0, HOST);
  onTestFinished(() => void proxy.close());
  await once(proxy, 'listening');
  return proxy.address().port;
}

async function expectToFollow(remote, trueOffsetMs) {
  onTestFinished(() => remote.close());
  await remote.ready;
  const deadline = remote.now().add(ms(300));
  await sleepUntil(deadline, { clock: remote });
  expect(remote.now().gte(deadline)).toBe(true);
  const { offsetMs, errorBoundMs } = remote.status();
  expect(trueOffsetMs).toBeLessThan(-10);
  expect(Math.abs(offsetMs - trueOffsetMs)).toBeLessThan(errorBoundMs + 0.1);
}

it('follows another process over a WebSocket, through a proxy that adds delay', async () => {
  const { port, trueOffsetMs } = await startServer(`
    const server = new (require('ws').WebSocketServer)({ host: '${HOST}', port: 0 });
    server.on('listening', () => listening(server.address().port));
    server.on('connection', (socket) =>
      socket.on('message', (data) => socket.send(JSON.stringify(answerPing(JSON.parse(data))))));`);
  const socket = new WebSocket(`ws://${HOST}:${await startProxy(port)}`);
  onTestFinished(() => socket.terminate());
  // The first sends throw, since the socket is still opening.
  const remote = new RemoteClock({ send: (ping) => socket.send(JSON.stringify(ping)) });
  socket.on('message', (data) => remote.receive(JSON.parse(data)));
  await expectToFollow(remote, trueOffsetMs);
  expect(remote.status().rttMs).toBeGreaterThan(2 * PROXY_DELAY_MS - 3);
  expect(remote.ahead.now().sub(remote.behind.now()).toMilliseconds()).toBeGreaterThan(
    2 * PROXY_DELAY_MS - 3,
  );
});

it('follows another process over UDP, which repeats each pong', async () => {
  const { port, trueOffsetMs } = await startServer(`
    const socket = require('dgram').createSocket('udp4');
    socket.on('message', (data, { port, address }) => {
      const pong = JSON.stringify(answerPing(JSON.parse(data)));
      socket.send(pong, port, address);
      socket.send(pong, port, address);
    });
    socket.bind(0, '${HOST}', () => listening(socket.address().port));`);
  const socket = createSocket('udp4').bind(0, HOST);
  onTestFinished(() => void socket.close());
  const taken = [];
  const remote = new RemoteClock({ send: (ping) => socket.send(JSON.stringify(ping), port, HOST) });
  socket.on('message', (data) => taken.push(remote.receive(JSON.parse(data))));
  await expectToFollow(remote, trueOffsetMs);
  expect(taken.slice(0, 2)).toEqual([true, false]);
});

it('lets the process exit while it pings, but not while a wait is pending', async () => {
  const outcome = await runScript(`
    const remote = new RemoteClock({ send: (ping) => remote.receive(answerPing(ping)) });
    remote.wakeAt(now().add(ms(500)), () => console.log('woken'));`);
  expect(outcome).toEqual(printed('woken'));
});

it('reports what onSnap throws as uncaught, and not from the read', async () => {
  const outcome = await runScript(`
    process.on('uncaughtException', ({ message }) => console.log(message));
    let position = ms(0);
    const song = new MediaClock({ read: () => position, onSnap() { throw new Error('from onSnap'); } });
    song.now();
    position = seconds(9);
    console.log(song.now().toSeconds());`);
  expect(outcome).toEqual(printed('9', 'from onSnap'));
});
