import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync
} from 'node:fs';
import {constants} from 'node:os';
import {basename, dirname, join} from 'node:path';
import {messageOf} from '../../scene/errors.ts';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** Shells report a process that a signal ended as this plus the signal's number. */
const SIGNAL_EXIT_BASE = 128;

function createDraftFolder(path: string): string {
  try {
    if (existsSync(path) && !statSync(path).isFile()) throw new Error('it is not a file');
    mkdirSync(dirname(path), {recursive: true});
    return mkdtempSync(join(dirname(path), '.lumanari-'));
  } catch (error) {
    throw new Error(`Cannot write ${path}: ${messageOf(error)}.`);
  }
}

/**
 * Has `write` make a draft of `path`, with any companion files beside it, in a hidden folder. They
 * are moved into place only once all are whole. A failure or a signal leaves things as they were.
 */
export async function writeAtomically<Result>(
  path: string,
  write: (draft: string) => Promise<Result>
): Promise<Result> {
  const exit = (signal: NodeJS.Signals) =>
    process.exit(SIGNAL_EXIT_BASE + constants.signals[signal]);
  for (const signal of ENDING_SIGNALS) process.once(signal, exit);
  const folder = createDraftFolder(path);
  process.once('exit', () => rmSync(folder, {recursive: true, force: true, maxRetries: 3}));

  const result = await write(join(folder, basename(path)));
  // Synchronous, so that no signal is handled halfway. The file that names the others goes last.
  const companions = readdirSync(folder).filter(name => name !== basename(path));
  for (const name of [...companions, basename(path)]) {
    renameSync(join(folder, name), join(dirname(path), name));
  }
  return result;
}
