import {messageOf} from '../common/messages.ts';

export {messageOf};

export function asSentence(phrase: string): string {
  return phrase.endsWith('.') ? phrase : `${phrase}.`;
}

/** Names the file in any error that reading it throws. An abort passes as it is. */
export async function whileReading<Result>(
  name: string,
  signal: AbortSignal | undefined,
  read: () => Promise<Result>
): Promise<Result> {
  try {
    const result = await read();
    signal?.throwIfAborted();
    return result;
  } catch (error) {
    signal?.throwIfAborted();
    throw new Error(`Cannot read ${name}: ${asSentence(messageOf(error))}`, {cause: error});
  }
}

const LONGEST_QUOTE = 80;

/** Quotes a file's own text for a message, with control characters escaped. */
export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}
