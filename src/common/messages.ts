export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** On one line. Files put their own text into messages, and it must not drive a terminal. */
export function printable(message: string): string {
  const control = /[\p{Cc}\p{Bidi_Control}]/u;
  return message
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, gap => (control.test(gap) ? ' ' : gap))
    .trim();
}

export function printableLines(text: string): string {
  return text.split('\n').map(printable).join('\n');
}
