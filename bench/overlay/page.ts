// A game that redraws a small canvas in each frame, with the panel that the address names.

import Stats from 'stats.js';
import { GameLoop, ms, Profiler } from 'tickwright';
import { showOverlay } from 'tickwright/overlay';

export type PanelName = 'no panel' | 'stats.js' | 'overlay' | 'overlay, folded';

const panel = decodeURIComponent(location.hash.slice(1)) as PanelName;
const pen = document.body.appendChild(document.createElement('canvas')).getContext('2d');
const profiler = new Profiler();
const sections = ['input', 'physics', 'ai', 'draw'].map((name) => profiler.section(name));
const stats = panel === 'stats.js' ? new Stats() : undefined;

const loop = new GameLoop({
  render({ index }): void {
    stats?.begin();
    for (const section of sections) {
      section.begin();
      section.end();
    }
    pen?.clearRect(0, 0, 300, 150);
    pen?.fillRect(index % 300, 70, 10, 10);
    stats?.end();
  },
});

if (stats) document.body.append(stats.dom);
if (panel.startsWith('overlay')) showOverlay({ loop, profiler });
if (panel === 'overlay, folded') {
  document.querySelector('tickwright-overlay')?.shadowRoot?.querySelector('button')?.click();
}
// Fills the graph and the window of the p99, as ten seconds of play would.
for (let frame = 0; frame < 700; frame++) loop.frame({ delta: ms(16.7) });
loop.start();
Object.assign(window, { loop });
