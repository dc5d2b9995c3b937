import { build, type InlineConfig } from 'tsdown';

export async function buildCommandLine(shared: InlineConfig): Promise<void> {
  await build({ ...shared, entry: { cli: 'src/cli/main.ts' }, outDir: 'dist/node', format: 'cjs' });
}
