import {
  ALWAYS_REFINED,
  INDEX_BITS,
  MAX_CLUSTER_TRIANGLES,
  MAX_CLUSTER_VERTICES,
  NODE_WIDTH,
  RECORD,
  ROOT_PAGE,
  STREAM_OFFSET_SHIFT,
  STREAMS,
  WIDTH_BITS
} from '../../../clusters/format.ts';
import {CORNERS} from '../../../device/index.ts';
import {clusterWgsl} from '../../../wgsl/common/cluster.ts';
import {bind, constantsWgsl, loaderWgsl, type Source} from '../../gpu/index.ts';

export const poolBindings = {pool: bind.read('array<vec4u>')};

/** The cluster decoder, with the page format's constants. */
export const clusterSource: Source = [
  constantsWgsl('', {
    INDEX_BITS,
    MAX_CLUSTER_TRIANGLES,
    MAX_CLUSTER_VERTICES,
    NODE_WIDTH,
    ROOT_PAGE,
    STREAM_OFFSET_SHIFT,
    WIDTH_BITS
  }),
  constantsWgsl(
    'STREAM',
    [...STREAMS, CORNERS].map(({name}) => name)
  ),
  `const ALWAYS_REFINED = ${ALWAYS_REFINED}f;`,
  `const STREAM_COMPONENTS = array(${[...STREAMS, CORNERS].map(({components}) => `${components}u`)});`,
  loaderWgsl(RECORD, 'pool'),
  clusterWgsl
];
