import { expect, it } from 'vitest';
import { ManualClock, ms, Profiler } from '../../../src/index.ts';

function profiling(history = undefined) {
  const clock = new ManualClock();
  const profiler = new Profiler({ clock, history });
  const spend = (name, spanMs, inside = undefined) => {
    profiler.section(name).begin();
    inside?.();
    clock.advance(ms(spanMs));
    profiler.section(name).end();
  };
  return { clock, profiler, spend };
}

it('reports nested sections in ms per frame', () => {
  const { profiler, spend } = profiling();
  spend('physics', 1, () => [0.1, 0.2].map((spanMs) => spend('collide', spanMs)));
  profiler.frame();
  spend('physics', 3);
  profiler.frame();
  spend('physics', 100);
  expect(profiler.report()).toEqual([
    { name: 'physics', parent: null, meanMs: 2.15, selfMs: 2, maxMs: 3, callsPerFrame: 1 },
    {
      name: 'collide',
      parent: 'physics',
      meanMs: 0.15,
      selfMs: 0.15,
      maxMs: 0.3,
      callsPerFrame: 1,
    },
  ]);
});

it('counts the time of a recursion once', () => {
  const { profiler, spend } = profiling();
  spend('tree', 1, () => spend('tree', 2));
  profiler.frame();
  expect(profiler.report()).toMatchObject([
    { parent: null, meanMs: 3, selfMs: 3, callsPerFrame: 2 },
  ]);
});

it('counts an open section toward the frame in which it ends', () => {
  const { profiler, spend } = profiling();
  spend('load', 4, () => {
    spend('parse', 2);
    profiler.frame();
    expect(profiler.report()[0]).toMatchObject({ meanMs: 0, selfMs: 0 });
  });
  profiler.frame();
  expect(profiler.report()[0]).toMatchObject({ meanMs: 3, selfMs: 2, maxMs: 6 });
});

it('forgets frames beyond its history, in the trace too', () => {
  const { profiler, spend } = profiling(2);
  for (const spanMs of [100, 2, 4]) {
    spend('draw', spanMs);
    profiler.frame();
  }
  expect(profiler.report()).toMatchObject([{ meanMs: 3, maxMs: 4 }]);
  const spans = profiler.toChromeTrace().traceEvents.filter(({ ph }) => ph === 'X');
  expect(spans.map(({ dur }) => dur)).toEqual([2000, 4000]);
});

it('bounds its spans when no frame ever ends', () => {
  const { profiler, spend } = profiling();
  for (let span = 0; span < 100_500; span++) spend('draw', 0);
  expect(profiler.toChromeTrace().traceEvents).toHaveLength(100_000);
});

it('writes the Trace Event Format, parents first, with names as text', () => {
  const { clock, profiler, spend } = profiling();
  clock.advance(ms(1));
  spend('"x",', 0, () => spend('</script>', 0.0015));
  profiler.frame();
  const track = { pid: 1, tid: 1 };
  expect(JSON.parse(JSON.stringify(profiler.toChromeTrace()))).toEqual({
    displayTimeUnit: 'ms',
    traceEvents: [
      { name: '"x",', cat: 'section', ph: 'X', ts: 1000, dur: 1.5, ...track },
      { name: '</script>', cat: 'section', ph: 'X', ts: 1000, dur: 1.5, ...track },
      { name: 'frame', cat: 'frame', ph: 'i', ts: 1001.5, s: 't', ...track },
    ],
  });
});

it('refuses sections that end out of order, and stays usable', () => {
  const { profiler, spend } = profiling();
  expect(() => profiler.section('outer').end()).toThrow('call its begin() first');
  spend('outer', 1, () =>
    spend('inner', 1, () =>
      expect(() => profiler.section('outer').end()).toThrow('end "inner" first'),
    ),
  );
  profiler.frame();
  expect(profiler.report()).toMatchObject([{ meanMs: 2 }, { meanMs: 1 }]);
});

it('names the section that is never ended, and recovers with reset', () => {
  const { profiler, spend } = profiling();
  expect(() => {
    for (;;) profiler.section('leak').begin();
  }).toThrow('is an end() of "leak" missing?');
  profiler.reset();
  spend('leak', 1);
  profiler.frame();
  expect(profiler.report()).toMatchObject([{ meanMs: 1, parent: null }]);
});

it('refuses endless names', () => {
  const { profiler } = profiling();
  for (let id = 0; id < 1000; id++) profiler.section(`enemy ${id}`);
  expect(() => profiler.section('one more')).toThrow('at most 1000 sections');
  expect(() => profiler.section(5)).toThrow('name must be a string');
});
