import {ATTRIBUTES} from '../../clusters/source-mesh.ts';
import {buildClusters, type SourceMesh, saveClusters, type WriteProgress} from '../../clusters.ts';
import type {Status} from '../../index.ts';
import {withoutUnusableTriangles} from '../../objects/geometry/mesh.ts';
import {skippedMessage} from '../../objects/geometry/mesh-state.ts';
import {type LoadOptions, readModel} from '../../scene/index.ts';
import {joinMeshes} from '../../scene/join/index.ts';
import {checkOutputPath, stemOf} from './arguments.ts';
import {clusterContent} from './cluster-content.ts';
import {Progress} from './progress.ts';
import {formatCount, interruption, printResult, reportStatus, UsageError} from './reporting.ts';

interface BuildCommandOptions extends LoadOptions {
  out?: string;
  positionPrecision?: number;
  primitiveIds?: boolean;
  vertexIds?: boolean;
  partSize?: number;
  workers?: number;
  textureQuality?: number;
  losslessTextures?: boolean;
  json?: boolean;
  progress?: boolean;
}

/** As a device treats geometry, so that a file draws as its source does. */
function withFiniteValues(source: SourceMesh, report: (status: Status) => void): SourceMesh {
  const mesh = withoutUnusableTriangles(source);
  const skipped = (source.indices.length - mesh.indices.length) / 3;
  if (skipped > 0) report({severity: 'warning', message: skippedMessage(skipped, 'triangles')});
  for (const [name] of ATTRIBUTES) {
    const values = mesh[name] ?? [];
    for (let at = 0; at < values.length; at++) if (!Number.isFinite(values[at])) values[at] = 0;
  }
  return mesh;
}

async function buildFile(
  file: string,
  out: string,
  options: BuildCommandOptions,
  progress: Progress
) {
  const {positionPrecision, primitiveIds = false, vertexIds = false, workers} = options;
  const signal = interruption();
  const report = (status: Status) => {
    progress.clear();
    reportStatus(status);
  };
  const totals = {triangleCount: 0, clusterCount: 0, pageCount: 0, levelCount: 0};
  let builtTriangles = 0;

  const build = async (source: SourceMesh) => {
    const size = source.indices.length / 3;
    let counted = 0;
    const onProgress = (share: number) => {
      builtTriangles += (share - counted) * size;
      counted = share;
      progress.update('Building', builtTriangles / sourceTriangleCount);
    };
    const settings = {positionPrecision, primitiveIds, vertexIds, workers, signal, onProgress};
    const mesh = await buildClusters(withFiniteValues(source, report), settings);
    totals.triangleCount += mesh.triangleCount;
    totals.clusterCount += mesh.clusterCount;
    totals.pageCount += mesh.pages.length;
    totals.levelCount = Math.max(totals.levelCount, mesh.levelCount);
    return mesh;
  };
  const onProgress = ({stage, index, done, total}: WriteProgress) => {
    if (stage === 'write') progress.update('Writing', done / total);
    else if (stage === 'image') progress.update('Textures', (index + done / total) / imageCount);
    else if (index === meshCount - 1) progress.update('Packing', done / total);
  };

  const read = await readModel(file, {
    ...options,
    signal,
    onStatus: report,
    onProgress: (bytes, total) => progress.update('Reading', total ? bytes / total : 0)
  });
  if (read.parts.length === 0) throw new Error(`Cannot build ${file}: it has no triangles.`);
  if (read.clips?.length || read.variants?.length) {
    const message = `${file}: a .clusters file keeps only the pose and the materials that the model starts with.`;
    report({severity: 'warning', message});
  }
  // Joining would renumber the ids that were asked for.
  const join = options.join ?? (options.primitiveIds || options.vertexIds ? 'none' : 'colors');
  // The pieces are taken out, so that they can be freed once they are joined.
  const model = await joinMeshes({...read, parts: read.parts.splice(0)}, join);
  const {content, meshCount, imageCount, sourceTriangleCount} = clusterContent(model, {
    build,
    report
  });
  const {byteLength, geometryBytes, imageBytes, paths} = await saveClusters(content, out, {
    maxPartBytes: options.partSize,
    images: {lossless: options.losslessTextures, quality: options.textureQuality},
    workers,
    signal,
    onProgress
  });
  const sizes = {fileBytes: byteLength, geometryBytes, imageBytes};
  return {paths, meshCount, imageCount, sourceTriangleCount, ...totals, ...sizes};
}

export async function build(file: string, options: BuildCommandOptions): Promise<void> {
  const {out = `${stemOf(file)}.clusters`} = options;
  // This also keeps a slip of the hand from replacing the source.
  if (!/\.clusters$/i.test(out)) throw new UsageError('--out must end in .clusters.');
  checkOutputPath(out);
  const progress = new Progress(options.progress);
  const start = performance.now();
  const built = await buildFile(file, out, options, progress).finally(() => progress.clear());

  const {paths, fileBytes, imageBytes, sourceTriangleCount} = built;
  const statistics = {
    ...built,
    bytesPerTriangle: (fileBytes - imageBytes) / sourceTriangleCount,
    seconds: (performance.now() - start) / 1000,
    peakMemoryBytes: process.resourceUsage().maxRSS * 1024
  };
  const parts = paths.length > 1 ? ` in ${paths.length} parts` : '';
  const summary =
    `Wrote ${out}: ${formatCount(sourceTriangleCount)} triangles, ` +
    `${formatCount(fileBytes)} bytes${parts}, in ${statistics.seconds.toFixed(1)} s.`;
  printResult(options.json, statistics, summary);
}
