import {ANARIObject, defineSubtype, type Subtype} from './object.ts';
import {
  checkProduct,
  choice,
  color,
  float,
  type Inputs,
  limit,
  type ParameterTable,
  type Values
} from './parameter.ts';

/** The values of `toneMapMode`. */
export const ToneMapMode = {none: 0, reinhard: 1, pbrNeutral: 2, aces: 3} as const;

/** The parameters of every renderer. A runtime adds its own when it is registered. */
const rendererParameters = {
  background: color({
    description: 'Radiance and alpha where the camera sees no surface. It lights nothing.',
    default: [0, 0, 0, 1]
  }),
  ambientColor: color({description: 'Tint of the constant sky.', default: [1, 1, 1]}),
  ambientRadiance: float({description: 'Radiance of the constant sky.', default: 0, minimum: 0}),
  fogColor: color({
    description: 'Radiance of fog that hides everything.',
    default: [0.025, 0.035, 0.075]
  }),
  fogDensity: float({
    description: 'Of a surface at distance d, exp(-d × this) shows through the fog.',
    default: 0,
    minimum: 0
  }),
  exposure: float({description: 'Scales radiance before tone mapping.', default: 1, minimum: 0}),
  bloomIntensity: float({
    description: 'Scales the glow that is added around bright pixels. 0 is none.',
    default: 0,
    minimum: 0
  }),
  bloomThreshold: limit({
    description: 'What exposed radiance has beyond this glows.',
    default: 0.62,
    minimum: 0
  }),
  bloomRadius: float({
    description: "About the standard deviation of the glow's widest part, in pixels.",
    default: 7,
    minimum: 0,
    maximum: 64
  }),
  toneMapMode: choice(Object.values(ToneMapMode), {
    description: '0 none, 1 Reinhard, 2 PBR Neutral, 3 ACES. Unset, 2, or 0 on float targets.'
  }),
  outputColorSpace: choice(['linear', 'srgb'], {
    description: 'How the shader encodes its output. Unset, it follows the target.'
  })
};

export type RendererState = Values<typeof rendererParameters>;

export type RendererParameters<Table extends ParameterTable = typeof rendererParameters> = Inputs<
  typeof rendererParameters
> &
  Inputs<Table> & {name?: string};

/** Without a table of the runtime's own, any parameter passes, to be read with `getParameter`. */
export function rendererSubtype(
  description: string,
  parameters?: ParameterTable
): Subtype<RendererState> {
  return defineSubtype({
    description,
    parameters: {...rendererParameters, ...parameters},
    open: !parameters,
    finalize(values) {
      const sky = values.ambientColor.slice(0, 3).map(tint => tint * values.ambientRadiance);
      checkProduct(sky, 'ambientRadiance', '"ambientColor"');
      return values;
    }
  });
}

export class ANARIRenderer extends ANARIObject<
  RendererParameters & Record<string, unknown>,
  RendererState
> {
  /** A renderer may be made before its runtime is registered, and outlive that registration. */
  override redefine(definition: Subtype<RendererState>): void {
    super.redefine(definition);
  }
}
