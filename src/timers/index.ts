export {
  type LongStepPolicy,
  LoopingTimer,
  type LoopingTimerOptions,
} from './looping-timer.ts';
export { PeriodicTimer, type PeriodicTimerOptions } from './periodic-timer.ts';
export { Timer, type TimerOptions } from './timer.ts';
