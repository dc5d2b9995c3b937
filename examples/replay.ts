// Plays half a second on the real clock with random input, and then replays the recording.
// A run is decided by each frame's delta, settings and input, so those are all that is recorded.

import { createHash } from 'node:crypto';
import { every, type Frame, GameLoop, GameTime, hz, ms, type Step, sleep } from 'tickwright';

interface Input {
  readonly thrust: number;
  readonly slowMotion: boolean;
}

interface RecordedFrame {
  /** In ticks, which JSON keeps exactly. */
  readonly delta: string;
  readonly input: Input;
}

class Game {
  readonly loop: GameLoop;
  readonly recording: RecordedFrame[] = [];
  readonly #states = createHash('sha256');
  #input: Input = { thrust: 0, slowMotion: false };
  #height: number = 1;
  #speed: number = 0;
  #camera: number = 0;

  constructor(poll: () => Input) {
    this.loop = new GameLoop({
      fixedStep: hz(120),
      targetFps: 75,
      beginFrame: (): void => {
        this.#input = poll();
        this.loop.timeScale = this.#input.slowMotion ? 0.3 : 1;
      },
      fixedUpdate: (step: Step): void => this.#fly(step),
      update: (frame: Frame): void => this.#follow(frame),
    });
    // A callback on gameClock comes before the same step in every run. An await would not.
    const gust = (): void => {
      this.#speed += 0.5;
    };
    every(ms(70), gust, { clock: this.loop.gameClock });
  }

  /** A hash of every bit of every frame's state. */
  digest(): string {
    return this.#states.digest('hex');
  }

  #fly({ dt }: Step): void {
    this.#speed += (this.#input.thrust - 9.81) * dt;
    this.#height += this.#speed * dt;
  }

  #follow({ dt, alpha, unscaledDelta }: Frame): void {
    this.#camera += (this.#height - this.#camera) * Math.min(5 * dt, 1);
    this.#states.update(Float64Array.of(this.#height, this.#speed, this.#camera, alpha));
    this.recording.push({ delta: unscaledDelta.toJSON(), input: this.#input });
  }
}

function replay(json: string): Game {
  let input: Input;
  const game = new Game(() => input);
  for (const frame of JSON.parse(json) as RecordedFrame[]) {
    input = frame.input;
    game.loop.frame({ delta: GameTime.fromJSON(frame.delta) });
  }
  return game;
}

const live = new Game(() => ({ thrust: 20 * Math.random(), slowMotion: Math.random() < 0.25 }));
live.loop.start();
await sleep(ms(500), { clock: live.loop.gameClock });
live.loop.stop();

const runs = { live, replay: replay(JSON.stringify(live.recording)) };
for (const [name, game] of Object.entries(runs)) {
  console.log(`${name}: ${game.recording.length} frames, ${game.loop.gameTime}, ${game.digest()}`);
}
