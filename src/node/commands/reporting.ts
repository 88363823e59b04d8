import {constants} from 'node:os';
import {CommanderError} from 'commander';
import {messageOf, printable, printableLines} from '../../common/messages.ts';
import type {Status} from '../../index.ts';

const FAILED = 1;
const BAD_USAGE = 2;
/** Shells report a process that a signal ended as this plus the signal's number. */
const SIGNALLED = 128;

/** A mistake in the command's arguments, as opposed to a failure of its work. */
export class UsageError extends Error {}

const interrupted = new AbortController();

/** Turns Ctrl-C and its like into an abort, so that work can clean up. A second one kills. */
export function interruption(): AbortSignal {
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(name, () => {
      process.exitCode = SIGNALLED + constants.signals[name];
      interrupted.abort();
    });
  }
  return interrupted.signal;
}

function printLine(label: string, message: string): void {
  process.stderr.write(`lumanari: ${label}: ${printable(message)}\n`);
}

/** An error leaves the picture incomplete, so the command goes on but ends as failed. */
export function reportStatus({severity, message}: Status): void {
  if (severity === 'info') return;
  printLine(severity === 'error' ? 'error' : 'warning', message);
  if (severity === 'error') process.exitCode = FAILED;
}

export function reportFailure(error: unknown): void {
  if (interrupted.signal.aborted) {
    printLine('error', 'Interrupted; no unfinished file was written.');
    return;
  }
  if (error instanceof CommanderError) {
    if (error.exitCode === 0) return;
    if (error.code !== 'commander.help') printLine('error', error.message.replace(/^error: /, ''));
  } else printLine('error', messageOf(error));
  const isUsage = error instanceof CommanderError || error instanceof UsageError;
  process.exitCode = isUsage ? BAD_USAGE : FAILED;
}

/** Standard output carries the result and nothing else. */
export function printResult(
  asJson: boolean | undefined,
  statistics: object,
  summary: string
): void {
  process.stdout.write(
    `${asJson ? JSON.stringify(statistics, null, 2) : printableLines(summary)}\n`
  );
}

/** `toLocaleString` would first load a locale, which takes longer than a frame. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}
