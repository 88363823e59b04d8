// Plain arithmetic on lists of numbers, for answers that owe nothing to the code under test.

export const subtract = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0]
];
export const unit = vector => vector.map(part => part / Math.hypot(...vector));
export const distance = (a, b) => Math.hypot(...Array.from(a, (part, axis) => part - b[axis]));
export const grey = value => [value, value, value];
export const sumOf = values => values.reduce((sum, value) => sum + value, 0);

export const linearFromSrgb = v => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
export const srgbFromLinear = v => (v <= 0.0031308 ? 12.92 * v : 1.055 * v ** (1 / 2.4) - 0.055);
