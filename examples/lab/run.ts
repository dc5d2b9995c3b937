import {
  type Frame,
  type FrameScreen,
  GameLoop,
  type GameTime,
  nowMs,
  PeriodicTimer,
  Profiler,
  type ProfilerSection,
  Recorder,
  type Step,
  seconds,
} from 'tickwright';
import { type Ball, createBall, stepBall } from './balls.ts';
import { clearCharts, drawCharts, recordFrame } from './charts.ts';
import { drawScene } from './scene.ts';
import { applySettings, type Settings } from './settings.ts';
import { Timers } from './timers.ts';

/** Stands in for a game's own work. */
function work(spanMs: number): void {
  for (const endMs = nowMs() + spanMs; nowMs() < endMs; );
}

/** One run of the game from time zero: its loop, what that calls, and what it keeps. */
export class Run {
  readonly loop: GameLoop = new GameLoop({
    beginFrame: (): void => this.#beginFrame(),
    fixedUpdate: (step: Step): void => this.#fixedUpdate(step),
    update: (): void => this.#update(),
    render: (frame: Frame): void => this.#render(frame),
  });
  readonly profiler: Profiler = new Profiler({ history: 60 });
  readonly recorder: Recorder = new Recorder({ loop: this.loop, profiler: this.profiler });
  settings: Settings;
  keyLatencyMs: number | undefined;
  readonly #physics: ProfilerSection = this.profiler.section('Physics');
  readonly #logic: ProfilerSection = this.profiler.section('Game logic');
  readonly #drawing: ProfilerSection = this.profiler.section('Drawing');
  readonly #spikes: PeriodicTimer = new PeriodicTimer({ period: seconds(2) });
  readonly #screen: FrameScreen | null = this.loop.screen;
  readonly #timers: Timers = new Timers(this.loop);
  #balls: Ball[] = [];
  #frameStartMs: number = 0;
  #note: string = '';
  /** When the key that no frame has shown yet was pressed. */
  #keyPressMs: number | undefined;

  constructor(settings: Settings) {
    this.settings = settings;
    this.#apply();
    clearCharts();
    this.loop.start();
  }

  get hudTime(): GameTime {
    return this.#timers.hud.time;
  }

  change(change: Partial<Settings>): void {
    for (const [name, value] of Object.entries(change)) {
      if (this.settings[name as keyof Settings] !== value) this.recorder.mark(`${name} = ${value}`);
    }
    this.settings = { ...this.settings, ...change };
    this.#apply();
  }

  freeze(spanMs: number): void {
    this.recorder.mark('freeze');
    work(spanMs);
  }

  end(): void {
    this.loop.stop();
    this.recorder[Symbol.dispose]();
  }

  showKey({ key, timeStamp }: KeyboardEvent): void {
    this.#note = `Last key: ${key === ' ' ? 'Space' : key}`;
    // An event's timestamp has the zero of performance.now(), and so of nowMs().
    this.#keyPressMs ??= timeStamp;
  }

  #apply(): void {
    applySettings(this.loop, this.settings, this.#screen);
    this.#balls = Array.from(
      { length: this.settings.balls },
      (_, index) => this.#balls[index] ?? createBall(index),
    );
  }

  #beginFrame(): void {
    this.#frameStartMs = nowMs();
  }

  #fixedUpdate({ dt }: Step): void {
    this.#physics.begin();
    for (const ball of this.#balls) stepBall(ball, dt);
    work(this.settings.stepWorkMs);
    this.#physics.end();
  }

  #update(): void {
    this.#logic.begin();
    this.#timers.update();
    this.#spikes.update();
    if (this.#spikes.event) work(this.settings.spikeMs);
    this.#logic.end();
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
