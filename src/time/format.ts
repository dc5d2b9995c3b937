import { CLASS_NAME } from '../check/describe.ts';
import { divideRounded } from './fraction.ts';

const UNITS: readonly (readonly [name: string, ticks: bigint])[] = [
  ['ns', 1n],
  ['µs', 1000n],
  ['ms', 1_000_000n],
];

function withUnit(thousandths: bigint, unit: string): string {
  const decimals = String(thousandths % 1000n)
    .padStart(3, '0')
    .replace(/0+$/, '');
  return `${thousandths / 1000n}${decimals && `.${decimals}`} ${unit}`;
}

/** Up to three decimals, in the smallest unit that keeps the number below 1000, or in seconds. */
export function formatTicks(ticks: bigint): string {
  if (ticks < 0n) return `-${formatTicks(-ticks)}`;
  for (const [name, unitTicks] of UNITS) {
    const thousandths = divideRounded(ticks * 1000n, unitTicks);
    if (thousandths < 1_000_000n) return withUnit(thousandths, name);
  }
  return withUnit(divideRounded(ticks, 1_000_000n), 's');
}

/** Makes error messages and Node's `console.log` show a class's instances as `String()` does. */
export function showAsString<Class extends { prototype: object }>(
  type: Class,
  name: string,
): Class {
  Object.defineProperties(type.prototype, {
    [CLASS_NAME]: { value: name },
    [Symbol.for('nodejs.util.inspect.custom')]: {
      value(this: object): string {
        return String(this);
      },
    },
  });
  return type;
}
