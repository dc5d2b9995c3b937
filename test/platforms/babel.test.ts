import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { npmModules, npmRequire } from '../../scripts/tools/npm.ts';
import { emptyFolder } from './consumer.ts';
import { jsonOf } from './execute.ts';

/** With no targets it writes ES5, as it does wherever nobody has set any. */
function throughPresetEnv(path) {
  const require = npmRequire('@babel/core');
  return require('@babel/core').transformFileSync(path, {
    presets: [join(npmModules('@babel/core'), '@babel/preset-env')],
    browserslistConfigFile: false,
    configFile: false,
    compact: false,
  }).code;
}

describe("after Babel's preset-env with no targets", () => {
  const code = throughPresetEnv('dist/node/index.bundler.mjs');

  it('the package has no power of a bigint, which Math.pow would throw on', () => {
    expect(code).toContain('Math.pow(');
    expect(code.match(/.*Math\.pow\((\d+n|BigInt|[^,]+, (\d+n|BigInt)).*/g)).toBeNull();
  });

  it('a program that uses all of the first release sees the same', async () => {
    const build = join(emptyFolder(), 'tickwright.cjs');
    writeFileSync(build, code);
    const program = [process.execPath, 'test/real/first-release-program.cjs', build];
    const env = { NODE_PATH: 'node_modules', TICKWRIGHT_NATIVE: '0' };
    expect(await jsonOf(program, { env })).toMatchObject(
      JSON.parse(readFileSync('test/fixtures/first-release/program-output.json', 'utf8')),
    );
  });
});
