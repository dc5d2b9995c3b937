import { readFileSync } from 'node:fs';
import type { Target } from './targets.ts';

const GYP_OS = { linux: 'linux', win32: 'win', darwin: 'mac' } as const;

interface Settings {
  sources: string[];
  defines: string[];
  libraries: string[];
}

interface GypTarget extends Partial<Settings> {
  conditions: [string, Partial<Settings>][];
}

function holds(condition: string, os: string): boolean {
  const [, operator, operand] = /^OS ([=!]=) '(\w+)'$/.exec(condition) ?? [];
  if (!operator) throw new Error(`binding.gyp: only tests of OS are understood, not ${condition}`);
  return (operand === os) === (operator === '==');
}

/** What binding.gyp says for one system, so that it stays the only list of sources. */
export function gypSettings(platform: Target['platform']): Settings {
  const target: GypTarget = JSON.parse(readFileSync('binding.gyp', 'utf8')).targets[0];
  const chosen = target.conditions.filter(([condition]) => holds(condition, GYP_OS[platform]));
  const layers = [target, ...chosen.map(([, settings]) => settings)];
  return {
    sources: layers.flatMap((layer) => layer.sources ?? []),
    defines: layers.flatMap((layer) => layer.defines ?? []),
    libraries: layers.flatMap((layer) => layer.libraries ?? []),
  };
}
