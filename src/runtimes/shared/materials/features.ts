import type {MaterialState} from '../../../device/index.ts';
import type {Features} from '../../gpu/index.ts';

const hasSheen = ({sheenColor}: MaterialState) => sheenColor.some(channel => channel > 0);

function isLambertian(state: MaterialState): boolean {
  const {metallic, specular, transmission, clearcoat, iridescence} = state;
  return metallic + specular + transmission + clearcoat + iridescence === 0 && !hasSheen(state);
}

/** Each feature, and whether a material needs it. */
const NEEDS = Object.entries<(state: MaterialState) => boolean>({
  HAS_MAPS: ({maps}) => maps.length > 0,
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

  add(state: MaterialState): void {
    this.#count(state, 1);
  }

  remove(state: MaterialState): void {
    this.#count(state, -1);
  }

  #count(state: MaterialState, change: number): void {
    for (const [index, [, isNeededBy]] of NEEDS.entries()) {
      if (isNeededBy(state)) this.#counts[index] += change;
    }
    this.#features = undefined;
  }
}
