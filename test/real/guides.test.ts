import { spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { blocksOf, saveFilesOf } from '../guide-files.ts';
import { runNode } from './run-node.ts';

/** Node's arguments for a guide's program. It lies in the package, so 'tickwright' is the built one. */
function programOf(guide, name) {
  const folder = join('.cache', 'guides', guide);
  rmSync(folder, { recursive: true, force: true });
  saveFilesOf(guide, folder);
  return ['--import', 'tsx', join(folder, name)];
}

it.each([
  ['coming-from', 'port.mts'],
  ['saving-and-rollback', 'saving.mts'],
  ['saving-and-rollback', 'rollback.mts'],
])('%s: %s prints what the page shows', async (guide, name) => {
  const blocks = blocksOf(guide);
  const shown = blocks[blocks.findIndex(({ code }) => code.startsWith(`// ${name}`)) + 1];
  expect(await runNode(programOf(guide, name))).toMatchObject({ status: 0, stdout: shown.code });
});

it('testing: both tests pass', async () => {
  const { status, stdout } = await runNode(programOf('testing', 'respawn.test.mts'));
  expect(stdout).toMatch(/ pass 2$/m);
  expect(status).toBe(0);
});

it('choosing-a-clock: judges three sources, runs a loop on the best, and ends', async () => {
  const { status, stdout } = await runNode(programOf('choosing-a-clock', 'clocks.mts'));
  expect(stdout).toMatch(
    /^the default is [\w-]+\n(\w+ is \w+, with a step of [\d.]+ ns\n){3}ran 30 steps on \w+\n$/,
  );
  expect(status).toBe(0);
});

it('tick-server: a player walks at 128 Hz, in a room of their own path', async () => {
  const env = { ...process.env, PORT: '0' };
  const server = spawn(process.execPath, programOf('tick-server', 'server.mts'), { env });
  onTestFinished(() => server.kill('SIGKILL'));
  const [, port] = /port: \S*?(\d{4,5})/.exec(await once(server.stdout, 'data'));
  const enter = async (room) => {
    const socket = new WebSocket(`ws://127.0.0.1:${port}/${room}`);
    onTestFinished(() => socket.terminate());
    await once(socket, 'open');
    return socket;
  };
  const [watcher, walker, loner] = [await enter('a'), await enter('a'), await enter('b')];

  walker.send('1');
  const states = [];
  for await (const [data] of on(watcher, 'message')) {
    const state = JSON.parse(data);
    if (state.players[1]?.x > 0 && states.push(state) === 32) break;
  }
  expect(states[31]).toEqual({
    tick: states[0].tick + 31,
    players: [
      { x: 0, direction: 0 },
      { x: 1, direction: 1 },
    ],
  });
  const [data] = await once(loner, 'message');
  expect(JSON.parse(data).players).toEqual([{ x: 0, direction: 0 }]);
});

it("tick-server: queries name the example's metrics, over more than the default scrape interval", () => {
  const example = readFileSync('examples/tick-server.ts', 'utf8');
  const queries = [
    ...readFileSync('docs/guides/tick-server.md', 'utf8').matchAll(
      /(game_\w+?)(?:_bucket|_sum)?\b(?:\[(\w+)\])?/g,
    ),
  ];
  expect(queries.length).toBe(5);
  for (const [, name, range = '5m'] of queries) {
    expect(example).toContain(`name: '${name}'`);
    expect(range).toBe('5m');
  }
});
