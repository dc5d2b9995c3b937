import { createReadStream, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { reasonOf } from '../../check/describe.ts';
import { UsageError } from '../flags.ts';
import { identify, type Saved } from './formats.ts';

/** The longest recording takes about 60 MB, and 130 MB when it is indented. */
const MOST_BYTES = 200e6;

export async function readSaved(path: string): Promise<Saved> {
  try {
    return parseSaved(await readBytes(path));
  } catch (error) {
    throw new UsageError(`${path} ${reasonOf(error)}`);
  }
}

/** Its errors go on from the name of the file. */
export function parseSaved(bytes: Uint8Array): Saved {
  return identify(parseJson(bytes));
}

async function readBytes(path: string): Promise<Uint8Array> {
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

function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (error) {
    if (bytes.length === 0) throw new Error('is empty');
    if (bytes.subarray(0, 4).includes(0)) {
      throw new Error(
        "is not UTF-8. If it is UTF-16, as PowerShell's > writes it, save it with Out-File -Encoding utf8",
      );
    }
    throw new Error(`is cut short, or is not JSON in UTF-8 (${reasonOf(error)})`);
  }
}
