import * as tickwright from 'tickwright';
import { play } from './play.cjs';

const { every, GameLoop, hz } = tickwright;

const startTicker = () => new Promise((resolve) => every(hz(1000), () => resolve()));

function throwInTicker() {
  return new Promise((resolve) => {
    const errors = [];
    addEventListener('error', ({ error }) => errors.push(error.message) === 2 && resolve(errors));
    every(hz(100), () => {
      throw new Error('from the page');
    });
  });
}

/** A hidden page's own timers come once a second, which would take longer than the test may. */
async function stepWhileHidden() {
  while (!document.hidden) await new Promise((resolve) => setTimeout(resolve, 20));
  return new Promise((resolve) => {
    let steps = 0;
    const fixedUpdate = () => steps++;
    const update = ({ index, time }) => {
      if (index < 240) return;
      loop.stop();
      resolve({ hidden: document.hidden, steps, due: hz(120).countAt(time) });
    };
    const loop = new GameLoop({ screen: null, fixedStep: hz(120), fixedUpdate, update });
    loop.start();
  });
}

function inspectBridge() {
  const { clock } = globalThis.__tickwright;
  const alarm = clock.openAlarm(() => {});
  const refusal = (call) => {
    try {
      call();
      return null;
    } catch (error) {
      return error.message;
    }
  };
  return {
    names: [globalThis.__tickwright, clock, alarm].map((part) => Object.keys(part).sort()),
    node: [
      typeof globalThis.require,
      typeof globalThis.process,
      clock.nowMs.constructor === Function,
    ].join(),
    delays: ['1', Number.NaN, -1, 1e300, {}, undefined].map((delay) =>
      refusal(() => alarm.arm(delay)),
    ),
    callback: refusal(() => clock.openAlarm('code')),
    flood: refusal(() => Array.from({ length: 100 }, () => clock.openAlarm(() => {}))),
  };
}

Object.assign(globalThis, {
  tickwright,
  play,
  startTicker,
  throwInTicker,
  stepWhileHidden,
  inspectBridge,
});
