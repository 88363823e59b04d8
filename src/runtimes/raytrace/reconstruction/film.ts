import {filmWgsl} from '../../../wgsl/raytrace/reconstruction/film.ts';
import {bind, Layout, type Resources, type Source} from '../../gpu/index.ts';

export const FILM = new Layout('Film', {
  size: 'vec2u',
  /** Paths that each pixel has had before this call. */
  sampleCount: 'u32',
  seed: 'u32'
});

export const filmBindings = {
  film: bind.uniform(FILM),
  filmMeans: bind.write('array<vec4f>')
};

export type FilmResources = Resources<typeof filmBindings>;

export const filmSource: Source = [filmWgsl];
