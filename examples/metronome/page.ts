// Clicks are scheduled on the audio clock, and taps are scored against what is being heard.

import { every, type GameTime, MediaClock, ms, ScaledClock, seconds, type Tick } from 'tickwright';

/** On the tempo's clock, a second is a beat. */
const BEAT = seconds(1);
/** Each click is scheduled this long before it is heard. It has to cover the output's latency. */
const AHEAD = BEAT.mul(2);
const PERFECT_MS = 30;
const TAPS_TO_CALIBRATE = 8;

const run = document.querySelector('#run') as HTMLButtonElement;
const pad = document.querySelector('#pad') as HTMLButtonElement;
const calibrate = document.querySelector('#calibrate') as HTMLButtonElement;
const bpm = document.querySelector('#bpm') as HTMLInputElement;

let playing: { audio: AudioContext; heard: MediaClock; tempo: ScaledClock } | undefined;
/** How late this player taps, on this equipment. */
let offsetMs = 0;
const latestTapsMs: number[] = [];

function show(id: string, text: string | number): void {
  document.getElementById(id)?.replaceChildren(String(text));
}

function click(audio: AudioContext, at: GameTime, frequency: number): void {
  const tone = new OscillatorNode(audio, { frequency });
  tone.connect(new GainNode(audio, { gain: 0.2 })).connect(audio.destination);
  tone.start(at.toSeconds());
  tone.stop(at.toSeconds() + 0.03);
}

function start(): void {
  const audio = new AudioContext();
  const read = (): GameTime => seconds(audio.getOutputTimestamp().contextTime ?? 0);
  const heard = new MediaClock({ read });
  // The first click is at zero, half a second from now.
  const tempo = new ScaledClock({ clock: heard, scale: 4, time: AHEAD.neg() });

  function onBeat({ due }: Tick): void {
    const beat = due.ratio(BEAT);
    if (beat >= 0) show('beat', (beat % 4) + 1);
    const at = tempo.toBase(due.add(AHEAD));
    if (at === null) return; // The page stalled, and its time has passed.
    click(audio, at, due.add(AHEAD).ratio(BEAT) % 4 === 0 ? 1320 : 880);
    // Clicks that are scheduled cannot move, so a new tempo begins at the last of them.
    tempo.setScale(bpm.valueAsNumber / 60, at);
  }
  every(BEAT, onBeat, { clock: tempo, start: AHEAD.add(BEAT).neg(), missed: 'burst' });
  playing = { audio, heard, tempo };
}

function stop(): void {
  playing?.heard.close(); // This stops the ticker too.
  void playing?.audio.close();
  playing = undefined;
}

/** Goes by when the finger came down, not by when the handler got to run. */
function tap({ timeStamp }: Event): void {
  if (playing === undefined) return;
  const { heard, tempo } = playing;
  if (tempo.now().toSeconds() < 0) {
    show('score', 'Wait for the first click');
    return;
  }
  const beats = tempo.fromBase(heard.fromLocal(ms(timeStamp - offsetMs))).ratio(BEAT);
  const lateMs = Math.round(((beats - Math.round(beats)) * 1000) / tempo.scale);
  const verdict = Math.abs(lateMs) <= PERFECT_MS ? 'Perfect' : lateMs < 0 ? 'Early' : 'Late';
  show('score', `${verdict}: ${lateMs} ms`);
  offerOffset(lateMs + offsetMs);
}

/** Offers the median of the latest taps, which one slip does not move. */
function offerOffset(tapMs: number): void {
  if (latestTapsMs.push(tapMs) > TAPS_TO_CALIBRATE) latestTapsMs.shift();
  const missing = TAPS_TO_CALIBRATE - latestTapsMs.length;
  const medianMs = [...latestTapsMs].sort((a, b) => a - b)[TAPS_TO_CALIBRATE / 2] ?? 0;
  calibrate.disabled = missing > 0;
  show('calibrate', missing > 0 ? `Taps to go: ${missing}` : `Use an offset of ${medianMs} ms`);
  calibrate.onclick = (): void => {
    offsetMs = medianMs;
    show('offset', offsetMs);
  };
}

run.onclick = (): void => {
  if (playing) stop();
  else start();
  show('run', playing ? 'Stop' : 'Start');
  show('score', playing ? 'Tap here' : 'Stopped');
  show('beat', '–');
};
bpm.oninput = (): void => show('tempo', bpm.value);
pad.onpointerdown = tap;
window.onkeydown = (event): void => {
  if (!playing || event.key.length > 1 || event.ctrlKey || event.metaKey) return;
  event.preventDefault(); // Space would scroll, or press Stop.
  if (!event.repeat) tap(event);
};
