// Under faketime: sets the wall clock back a day while a ticker runs, and prints what each clock saw.

const { writeFileSync } = require('node:fs');
const { diagnostics, every, hz, nowMs, openClock } = require('tickwright');

const wall = openClock(diagnostics().native ? 'realtime' : 'date');
const read = () => ({ wallMs: wall.now().toMilliseconds(), defaultMs: nowMs() });
const readings = [read()];

const ticker = every(
  hz(100),
  ({ index, due }) => {
    if (index === 5) writeFileSync(process.env.FAKETIME_TIMESTAMP_FILE, '-1d');
    readings.push({ ...read(), dueMs: due.toMilliseconds() });
    if (index < 20) return;
    ticker.stop();
    console.log(JSON.stringify({ native: diagnostics().native, readings }));
  },
  { missed: 'burst' },
);
