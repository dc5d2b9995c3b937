// A plain ticker whose process is stopped again and again, as busy cores would stop it. It asks for
// no priority, and prints its thread's policy at the end.
const { execFileSync, spawn } = require('node:child_process');
const { every, hz } = require('tickwright');

if (process.argv[2] === 'unprivileged') process.setuid(65534);

const stall = `kill -STOP ${process.pid}; sleep 0.02; kill -CONT ${process.pid}; sleep 0.02`;
const ticker = every(hz(200), () => {});
spawn('sh', ['-c', `for _ in $(seq 25); do ${stall}; done`], { cwd: '/' }).on('exit', () => {
  ticker.stop();
  const report = execFileSync('chrt', ['--pid', String(process.pid)], { cwd: '/' });
  console.log(/SCHED_\S+/.exec(report)[0]);
});
