// One process of the load. Its channel closes however the command ends, SIGKILL included.

/** How long it computes between two looks at the channel. */
const SLICE_MS = 20;

function compute(): void {
  const untilMs = performance.now() + SLICE_MS;
  while (performance.now() < untilMs);
  if (process.connected) setImmediate(compute);
}

process.send?.('busy', compute);
