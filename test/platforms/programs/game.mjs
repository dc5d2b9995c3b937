// The least that a user would do: wait, tick, and ask which back end that ran on.

import { diagnostics, every, hz, ms, now, sleep } from 'tickwright';

async function play() {
  const start = now();
  await sleep(ms(20));
  const sleptMs = now().sub(start).toMilliseconds();
  const beats = [];
  const onTick = ({ index, due }) => {
    beats.push({
      index,
      lateMs: now().sub(due).toMilliseconds(),
      dueNs: Number(due.sub(start).ticks),
    });
    if (beats.length === 12) ticker.stop();
  };
  const ticker = every(hz(60), onTick, { start });
  await ticker.done;
  console.log(JSON.stringify({ ...diagnostics(), sleptMs, beats }));
}

play();
