// Every file in fixtures/first-release was written by the build of f9750b3, and never changes.

import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { BACK_ENDS, runNode } from './run-node.ts';

const { GameLoop, GameTime, hz, ManualClock } = createRequire(import.meta.url)('tickwright');

const FIXTURES = 'test/fixtures/first-release';
const PROGRAM = 'test/real/first-release-program.cjs';
const stored = (name) => JSON.parse(readFileSync(join(FIXTURES, name), 'utf8'));
const asJson = (value) => JSON.parse(JSON.stringify(value));

const folder = mkdtempSync(join(tmpdir(), 'first-release-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function outputOf(args, env = {}) {
  const { status, stdout, stderr } = await runNode(args, env);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return stdout;
}
const cli = (line, ...more) => outputOf(['dist/node/cli.cjs', ...line.split(' '), ...more]);

describe('a program written against the first release', () => {
  // Objects may have gained fields.
  it.each(BACK_ENDS)('sees what it saw then, on the %s back end', async (_, env) => {
    expect(JSON.parse(await outputOf([PROGRAM], env))).toMatchObject(stored('program-output.json'));
  });

  it('uses or prints every function, class, member and option of that release', () => {
    const read = (path) => readFileSync(path, 'utf8');
    const names = read(join(FIXTURES, 'tickwright.api.txt'))
      // Only the CPU counter has these, and the stored report of `compare` holds them.
      .replace(/interface CounterFindings [^}]*/, '')
      .matchAll(/^(?:declare \w+| {3}(?: static| override| readonly| get| set)*) (\w+)\??[(: ]/gm);
    const used = new Set((read(PROGRAM) + read(join(FIXTURES, 'program-output.json'))).split(/\W/));
    for (const field of Object.keys(stored('snapshots.json')[0].snapshot)) used.add(field);
    const wanted = Array.from(names, ([, name]) => name);
    expect(wanted.length).toBeGreaterThan(250);
    // `s` belongs to the trace's instant events, which Chrome's Performance panel drops.
    const unused = wanted.filter(
      (name) => !used.has(name) && !/^(constructor|private|s)$/.test(name),
    );
    expect(unused).toEqual([]);
  });

  it('finds the entries that it imported', async () => {
    const source = `import { hz } from 'tickwright';
      import { nowMs } from 'tickwright/browser';
      console.log(String(hz(60)), typeof nowMs());`;
    expect(await outputOf(['--input-type=module', '-e', source])).toBe('60 Hz number\n');
    const { resolve } = createRequire(import.meta.url);
    expect(readFileSync(resolve('tickwright/electron'), 'utf8')).toContain('exports.exposeClock');
  });
});

describe('the command lines of the first release', () => {
  /** Each field of a report, as a path and a type. A field that was null may be of any type. */
  function fieldsOf(value, path = '') {
    if (value === null) return [path];
    if (typeof value !== 'object') return [path, `${path}: ${typeof value}`];
    const entries = Array.isArray(value) ? [['[]', value[0] ?? null]] : Object.entries(value);
    return [path, ...entries.flatMap(([key, field]) => fieldsOf(field, `${path}.${key}`))];
  }
  const expectFieldsOf = (old, report) =>
    expect(fieldsOf(report)).toEqual(expect.arrayContaining(fieldsOf(old)));

  it('compare', async () => {
    const page = join(folder, 'compare.html');
    const line = 'compare --source hrtime --source=date --duration 0.01';
    const report = JSON.parse(await cli(`${line} --json --html`, page));
    expect(report.sources.map(({ name }) => name)).toEqual(['hrtime', 'date']);
    expectFieldsOf(stored('compare-fallback.json'), report);
    expect(readFileSync(page, 'utf8')).toContain('hrtime');
    expect(await cli(line)).toMatch(/hrtime.*good/);
  });

  it('pacing, also for the shortest durations that it allowed', async () => {
    const page = join(folder, 'pacing.html');
    const old = stored('pacing.json');
    const report = JSON.parse(await cli('pacing --duration 0.14 --json --html', page));
    expectFieldsOf(old, report);
    const names = ({ methods }) => methods.map(({ name }) => name);
    expect(names(report)).toEqual(expect.arrayContaining(names(old)));
    expect(readFileSync(page, 'utf8')).toContain('setInterval');
    expect(await cli('pacing --hz 10000 --duration=0.1')).toContain('10000 Hz');
  });

  it('doctor', async () => {
    const old = { native: true, source: '', reason: '', waker: '', timerResolutionHolders: 0 };
    const report = JSON.parse(await cli('doctor --json'));
    expectFieldsOf({ ...old, addonPath: null }, report);
    expect(await cli('doctor')).toContain(report.source);
  });

  it.each([
    ['--help', /compare[\s\S]*pacing[\s\S]*doctor/],
    ['help pacing', /--hz/],
    ['compare -h', /--source/],
    ['--version', /^\d+\.\d+\.\d+/],
    ['doctor -v', /^\d+\.\d+\.\d+/],
  ])('%s', async (line, output) => expect(await cli(line)).toMatch(output));

  it('a wrong flag exits with 2', async () => {
    expect((await runNode(['dist/node/cli.cjs', 'pacing', '--hz', '0'])).status).toBe(2);
  });
});

describe('what the first release stored', () => {
  it.each(stored('times.json'))('the time $text', ({ time, hex, text }) => {
    const read = GameTime.fromJSON(time);
    expect([read.ticks.toString(16), String(read), read.toJSON()]).toEqual([hex, text, time]);
  });

  describe.each(['compare', 'pacing'])('the report of %s', (command) => {
    const names = [`${command}.json`, `${command}-fallback.json`];

    it.each(names)('%s opens whole', async (name) => {
      const [report, path, page] = [stored(name), join(FIXTURES, name), join(folder, 'old.html')];
      expect(JSON.parse(await cli('report --json', path))).toMatchObject(report);
      const shown = [await cli('report', path, '--html', page), readFileSync(page, 'utf8')];
      for (const row of report.sources ?? report.methods) {
        const figure = row.verdict ?? `${row.heldHz.toFixed(2)} Hz`;
        for (const text of shown) expect(text).toMatch(new RegExp(`${row.name}.*${figure}`));
      }
    });

    it('opens beside another', async () => {
      const text = await cli('report', ...names.map((name) => join(FIXTURES, name)));
      expect(text).toContain(command === 'compare' ? 'hrtime' : 'setInterval');
    });
  });

  /** A rate is stored as the arguments of `hz`. */
  const periodOf = (json) => json && (Array.isArray(json) ? hz(...json) : GameTime.fromJSON(json));
  const timesOf = (loop) =>
    ['realTime', 'unscaledTime', 'gameTime', 'fixedTime', 'droppedTime', 'droppedSteps'].map(
      (name) => loop[name],
    );

  it.each(stored('snapshots.json'))('snapshot %#, taken $taken, plays on as it did', (saved) => {
    const { settings, snapshot } = saved;
    let lastStep;
    const loop = new GameLoop({
      ...settings,
      clock: new ManualClock(),
      fixedStep: periodOf(settings.fixedStep),
      captureStep: periodOf(settings.captureStep),
      maxDelta: periodOf(settings.maxDelta),
      maxSteps: settings.maxSteps ?? Number.POSITIVE_INFINITY,
      fixedUpdate: ({ index, time }) => (lastStep = `${index} at ${time.ticks}`),
    });
    loop.restore(snapshot);
    const times = timesOf(loop);
    const frames = saved.frames.map(({ given }) => {
      lastStep = null;
      const frame = loop.frame({ delta: GameTime.fromJSON(given) });
      const { index, time, delta, unscaledDelta, alpha, steps } = frame;
      return { given, frame: [index, time, delta, unscaledDelta, alpha, steps], lastStep };
    });
    expect({ ...saved, ...asJson({ times, frames, finalTimes: timesOf(loop) }) }).toEqual(saved);
  });
});
