// Phaser keeps its own loop, and one scene runs on game time. Other scenes, such as a menu, stay on
// real time. For a plain pause, with no slow motion or hit-stop, scene.pause() is enough.

import Phaser from 'phaser';
import { GameLoop, hz, InputQueue, ms, seconds } from 'tickwright';

const STEPS_PER_SECOND = 60;

class Play extends Phaser.Scene {
  readonly loop: GameLoop = new GameLoop({
    fixedStep: hz(STEPS_PER_SECOND),
    // Timestamps jitter, so without this many frames of a 60 Hz screen would run no step, or two.
    smoothing: 'vsync',
    fixedUpdate: (): void => this.fixedUpdate(),
    render: ({ alpha, delta, time }): void => {
      // The body has no game object, so that the picture can lie between two of its steps.
      this.ball.copyPosition(this.body.prev.clone().lerp(this.body.position, alpha));
      // Tweens ignore the scene's delta and read Date.now(), so they would run on in a pause.
      this.tweens.getDelta = (): number => delta.toMilliseconds();
      // The scene's own frame: timers, tweens, animations, cameras and update().
      const { step } = Phaser.Scenes.Systems.prototype;
      step.call(this.sys, time.toMilliseconds(), delta.toMilliseconds());
    },
  });
  readonly jumps = new InputQueue<'jump'>({ loop: this.loop });
  declare body: Phaser.Physics.Arcade.Body;
  declare ball: Phaser.GameObjects.Arc;
  declare cloud: Phaser.GameObjects.Rectangle;
  declare lamp: Phaser.GameObjects.Star;

  create(): void {
    const { loop } = this;
    this.sys.step = (timeMs): void => void loop.frame({ at: ms(timeMs) });

    this.cloud = this.add.rectangle(40, 72, 80, 24, 0x8b949e);
    this.lamp = this.add.star(600, 30, 5, 8, 16, 0xffd866);
    this.ball = this.add.circle(0, 0, 20, 0x58a6ff).setOrigin(0);
    this.body = this.physics.add.body(300, 30, 40, 40).setBounce(0.8).setCollideWorldBounds();

    this.tweens.add({ targets: this.cloud, x: 600, duration: 4000, repeat: -1, yoyo: true });
    const blink = (): unknown => this.lamp.setVisible(!this.lamp.visible);
    this.time.addEvent({ delay: 500, loop: true, callback: blink });

    this.input.keyboard?.on('keydown', ({ code, repeat, timeStamp }: KeyboardEvent) => {
      if (repeat) return;
      if (code === 'Space' && !loop.paused) this.jumps.push('jump', ms(timeStamp));
      if (code === 'KeyS') loop.scaleTime(0.25, seconds(2));
      if (code === 'KeyP') loop.paused ? loop.resume() : loop.pause();
    });
  }

  fixedUpdate(): void {
    for (const _jump of this.jumps.take()) {
      this.body.setVelocityY(-400);
      this.loop.scaleTime(0, ms(80));
    }
    this.physics.world.singleStep();
  }
}

export const play = new Play();

new Phaser.Game({
  width: 640,
  height: 360,
  scene: play,
  physics: {
    default: 'arcade',
    // customUpdate stops Arcade from stepping by itself.
    arcade: { customUpdate: true, fps: STEPS_PER_SECOND, gravity: { x: 0, y: 500 } },
  },
});
