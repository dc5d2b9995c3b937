import { GameLoop, GameTime, hz, RemoteClock, type Step } from 'tickwright';

export interface Timeline {
  readonly origin: bigint;
  readonly from: bigint;
  readonly scale: number;
}

export interface Ball {
  step: number;
  height: number;
  speed: number;
}

const GRAVITY = 4;
const ball: Ball = { step: 0, height: 1, speed: 0 };

function fixedUpdate({ index, dt }: Step): void {
  ball.step = index;
  ball.speed -= GRAVITY * dt;
  ball.height += ball.speed * dt;
  if (ball.height < 0) Object.assign(ball, { height: 0, speed: Math.sqrt(2 * GRAVITY) });
  postMessage(ball);
}

const page = new RemoteClock({ send: postMessage.bind(self) });
const loop = new GameLoop({ fixedStep: hz(60), screen: null, fixedUpdate });

self.onmessage = async ({ data }): Promise<void> => {
  if (page.receive(data) || !('scale' in data)) return;
  const { origin, from, scale }: Timeline = data;
  await page.ready;
  loop.follow = {
    clock: page,
    origin: GameTime.fromTicks(origin),
    from: GameTime.fromTicks(from),
    scale,
  };
  if (!loop.running) loop.start();
};
