import {
  type Frame,
  GameLoop,
  type LoopSnapshot,
  nowMs,
  PeriodicTimer,
  Profiler,
  type ProfilerSection,
  type Step,
  seconds,
} from 'tickwright';
import { type Ball, createBall, stepBall } from './balls.ts';
import { clearCharts, drawCharts, recordFrame } from './charts.ts';
import type { Measurements } from './readouts.ts';
import { drawScene } from './scene.ts';
import { applySettings, DEFAULTS, type Settings } from './settings.ts';
import { Timers } from './timers.ts';

/** Stands in for a game's own work. */
export function work(spanMs: number): void {
  for (const endMs = nowMs() + spanMs; nowMs() < endMs; );
}

/** The game: what the loop calls, and what it keeps. */
export class Lab implements Measurements {
  readonly loop: GameLoop = new GameLoop({
    beginFrame: (): void => this.#beginFrame(),
    fixedUpdate: (step: Step): void => this.#fixedUpdate(step),
    update: (): void => this.#update(),
    render: (frame: Frame): void => this.#render(frame),
  });
  readonly profiler: Profiler = new Profiler({ history: 60 });
  settings: Settings = DEFAULTS;
  steps: number = 0;
  keyLatencyMs: number | undefined;
  readonly #physics: ProfilerSection = this.profiler.section('Physics');
  readonly #drawing: ProfilerSection = this.profiler.section('Drawing');
  readonly #spikes: PeriodicTimer = new PeriodicTimer({ period: seconds(2) });
  readonly #beginning: LoopSnapshot = this.loop.snapshot();
  #timers: Timers = new Timers(this.loop);
  #balls: Ball[] = [];
  #frameStartMs: number = 0;
  #note: string = '';
  /** When the key that no frame has shown yet was pressed. */
  #keyPressMs: number | undefined;

  get hudTime(): Measurements['hudTime'] {
    return this.#timers.hud.time;
  }

  change(change: Partial<Settings>): void {
    this.settings = { ...this.settings, ...change };
    applySettings(this.loop, this.settings);
    this.#balls = Array.from(
      { length: this.settings.balls },
      (_, index) => this.#balls[index] ?? createBall(index),
    );
  }

  /** Back to time zero, with the settings as they are. */
  reset(): void {
    this.loop.restore(this.#beginning);
    this.loop.stats.reset();
    this.profiler.reset();
    this.steps = 0;
    this.#timers = new Timers(this.loop);
    this.#balls = this.#balls.map((_, index) => createBall(index));
    clearCharts();
  }

  showKey({ key, timeStamp }: KeyboardEvent): void {
    this.#note = `Last key: ${key === ' ' ? 'Space' : key}`;
    // An event's timestamp has the zero of performance.now(), and so of nowMs().
    this.#keyPressMs ??= timeStamp;
  }

  #beginFrame(): void {
    this.#frameStartMs = nowMs();
  }

  #fixedUpdate({ dt }: Step): void {
    this.#physics.begin();
    for (const ball of this.#balls) stepBall(ball, dt);
    work(this.settings.stepWorkMs);
    this.steps++;
    this.#physics.end();
  }

  #update(): void {
    this.#timers.update();
    this.#spikes.update();
    if (this.#spikes.event) work(this.settings.spikeMs);
  }

  #render({ alpha, steps, unscaledDt }: Frame): void {
    this.#drawing.begin();
    drawScene(this.#balls, this.settings.interpolation ? alpha : 1, this.#timers, this.#note);
    drawCharts();
    work(this.settings.frameWorkMs);
    this.#drawing.end();
    this.profiler.frame();

    const endMs = nowMs();
    recordFrame({ startMs: this.#frameStartMs, endMs, steps, deltaMs: unscaledDt * 1000 });
    if (this.#keyPressMs !== undefined) this.keyLatencyMs = endMs - this.#keyPressMs;
    this.#keyPressMs = undefined;
  }
}
