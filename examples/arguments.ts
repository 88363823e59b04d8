import {InvalidArgumentError} from 'commander';

export function wholeNumber(text: string): number {
  const value = Number(text);
  if (Number.isSafeInteger(value) && value > 0) return value;
  throw new InvalidArgumentError('It must be a whole number above 0.');
}

export function frameSize(text: string): number[] {
  const sides = text.split('x');
  if (sides.length !== 2) throw new InvalidArgumentError('It must be like 1920x1080.');
  return sides.map(wholeNumber);
}
