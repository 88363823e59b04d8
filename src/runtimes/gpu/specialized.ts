import type {Bindings} from './bindings.ts';
import {type DrawProgram, type DrawProgramProps, drawProgram} from './draw-program.ts';
import type {Gpu} from './gpu.ts';
import {type Kernel, kernel} from './kernel.ts';
import type {ProgramProps} from './program.ts';

/** Constants of a shader, by their WGSL names. The code that they rule out is not compiled. */
export type Features = Readonly<Record<string, boolean>>;

export function keyOfFeatures(features: Features): string {
  return Object.keys(features)
    .filter(name => features[name])
    .join(' ');
}

/** Gives the variant of a program for some features. Pass the same object while they are the same. */
export type Specialized<Made> = (features: Features) => Made;

function specialize<Props extends Pick<ProgramProps<Bindings>, 'source'>, Made>(
  name: string,
  props: Props,
  create: (name: string, props: Props) => Made
): Specialized<Made> {
  const variants = new WeakMap<Features, Made>();
  return features => {
    let variant = variants.get(features);
    if (!variant) {
      const constants = Object.entries(features).map(([flag, isOn]) => `const ${flag} = ${isOn};`);
      const source = [constants, props.source];
      variant = create(`${name} (${keyOfFeatures(features)})`, {...props, source});
      variants.set(features, variant);
    }
    return variant;
  };
}

export function specializedKernel<Declared extends Bindings>(
  gpu: Gpu,
  name: string,
  props: Omit<ProgramProps<Declared>, 'label'>
): Specialized<Kernel<Declared>> {
  return specialize(name, props, (label, variant) => kernel(gpu, label, variant));
}

export function specializedDrawProgram<Declared extends Bindings>(
  gpu: Gpu,
  name: string,
  props: Omit<DrawProgramProps<Declared>, 'label'>
): Specialized<DrawProgram<Declared>> {
  return specialize(name, props, (label, variant) => drawProgram(gpu, label, variant));
}
