import { copyFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { beforeAll, it } from 'vitest';
import { npmModules } from '../../scripts/tools/npm.ts';
import { tool } from '../../scripts/tools/tool.ts';
import { newProject, pack } from './consumer.ts';
import { jsonOf, outputOf, succeed } from './execute.ts';
import { expectPlayed, onAddonIn } from './expect-played.ts';

const fromNpm = (name, program) => () => join(npmModules(name), program);

/** With the commands of docs/reference/support.md, and each manager's default settings. */
const MANAGERS = [
  ['npm 10', fromNpm('npm-10', '.bin/npm'), 'install'],
  ['npm 11', fromNpm('npm-11', '.bin/npm'), 'install'],
  ['npm 12', fromNpm('npm-12', '.bin/npm'), 'install'],
  ['pnpm 10', fromNpm('pnpm-10', '.bin/pnpm'), 'add --ignore-scripts'],
  ['pnpm 12', fromNpm('pnpm-12', '@pnpm/exe.linux-x64/pnpm'), 'add --ignore-scripts'],
  ['Yarn 1', fromNpm('yarn-1', '.bin/yarn'), 'add'],
  ['Yarn 4', fromNpm('yarn-4', '.bin/yarn'), 'add'],
  ['Bun', () => tool('bun'), 'add'],
];

let tarball;
let env;
beforeAll(async () => {
  tarball = await pack();
  for (const [, find] of MANAGERS) find();
  const registry = (await outputOf(['npm', 'config', 'get', 'registry'])).trim();
  env = {
    // npm 12 needs a later Node than the checkout does.
    PATH: `${dirname(tool('node-24'))}:/usr/bin:/bin`,
    CC: '/no/such/cc',
    CXX: '/no/such/c++',
    YARN_ENABLE_TELEMETRY: '0',
    YARN_NPM_REGISTRY_SERVER: registry,
    pnpm_config_update_notifier: 'false',
    npm_config_registry: registry,
  };
});

it.each(MANAGERS)('%s installs the tarball, which runs on the addon', async (name, find, verb) => {
  const cwd = newProject();
  copyFileSync(tarball, join(cwd, basename(tarball)));
  // Or Yarn 4 takes a package.json in any folder above for the project.
  if (name === 'Yarn 4') writeFileSync(join(cwd, 'yarn.lock'), '');
  if (name === 'Yarn 1') {
    const settings = `registry "${env.npm_config_registry}"\ndisable-self-update-check true\n`;
    writeFileSync(join(cwd, '.yarnrc'), settings);
  }
  await succeed([find(), ...verb.split(' '), `./${basename(tarball)}`], { cwd, env });
  // Yarn 4 makes no node_modules: its own `node` finds the package.
  const node = name === 'Yarn 4' ? [find(), 'node'] : ['node'];
  expectPlayed(await jsonOf([...node, 'game.mjs'], { cwd, env }), onAddonIn('prebuilds'));
});
