import { createReadStream, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { reasonOf } from '../../check/describe.ts';
import { UsageError } from '../flags.ts';
import { identify, otherKind, type Saved } from './formats.ts';

/** The longest recording takes about 60 MB, and 130 MB when it is indented. */
const MOST_BYTES = 200e6;
/** The longest recording has ten million, which leaves room for more lists. */
const MOST_VALUES = 15e6;
/** Objects, lists and strings, which take far longer to parse. A recording has few of them. */
const MOST_PARTS = 500_000;
const [QUOTE, BACKSLASH, COMMA, BRACE, BRACKET] = Buffer.from('"\\,{[');

export async function readSaved(path: string): Promise<Saved> {
  try {
    return parseSaved(await readBytes(path));
  } catch (error) {
    throw new UsageError(`${path} ${reasonOf(error)}`);
  }
}

/** Its errors go on from the name of the file. */
export function parseSaved(bytes: Buffer): Saved {
  if (bytes.length === 0) throw new Error('is empty');
  if (bytes.subarray(0, 4).includes(0)) {
    throw new Error(
      "is not UTF-8. If it is UTF-16, as PowerShell's > writes it, save it with Out-File -Encoding utf8",
    );
  }
  const opening = bytes.toString('utf8', 0, 1024);
  if (!/^\s*(\{|$)/.test(opening) || holdsTooMuch(bytes)) {
    throw otherKind(bytes.includes('"traceEvents"'));
  }
  return identify(parseJson(bytes));
}

async function readBytes(path: string): Promise<Buffer> {
  try {
    if (statSync(path).size <= MOST_BYTES) {
      // A pipe has no size, and may have no end.
      const bytes = await buffer(createReadStream(path, { end: MOST_BYTES }));
      if (bytes.length <= MOST_BYTES) return bytes;
    }
  } catch (error) {
    throw new Error(`cannot be read (${reasonOf(error)})`);
  }
  throw new Error(`is over ${MOST_BYTES / 1e6} MB, which is the most that report reads`);
}

/** `JSON.parse` cannot be stopped, and takes over 20 s for 60 MB of empty objects. */
function holdsTooMuch(bytes: Buffer): boolean {
  let [values, parts] = [0, 0];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === COMMA && ++values > MOST_VALUES) return true;
    if ((byte === QUOTE || byte === BRACE || byte === BRACKET) && ++parts > MOST_PARTS) return true;
    if (byte !== QUOTE) continue;
    for (at++; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
  }
  return false;
}

function parseJson(bytes: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (error) {
    throw new Error(`is cut short, or is not JSON in UTF-8 (${reasonOf(error)})`);
  }
}
