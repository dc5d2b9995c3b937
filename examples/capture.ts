// Renders one second of video at 30 FPS into image files, however long each takes to write.
// The files go into the folder given as the first argument, or into a new temporary one.

import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Frame, GameLoop, hz, type Step } from 'tickwright';

const FRAME_COUNT = 30;
const WIDTH = 128;
const HEIGHT = 16;
const PIXELS_PER_SECOND = 120;

const pixels = new Uint8Array(WIDTH * HEIGHT);
let previousX = 0;
let x = 0;

const loop = new GameLoop({
  fixedStep: hz(50),
  captureStep: hz(30),
  fixedUpdate({ dt }: Step): void {
    previousX = x;
    x += PIXELS_PER_SECOND * dt;
  },
  render({ alpha }: Frame): void {
    // Frames fall between steps. Interpolation keeps the motion even, one step behind.
    const column = Math.round(previousX + (x - previousX) * alpha);
    pixels.fill(0);
    for (let row = 0; row < HEIGHT; row++) pixels[row * WIDTH + column] = 255;
  },
});

const folder = process.argv[2] ?? (await mkdtemp(join(tmpdir(), 'capture-')));
await mkdir(folder, { recursive: true });
const header = Buffer.from(`P5 ${WIDTH} ${HEIGHT} 255\n`);

// Callbacks cannot be awaited, so the frames are run from here.
for (let count = 0; count < FRAME_COUNT; count++) {
  const name = `${String(loop.frame().index).padStart(3, '0')}.pgm`;
  await writeFile(join(folder, name), Buffer.concat([header, pixels]));
}
console.log(`wrote ${FRAME_COUNT} frames, the last at ${loop.gameTime}, to ${folder}`);
