import {expect} from 'vitest';

/** For `toEqual`: a list whose numbers agree with these to so many decimals. */
export const closeTo = (numbers, digits = 5) =>
  numbers.map(number => expect.closeTo(number, digits));
