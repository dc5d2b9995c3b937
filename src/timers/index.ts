export {
  type LongStepPolicy,
  LoopingTimer,
  type LoopingTimerOptions,
} from './looping-timer.ts';
export { PeriodicTimer, type PeriodicTimerOptions } from './periodic-timer.ts';
export {
  Schedule,
  type ScheduleEvent,
  type ScheduleOptions,
  type ScheduleSnapshot,
} from './schedule.ts';
export { Timer, type TimerOptions, type TimerSnapshot } from './timer.ts';
