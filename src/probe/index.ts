export { type CompareOptions, compareSources } from './compare-sources.ts';
export { type ProbeOptions, probe } from './probe.ts';
export type { ProbeReport, ProbeResult, Verdict } from './report.ts';
