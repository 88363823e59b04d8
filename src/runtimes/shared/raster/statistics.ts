import type {GpuStatistics} from '../../../device/index.ts';

type Figures = Partial<GpuStatistics>;

/** The figures of a frame from those of its parts: counts add up, and the error is the largest. */
export function combineStatistics(parts: readonly (Figures | undefined)[]): Figures {
  const whole: Record<string, number> = {};
  for (const [name, value] of parts.flatMap(part => Object.entries(part ?? {}))) {
    const before = whole[name] ?? 0;
    whole[name] = name === 'pixelError' ? Math.max(before, Number(value)) : before + Number(value);
  }
  return whole;
}
