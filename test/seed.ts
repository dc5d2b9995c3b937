import fc from 'fast-check';

// The same cases on every run; set SEED to try others.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 60), numRuns: 200 });
