import type {MaterialState, SamplerState} from '../../../device/index.ts';
import type {Features} from '../../gpu/index.ts';
import {allMapsOf} from './map-lists.ts';

const hasSheen = ({sheenColor}: MaterialState) => sheenColor.some(channel => channel > 0);

function isLambertian(state: MaterialState): boolean {
  const {metallic, specular, transmission, clearcoat, iridescence} = state;
  return metallic + specular + transmission + clearcoat + iridescence === 0 && !hasSheen(state);
}

function isPlainTexture({kind, inAttribute}: SamplerState): boolean {
  return kind === 'image' && (inAttribute === 'attribute0' || inAttribute === 'attribute1');
}

/** Each feature, and whether a material needs it. */
const NEEDS = Object.entries<(state: MaterialState) => boolean>({
  HAS_MAPS: state => allMapsOf(state).length > 0,
  HAS_IMAGES: ({maps}) => maps.some(({sampler}) => sampler.state.kind === 'image'),
  HAS_ATTRIBUTE_INPUTS: state =>
    !allMapsOf(state).every(({sampler}) => isPlainTexture(sampler.state)),
  HAS_SPECULAR: state => !isLambertian(state),
  HAS_MASKS: ({isMasked}) => isMasked,
  HAS_BLENDING: ({isBlended}) => isBlended,
  HAS_TRANSMISSION: ({isTransmissive}) => isTransmissive,
  HAS_TRANSLUCENCY: ({isTranslucent}) => isTranslucent,
  HAS_EMISSION: ({isEmissive}) => isEmissive,
  HAS_UNLIT: ({unlit}) => unlit,
  HAS_SINGLE_SIDED: ({doubleSided}) => !doubleSided,
  HAS_CLEARCOAT: ({clearcoat}) => clearcoat > 0,
  HAS_SHEEN: hasSheen,
  HAS_IRIDESCENCE: ({iridescence}) => iridescence > 0,
  HAS_ANISOTROPY: ({anisotropyStrength}) => anisotropyStrength > 0
});

/** How many of a world's materials need each feature, so that a change looks at no other material. */
export class FeatureCounts {
  readonly #counts = NEEDS.map(() => 0);
  #features: Features | undefined;

  get features(): Features {
    this.#features ??= Object.fromEntries(
      NEEDS.map(([name], index) => [name, this.#counts[index] > 0])
    );
    return this.#features;
  }

  /** Returns a bit for each feature, for `remove`: the material's samplers may have changed by then. */
  add(state: MaterialState): number {
    const bits = NEEDS.reduce(
      (sum, [, isNeededBy], bit) => sum | (Number(isNeededBy(state)) << bit),
      0
    );
    this.#count(bits, 1);
    return bits;
  }

  remove(bits: number): void {
    this.#count(bits, -1);
  }

  #count(bits: number, change: number): void {
    for (const bit of NEEDS.keys()) this.#counts[bit] += change * ((bits >> bit) & 1);
    this.#features = undefined;
  }
}
