/** Fails a run that skipped a test. The CI machine can run them all, so a skip hides a fault. */
export default class NoSkips {
  onTestRunEnd(modules) {
    const skipped = modules.flatMap((module) => [...module.children.allTests('skipped')]);
    for (const { fullName } of skipped) console.error(`Skipped, which CI forbids: ${fullName}`);
    if (skipped.length > 0) process.exitCode = 1;
  }
}
