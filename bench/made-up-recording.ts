import type { Recording } from '../src/record/recording.ts';

const FRAME_NS = 16_666_667;
const FRAMES_PER_HITCH = 500;

/** A game at 60 FPS with some jitter, whose hitches are by turns work, a collection and lateness. */
export function madeUpRecording(count: number): Recording {
  const column = <Cell>(cell: (row: number) => Cell): Cell[] =>
    Array.from({ length: count }, (_, row) => cell(row));
  const jitterNs = (row: number): number => (row * row * 7919) % 900_001;
  const extraNs = (row: number, ...turns: number[]): number => {
    const isHitch = row % FRAMES_PER_HITCH === FRAMES_PER_HITCH / 2;
    const inTurn = turns.includes(Math.floor(row / FRAMES_PER_HITCH) % 3);
    return isHitch && inTurn ? 15e6 + 50 * jitterNs(row) : 0;
  };
  const frameNs = column((row) => FRAME_NS - 450_000 + jitterNs(row) + extraNs(row, 0, 1, 2));
  let endNs = 0;
  const atNs = frameNs.map((lengthNs) => {
    endNs += lengthNs;
    return endNs - lengthNs;
  });
  return {
    version: 1,
    machine: { os: 'linux', release: '', arch: 'x64', cpu: '', cores: 2, runtime: 'made up' },
    origin: '0',
    sections: ['physics', 'draw'],
    marks: ['level 1', 'level 2', 'boss fight'].map((name, at) => ({
      name,
      atNs: Math.round((endNs * at) / 3),
    })),
    frames: {
      index: column((row) => row + 1),
      atNs,
      frameNs,
      workNs: column((row) => 5e6 + jitterNs(row + 1) + extraNs(row, 0, 1)),
      nextLateNs: column((row) => (jitterNs(row) >> 4) + extraNs(row, 2)),
      gcNs: column((row) => extraNs(row, 1)),
      hidden: column(() => 0),
      section: column((row) => row % 2),
      sectionGrowthNs: column((row) => (jitterNs(row) >> 2) + extraNs(row, 0, 1)),
    },
  };
}
