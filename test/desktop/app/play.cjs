/** Reads and waits with one of the package's entries, and reports how that went. */
exports.play = async ({ diagnostics, every, hz, ms, now, nowMs, openClock, sleep }) => {
  let early = 0;
  let beats = 0;
  const ticker = every(hz(200), ({ due, index, skipped }) => {
    if (now().lt(due)) early++;
    beats += 1 + skipped;
    if (index >= 40) {
      beats -= index;
      ticker.stop();
    }
  });
  await ticker.done;
  const clock = openClock(diagnostics().source);
  const start = clock.now();
  await sleep(ms(5), { clock });
  if (clock.now().sub(start).lt(ms(5))) early++;
  const [before, reading, after] = [performance.now(), nowMs(), performance.now()];
  return {
    ...diagnostics(),
    early,
    lostBeats: beats,
    sameZero: reading > before - 1 && reading < after + 1,
  };
};
