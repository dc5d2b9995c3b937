import { createRequire } from 'node:module';
import { expect, it } from 'vitest';
import { npmRequire } from '../../scripts/tools/npm.ts';

const { computed, isReactive, markRaw, reactive, readonly, ref } = npmRequire('vue')('vue');
const { every, GameLoop, hz, ManualClock, ms, seconds, Timer } = createRequire(import.meta.url)(
  'tickwright',
);

it.each([
  ['reactive()', reactive],
  ['readonly()', readonly],
  ['ref()', (state) => ref(state).value],
])("a Rate and a GameTime work inside Vue's %s", (_, wrap) => {
  const { rate, span } = wrap({ rate: hz(60), span: seconds(2) });
  expect([rate.timeOf(3), rate.countAt(span), `${rate}`]).toEqual([ms(50), 120, '60 Hz']);
  expect([span.add(span), ms(1).lt(span), `${span}`]).toEqual([seconds(4), true, '2 s']);

  const clock = new ManualClock();
  let calls = 0;
  every(rate, () => calls++, { clock });
  const loop = new GameLoop({ clock, fixedStep: rate, targetFps: rate, maxDelta: span });
  loop.start();
  clock.advance(span);
  expect([calls, loop.fixedTime]).toEqual([120, seconds(2)]);
});

it('what Vue computes from a Rate follows a new one', () => {
  const settings = reactive({ rate: hz(50) });
  const period = computed(() => `${settings.rate.timeOf(1)}`);
  expect([isReactive(settings.rate), period.value]).toEqual([true, '20 ms']);
  settings.rate = hz(100);
  expect(period.value).toBe('10 ms');
});

it('a timer and a loop work there when marked raw', () => {
  const clock = new ManualClock();
  const { timer, loop } = reactive({
    timer: markRaw(new Timer({ clock })),
    loop: markRaw(new GameLoop({ clock })),
  });
  timer.update();
  clock.advance(ms(50));
  expect([timer.update(), loop.frame({ delta: ms(50) }).steps]).toEqual([ms(50), 3]);
});
