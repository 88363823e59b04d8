import {albedoWgsl} from '../../../wgsl/lumen/albedo.ts';
import {captureCardsWgsl} from '../../../wgsl/lumen/cards/capture.ts';
import {lightCardsWgsl, queueCardRaysWgsl, turnWgsl} from '../../../wgsl/lumen/cards/lighting.ts';
import {
  admitCardsWgsl,
  chooseCardsWgsl,
  reviewCardsWgsl,
  scheduleWgsl
} from '../../../wgsl/lumen/cards/schedule.ts';
import {
  type Bindings,
  bind,
  constantsWgsl,
  type Gpu,
  kernel,
  loaderWgsl,
  type Source,
  specializedKernel,
  structWgsl
} from '../../gpu/index.ts';
import {
  bsdfSource,
  materialSource,
  patchSource,
  textureBindings,
  tileRequestBindings,
  visibleClusterBindings,
  visibleClusterSource
} from '../../shared/index.ts';
import {illuminationBindings} from '../job.ts';
import {
  directSampleBindings,
  directSampleSource,
  queueBindings,
  queueSource
} from '../rays/layouts.ts';
import {CARD_BATCH} from './budget.ts';
import {
  CARD_MATERIAL,
  CARD_MOVE,
  CARD_TALLIES,
  cacheBindings,
  cardSource,
  cardWriteBindings,
  lookupSource,
  texelWriteSource
} from './layouts.ts';

/** Cards are sorted into this many degrees of urgency. */
export const URGENCY_STEPS = 48;

const counters = bind.write('array<atomic<u32>>');

/** The kernels of the surface cache, in the order in which they run. */
export function cardKernels(gpu: Gpu) {
  const scheduleKernel = (name: string, source: Source, bindings: Bindings = {}) =>
    kernel<Bindings>(gpu, `${name} cards`, {
      bindings: {...illuminationBindings, ...cardWriteBindings, tallies: counters, ...bindings},
      source: [
        cardSource,
        texelWriteSource,
        constantsWgsl('', {SCHEDULE_THREADS: CARD_BATCH, URGENCY_STEPS}),
        constantsWgsl('TALLY', CARD_TALLIES.offsets),
        structWgsl(CARD_TALLIES),
        [CARD_MATERIAL, CARD_MOVE].map(layout => loaderWgsl(layout, 'cards')),
        scheduleWgsl,
        source
      ]
    });
  return {
    review: scheduleKernel('review', reviewCardsWgsl),
    admit: scheduleKernel('admit', admitCardsWgsl),
    choose: scheduleKernel('choose', [patchSource, chooseCardsWgsl], {
      counters,
      patchViews: bind.write('array<View>')
    }),
    capture: specializedKernel<Bindings>(gpu, 'capture cards', {
      bindings: {
        ...visibleClusterBindings,
        ...textureBindings,
        ...tileRequestBindings,
        cards: cardWriteBindings.cards,
        counters,
        pixels: bind.read('array<VisiblePixel>')
      },
      source: [
        visibleClusterSource,
        materialSource,
        patchSource,
        texelWriteSource,
        albedoWgsl,
        captureCardsWgsl
      ]
    }),
    queue: specializedKernel<Bindings>(gpu, 'queue card rays', {
      bindings: {...directSampleBindings, ...cacheBindings},
      source: [directSampleSource, bsdfSource, cardSource, turnWgsl, queueCardRaysWgsl]
    }),
    light: kernel<Bindings>(gpu, 'light cards', {
      bindings: {...queueBindings, ...cardWriteBindings},
      source: [queueSource, lookupSource, texelWriteSource, turnWgsl, lightCardsWgsl]
    })
  };
}
