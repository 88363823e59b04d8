import {printableLines} from '../common/messages.ts';
import type {Status} from '../objects/status.ts';

export type StatusCallback = (status: Status) => void;

export function logStatus({severity, message}: Status): void {
  if (severity === 'error') console.error(`lumanari: ${printableLines(message)}`);
  else if (severity !== 'info') console.warn(`lumanari: ${printableLines(message)}`);
}

/** Passes each message on once for its object, however often a render loop repeats it. */
export function reportOnce(callback: StatusCallback): StatusCallback {
  const reported = new WeakMap<object, Set<string>>();
  return status => {
    const key = status.object ?? callback;
    const messages = reported.get(key) ?? new Set();
    if (messages.has(status.message)) return;
    reported.set(key, messages.add(status.message));
    callback(status);
  };
}
