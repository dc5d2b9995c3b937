/** Runs each case in turn, and logs a line for it and one for the total. Returns how many failed. */
export async function runSuites(suites, log) {
  let passed = 0;
  let failed = 0;
  for (const [suite, cases] of Object.entries(suites)) {
    for (const [name, run] of Object.entries(cases)) {
      try {
        await run();
        passed++;
        log(`ok    ${suite}: ${name}`);
      } catch (error) {
        failed++;
        // Only V8 has the message in the stack.
        log(`FAIL  ${suite}: ${name}\n${error}\n${error.stack}`);
      }
    }
  }
  log(`${passed} passed, ${failed} failed`);
  return failed;
}
