// The loop owns the frames. It steps Rapier, gives game time to GSAP and to Pixi's shared ticker,
// and has Pixi draw. With no physics and no pause, Pixi's own ticker is enough.

import RAPIER from '@dimforge/rapier2d-compat';
import { gsap } from 'gsap';
import { Application, Graphics, Ticker } from 'pixi.js';
import { GameLoop, hz, InputQueue, ms, seconds } from 'tickwright';

const PIXELS_PER_METRE = 50;

// Takes GSAP, and the ticker that plays each AnimatedSprite, off the real clock.
gsap.ticker.remove(gsap.updateRoot);
gsap.updateRoot(0);
Ticker.shared.autoStart = false;
Ticker.shared.lastTime = 0;

const app = new Application();
await app.init({ width: 640, height: 360, antialias: true, autoStart: false });
document.body.append(app.canvas);
await RAPIER.init();

const world = new RAPIER.World({ x: 0, y: 10 });
world.createCollider(RAPIER.ColliderDesc.cuboid(20, 1).setTranslation(0, 8.2));
export const body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(6.4, 1));
world.createCollider(RAPIER.ColliderDesc.ball(0.4).setRestitution(0.8), body);
let previous = body.translation();

export const ball = new Graphics().circle(0, 0, 0.4 * PIXELS_PER_METRE).fill('#58a6ff');
export const cloud = new Graphics().roundRect(0, 60, 80, 24, 12).fill('#8b949e');
export const lamp = new Graphics({ x: 600, y: 30 }).star(0, 0, 5, 16).fill('#ffd866');
app.stage.addChild(cloud, lamp, ball);

function blink(): void {
  lamp.visible = !lamp.visible;
}
gsap.to(cloud, { x: 560, duration: 4, ease: 'none', repeat: -1, yoyo: true });
gsap.to({}, { duration: 0.5, repeat: -1, onRepeat: blink });
Ticker.shared.add(({ deltaMS }) => {
  lamp.rotation += deltaMS / 1000;
});

export const loop: GameLoop = new GameLoop({
  fixedStep: hz(60),
  // Timestamps jitter, so without this many frames of a 60 Hz screen would run no step, or two.
  smoothing: 'vsync',
  fixedUpdate({ dt }): void {
    for (const _jump of jumps.take()) {
      body.setLinvel({ x: 0, y: -8 }, true);
      loop.scaleTime(0, ms(80));
    }
    previous = body.translation();
    world.timestep = dt;
    world.step();
  },
  render({ alpha, time }): void {
    gsap.updateRoot(time.toSeconds());
    Ticker.shared.update(time.toMilliseconds());
    const { x, y } = gsap.utils.interpolate({ ...previous }, body.translation(), alpha);
    ball.position.set(x * PIXELS_PER_METRE, y * PIXELS_PER_METRE);
    app.render();
  },
});

const jumps = new InputQueue<'jump'>({ loop });
addEventListener('keydown', ({ code, repeat, timeStamp }) => {
  if (repeat) return;
  if (code === 'Space' && !loop.paused) jumps.push('jump', ms(timeStamp));
  if (code === 'KeyS') loop.scaleTime(0.25, seconds(2));
  if (code === 'KeyP') loop.paused ? loop.resume() : loop.pause();
});

loop.start();
