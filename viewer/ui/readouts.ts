import type {FrameStatistics, GpuStatistics, PickResult} from 'lumanari';
import type {Scene} from 'lumanari/scene';
import {create, element} from './page.ts';

type Row = [name: string, value: string, share?: number];

const compact = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 3});
const precise = new Intl.NumberFormat('en', {maximumSignificantDigits: 5, useGrouping: false});

export const mebibytes = (bytes: number) => `${(bytes / 2 ** 20).toFixed(1)} MiB`;

/** "Debug view" for `debugView`. */
export function labelOf(name: string): string {
  const words = name.replace(/(?<=[a-z])[A-Z]/g, letter => ` ${letter.toLowerCase()}`);
  return words.replace(/^./, letter => letter.toUpperCase());
}

function fillList(id: string, rows: Row[]): void {
  const cells = rows.flatMap(([name, value, share = 0]) => {
    const definition = create('dd', {textContent: value});
    definition.style.setProperty('--share', `${100 * share}%`);
    return [create('dt', {textContent: name}), definition];
  });
  element(id).replaceChildren(...cells);
}

export function showStatistics(statistics: FrameStatistics & GpuStatistics): void {
  const {gpuMilliseconds, stageMilliseconds, rayTracing} = statistics;
  fillList('statistics', [
    ['Triangles', compact.format(statistics.triangleCount)],
    rayTracing
      ? ['Paths a pixel', compact.format(rayTracing.accumulatedSamples)]
      : ['Drawn', compact.format(statistics.drawnTriangleCount)],
    ['Placements', compact.format(statistics.instanceCount)],
    ['Geometry', mebibytes(statistics.geometryBytes)],
    ['Textures', mebibytes(statistics.textureBytes)]
  ]);
  const rowOf = ([stage, time]: [string, number]): Row => [
    labelOf(stage),
    `${time.toFixed(time < 100 ? 2 : 0)} ms`,
    time / (gpuMilliseconds || 1)
  ];
  const stages = {'GPU time': gpuMilliseconds ?? 0, ...stageMilliseconds};
  fillList('stages', gpuMilliseconds === undefined ? [] : Object.entries(stages).map(rowOf));
}

function nameOf({instance, placementId, surface, objectId}: PickResult, scene: Scene): string {
  const node = [...scene.objects].find(
    ({object, placement}) => object === instance && placement === placementId
  );
  return node?.name ?? surface.getParameter('name') ?? `surface ${objectId}`;
}

export function showPicked(picked?: PickResult | null, scene?: Scene): void {
  if (!picked || !scene) {
    fillList('picked', []);
    return;
  }
  const {material} = picked.surface.state;
  fillList('picked', [
    ['Picked', nameOf(picked, scene)],
    ['Material', material.getParameter('name') ?? material.subtype],
    ['Placement', `${picked.instanceId}`],
    ['Primitive', `${picked.primitiveId}`],
    ['Position', picked.position.map(value => precise.format(value)).join(', ')],
    ['Distance', precise.format(picked.distance)]
  ]);
}
