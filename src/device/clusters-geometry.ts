// The one geometry that the device defines itself, since it reads files.

import type {StreamedMesh} from '../clusters/streamed.ts';
import type {ClusterFile, openClusters} from '../files/open.ts';
import type {ClusterSource} from '../files/sources/parts.ts';
import {equalContents} from '../objects/array.ts';
import type {GeometryState, TriangleMesh} from '../objects/geometry/mesh.ts';
import {defineSubtype, type Finalization} from '../objects/object.ts';
import {
  describe,
  type Inputs,
  integer,
  ParameterFault,
  parameterKind,
  type Values
} from '../objects/parameter.ts';

type Source = ClusterSource | StreamedMesh;

const MESH_MEMBERS: readonly (keyof StreamedMesh)[] = [
  'origin',
  'step',
  'bounds',
  'root',
  'readPage',
  'pageCount',
  'depth',
  'clusterCount',
  'levelCount',
  'triangleCount',
  'sourceTriangleCount'
];

function isStreamedMesh(source: unknown): source is StreamedMesh {
  return typeof source === 'object' && source !== null && 'readPage' in source;
}

const source = parameterKind<Source, Source>('source', input => {
  const missing = isStreamedMesh(input) && MESH_MEMBERS.find(name => input[name] == null);
  if (missing)
    throw new ParameterFault(`is a mesh without "${missing}"; pass one that openClusters gave`);
  if ((typeof input === 'string' && input) || typeof input === 'object') return input as Source;
  throw new ParameterFault(`must be a URL, a path, a Blob or bytes, not ${describe(input)}`);
});

const headers = parameterKind<Record<string, string>, Record<string, string>>('headers', input => {
  try {
    return Object.fromEntries(new Headers(input as HeadersInit));
  } catch {
    throw new ParameterFault('must be an object of HTTP header names and values');
  }
});

const parameters = {
  source: source({
    description: 'A `.clusters` file: its URL, path, Blob or bytes. Or a mesh from `openClusters`.',
    required: true
  }),
  mesh: integer({description: "Which of the file's meshes. Unset, its first.", minimum: 0}),
  headers: headers({description: 'Sent with each HTTP request.'})
};

export type ClustersParameters = Inputs<typeof parameters> & {name?: string};

interface Opening {
  identity: unknown[];
  controller: AbortController;
  ended: Promise<void>;
  file?: ClusterFile;
  /** Until it is reported. After that, the next commit opens the file afresh. */
  failure?: Error;
}

export interface ClustersState extends GeometryState {
  /** Unset until the file is open. While another is opening, the one that it will replace. */
  streamed: StreamedMesh | undefined;
  opening: Opening | undefined;
}

const NO_TRIANGLES: TriangleMesh = {positions: new Float32Array(), indices: new Uint32Array()};

export function isClustersState(state: GeometryState): state is ClustersState {
  return 'streamed' in state;
}

function stateOf(streamed: StreamedMesh | undefined, opening?: Opening): ClustersState {
  const bounds = streamed?.bounds ?? null;
  const triangleCount = streamed?.sourceTriangleCount ?? 0;
  return {
    mesh: NO_TRIANGLES,
    meshBounds: null,
    bounds,
    triangleCount,
    positionPrecision: undefined,
    streamed,
    opening
  };
}

function identityOf({source, headers}: Values<typeof parameters>): unknown[] {
  return [
    JSON.stringify(headers),
    ...[source].flat().map(part => (part instanceof URL ? part.href : part))
  ];
}

/** A page that opens no file never downloads the reader and its decoders. */
const open: typeof openClusters = async (...given) =>
  (await import('./file-reader.ts')).openClusters(...given);

function startOpening(
  values: Values<typeof parameters>,
  closing: AbortSignal,
  refresh: () => void
): Opening {
  const controller = new AbortController();
  const signal = AbortSignal.any([closing, controller.signal]);
  const ended = open(values.source as ClusterSource, {headers: values.headers, signal})
    .then(
      file => Object.assign(opening, {file}),
      failure => Object.assign(opening, {failure})
    )
    .then(() => {
      if (!signal.aborted) refresh();
    });
  const opening: Opening = {identity: identityOf(values), controller, ended};
  return opening;
}

function meshOf(
  {meshes}: ClusterFile,
  index: number | undefined,
  {report}: Finalization<ClustersState>
) {
  if (index === undefined && meshes.length > 1) {
    report(
      'warning',
      `its file has ${meshes.length} meshes, and only the first is drawn. For the whole model with ` +
        `its materials, call loadScene(anari, source) from 'lumanari/scene'; for one mesh, set "mesh".`
    );
  }
  if ((index ?? 0) >= meshes.length) {
    report('error', `its file has ${meshes.length} meshes, so there is no mesh ${index ?? 0}.`);
  }
  return meshes.at(index ?? 0);
}

/** @param closing Aborts when the device is destroyed. */
export function clustersSubtype(closing: AbortSignal) {
  return defineSubtype<ClustersState, typeof parameters>({
    description: 'A mesh that streams from a `.clusters` file, which opens in the background.',
    parameters,
    finalize(values, finalization) {
      const {previous, report, refresh} = finalization;
      const last = previous?.opening;
      const isSame = last && equalContents(last.identity, identityOf(values));
      if (!isSame) last?.controller.abort();
      if (isStreamedMesh(values.source)) return stateOf(values.source);
      if (!isSame) return stateOf(previous?.streamed, startOpening(values, closing, refresh));

      if (last.failure) {
        report('error', `its file cannot be opened: ${last.failure.message}`);
        return stateOf(previous.streamed);
      }
      if (!last.file) return previous;
      const streamed = meshOf(last.file, values.mesh, finalization);
      // Even with no such mesh, a new state tells the worlds that the wait is over.
      const isUnchanged = streamed && streamed === previous.streamed;
      return isUnchanged ? previous : stateOf(streamed ?? previous.streamed, last);
    }
  });
}
