// Plants a hitch of each kind in a real loop, and prints what was recorded. Needs --expose-gc.

const { GameLoop, hz, nowMs, Profiler, Recorder } = require('tickwright');

function block(spanMs) {
  for (const untilMs = nowMs() + spanMs; nowMs() < untilMs; );
}

const profiler = new Profiler();
const pathfinding = profiler.section('pathfinding');
// Enough live objects for a full collection to take several frames.
globalThis.world = Array.from({ length: 1e6 }, (_, id) => ({ id }));

const PLANTED = {
  20() {
    pathfinding.begin();
    block(300);
    pathfinding.end();
  },
  40() {
    for (const untilMs = nowMs() + 300; nowMs() < untilMs; ) gc();
  },
  60: () => setImmediate(block, 300),
  80() {
    loop.stop();
    console.log(JSON.stringify(recorder.hitches()));
  },
};

const loop = new GameLoop({ fixedStep: hz(100), update: ({ index }) => void PLANTED[index]?.() });
const recorder = new Recorder({ loop, profiler });
loop.start();
