// Clicks are scheduled on the audio clock, and key presses are scored against what is being heard.

import { GameLoop, type GameTime, MediaClock, ms, type Step, seconds } from 'tickwright';

const BEAT = ms(500);
/** Each click is scheduled this many beats before it sounds. */
const BEATS_AHEAD = 2;
const PERFECT_MS = 30;

const button = document.querySelector('button') as HTMLButtonElement;
const [beat, score] = document.querySelectorAll('output');

function click(audio: AudioContext, at: GameTime): void {
  const tone = new OscillatorNode(audio, { frequency: 880 });
  tone.connect(new GainNode(audio, { gain: 0.2 })).connect(audio.destination);
  tone.start(at.toSeconds());
  tone.stop(at.toSeconds() + 0.03);
}

button.onclick = (): void => {
  button.disabled = true;
  const audio = new AudioContext();
  const read = (): GameTime => seconds(audio.currentTime - (audio.outputLatency ?? 0));
  const song = new MediaClock({ read });

  function fixedUpdate({ index }: Step): void {
    click(audio, BEAT.mul(index + BEATS_AHEAD));
    beat?.replaceChildren(String(index));
  }
  new GameLoop({ follow: { clock: song }, fixedStep: BEAT, fixedUpdate }).start();

  window.onkeydown = ({ timeStamp, repeat }): void => {
    if (repeat) return;
    // When the key went down, not when this handler got to run.
    const beats = song.fromLocal(ms(timeStamp)).ratio(BEAT);
    const offMs = Math.round((beats - Math.round(beats)) * BEAT.toMilliseconds());
    const verdict = Math.abs(offMs) <= PERFECT_MS ? 'Perfect' : offMs < 0 ? 'Early' : 'Late';
    score?.replaceChildren(`${verdict}: ${offMs} ms`);
  };
};
