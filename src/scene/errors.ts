export {messageOf} from '../common/messages.ts';

export function asSentence(phrase: string): string {
  return phrase.endsWith('.') ? phrase : `${phrase}.`;
}

const LONGEST_QUOTE = 80;

/** Quotes a file's own text for a message, with control characters escaped. */
export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}
