import {estimateWgsl} from '../../../wgsl/lumen/cards/estimate.ts';
import type {Passes, Resources, Source} from '../../gpu/index.ts';
import type {RuntimeContext, SceneTables} from '../../shared/index.ts';
import type {IlluminationJob, Structure} from '../job.ts';
import type {LumenState} from '../parameters.ts';
import type {Ladder} from '../rays/ladder.ts';
import {worldRaySource} from '../rays/layouts.ts';

/** Beyond `illuminationBindings`: at most two storage buffers and four textures. */
export const cacheBindings = {};

/** Defines `cachedLightAt(view: View, hit: WorldHit) -> CachedLight`. */
export const cacheSource: Source = [worldRaySource, estimateWgsl];

/** The light on the world's surfaces, for rays to look up. */
export class SurfaceCache implements Structure {
  readonly bytes = 0;
  readonly resources: Resources<typeof cacheBindings> = {};

  constructor(_context: RuntimeContext, _passes: Passes) {}

  prepare(_scene: SceneTables, _options: LumenState): void {}

  update(_job: IlluminationJob, _ladder: Ladder): void {}

  destroy(): void {}
}
