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

function refusal(call) {
  try {
    call();
    return null;
  } catch (error) {
    return error.message;
  }
}

function inspectBridge() {
  const { clock } = globalThis.__tickwright;
  const alarm = clock.openAlarm(() => {});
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

function diagnoseWorker() {
  return new Promise((resolve) => {
    new Worker('worker.bundle.js').onmessage = ({ data }) => resolve(data);
  });
}

/** What a careless or hostile page can do with the functions that serveClock() gives it. */
async function misuseWaker() {
  const waker = globalThis.__tickwrightWaker;
  let rings = 0;
  const alarm = waker.openAlarm(() => {
    rings++;
    alarm.arm(0);
  });
  const refusals = ['1', Number.NaN, -1, 1e300, {}, undefined].map((delay) =>
    refusal(() => alarm.arm(delay)),
  );
  for (let delayMs = 20_000; delayMs > 0; delayMs--) alarm.arm(delayMs);
  const startMs = performance.now();
  await tickwright.sleep(tickwright.ms(300));
  alarm.disarm();
  return {
    names: [waker, alarm].map((part) => Object.keys(part).sort()),
    refusals,
    tooMany: refusal(() => Array.from({ length: 100 }, () => waker.openAlarm(() => {}))),
    ringsPerSecond: (rings / (performance.now() - startMs)) * 1000,
    waker: tickwright.diagnostics().waker,
  };
}

/** Without context isolation a page can get at the port itself. A wait is pending meanwhile. */
async function sendOnPort(messages) {
  let port;
  const { postMessage } = MessagePort.prototype;
  MessagePort.prototype.postMessage = function (message) {
    if (Array.isArray(message)) port = this;
    postMessage.call(this, message);
  };
  const sleeping = tickwright.sleep(tickwright.ms(200));
  const closed = new Promise((resolve) => port.addEventListener('close', resolve));
  for (const message of messages) postMessage.call(port, message);
  await Promise.all([closed, sleeping]);
  return play(tickwright);
}

Object.assign(globalThis, {
  diagnoseWorker,
  misuseWaker,
  sendOnPort,
  tickwright,
  play,
  startTicker,
  throwInTicker,
  stepWhileHidden,
  inspectBridge,
});
