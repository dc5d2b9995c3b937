import { context } from 'esbuild';
import { buildLab } from './build.ts';

const servedir = 'examples/lab/dist';
await buildLab(servedir);
const { port } = await (await context({})).serve({ servedir, host: '127.0.0.1' });
console.log(`In a browser:  http://127.0.0.1:${port}/`);
console.log(`In Electron:   npx electron ${servedir}/desktop.cjs`);
