import { expect, it } from 'vitest';
import { followReference } from '../../../src/sources/follow-reference.ts';
import { counterReader } from '../../../src/sources/readers.ts';

const HOUR_MS = 3_600_000;

/** A Mac: the counter runs through a sleep, and the page's clock stops, in steps of 100 µs. */
function simulatedMac() {
  const machine = { awakeMs: 0, asleepMs: 0, pageReads: 0 };
  const counter = () => BigInt(Math.round((machine.awakeMs + machine.asleepMs) * 1e6));
  const pageMs = () => {
    machine.pageReads++;
    return Math.floor(machine.awakeMs * 10) / 10;
  };
  return { machine, reader: followReference(counterReader(counter, 1e9, true), pageMs) };
}

it.each([
  ['nowMs', (reader) => reader.nowMs()],
  ['now', (reader) => reader.now().toMilliseconds()],
])("%s stays with the page's clock after a sleep, and never goes back", (_, read) => {
  const { machine, reader } = simulatedMac();
  machine.awakeMs = 10.0625;
  expect(read(reader)).toBe(10.0625);
  machine.asleepMs += HOUR_MS;
  expect(read(reader)).toBe(10.0625);
  machine.awakeMs = 20.0625;
  expect(read(reader)).toBe(20.0625);
  machine.asleepMs += HOUR_MS;
  machine.awakeMs = 5000;
  expect(read(reader)).toBe(5000);
});

it('keeps its fine reading after a gap that both clocks counted', () => {
  const { machine, reader } = simulatedMac();
  machine.awakeMs = 9000.0625;
  expect(reader.nowMs()).toBe(9000.0625);
});

it("leaves the page's clock alone from frame to frame", () => {
  const { machine, reader } = simulatedMac();
  for (; machine.awakeMs < 1000; machine.awakeMs += 16) reader.now();
  expect(machine.pageReads).toBe(0);
});
