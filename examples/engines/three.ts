// three.js keeps its own animation loop, which WebXR needs, and runs one frame of ours in it.
// A scene with no fixed steps needs none of this: THREE.Timer is enough.

import * as THREE from 'three';
import { every, GameLoop, hz, InputQueue, ms, seconds } from 'tickwright';
import { showOverlay } from 'tickwright/overlay';

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.setSize(640, 360);
renderer.domElement.style.margin = 'auto';
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(50, 640 / 360);
camera.position.set(0, 2, 7);

export const cube = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshNormalMaterial());
export const lamp = new THREE.Mesh(new THREE.SphereGeometry(0.2), new THREE.MeshBasicMaterial());
lamp.position.set(3, 4, 0);
const scene = new THREE.Scene().add(cube, lamp, new THREE.GridHelper().translateY(-0.5));

export const mixer = new THREE.AnimationMixer(cube);
const turn = new THREE.NumberKeyframeTrack('.rotation[y]', [0, 4], [0, 2 * Math.PI]);
mixer.clipAction(new THREE.AnimationClip('turn', 4, [turn])).play();

export const body = { y: 4, previousY: 4, speed: 0 };

export const loop: GameLoop = new GameLoop({
  fixedStep: hz(60),
  // Timestamps jitter, so without this many frames of a 60 Hz screen would run no step, or two.
  smoothing: 'vsync',
  fixedUpdate({ dt }): void {
    for (const _jump of jumps.take()) {
      body.speed = 8;
      loop.scaleTime(0, ms(80));
    }
    body.previousY = body.y;
    body.speed -= 10 * dt;
    body.y = Math.max(body.y + body.speed * dt, 0);
  },
  render({ alpha, dt }): void {
    mixer.update(dt);
    cube.position.y = THREE.MathUtils.lerp(body.previousY, body.y, alpha);
    renderer.render(scene, camera);
  },
});

function blink(): void {
  lamp.visible = !lamp.visible;
}
every(ms(500), blink, { clock: loop.gameClock });

const jumps = new InputQueue<'jump'>({ loop });
addEventListener('keydown', ({ code, repeat, timeStamp }) => {
  if (repeat) return;
  if (code === 'Space' && !loop.paused) jumps.push('jump', ms(timeStamp));
  if (code === 'KeyS') loop.scaleTime(0.25, seconds(2));
  if (code === 'KeyP') loop.paused ? loop.resume() : loop.pause();
});

showOverlay({ loop });
renderer.setAnimationLoop((timeMs) => loop.frame({ at: ms(timeMs) }));
