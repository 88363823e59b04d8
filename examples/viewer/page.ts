// The page's text. Whatever comes from a model or a URL is only ever set as text.

import type {FrameStatistics, GpuStatistics, PickResult, Severity} from 'lumanari';

const compact = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 3});
const precise = new Intl.NumberFormat('en', {maximumFractionDigits: 3, useGrouping: false});

export function element<Type extends HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

function fillList(id: string, rows: string[][]): void {
  const cell = (text: string, column: number) =>
    Object.assign(document.createElement(column === 0 ? 'dt' : 'dd'), {textContent: text});
  element(id).replaceChildren(...rows.flatMap(row => row.map(cell)));
}

/** Replaces the message. Returns a function that removes this one, if it is still there. */
export function showMessage(message: string, severity: Severity = 'info'): () => void {
  const text = new Text(message);
  element('message').replaceChildren(text);
  element('message').dataset.severity = severity;
  return () => text.remove();
}

export function showError(error: unknown): void {
  showMessage(error instanceof Error ? error.message : String(error), 'error');
}

/** For what the page cannot go on from. */
export function showFailure(error: unknown): void {
  document.body.classList.add('failed');
  showError(error);
}

export function showTitle(title: string): void {
  element('title').textContent = title;
  document.title = `${title} · lumanari`;
}

export function showBuilding(meshCount: number): void {
  fillList('building', meshCount > 0 ? [['Meshes being built', `${meshCount}`]] : []);
}

export function showStatistics(statistics: FrameStatistics & GpuStatistics): void {
  const {gpuMilliseconds, stageMilliseconds} = statistics;
  const mebibytes = (bytes: number) => `${(bytes / 2 ** 20).toFixed(1)} MiB`;
  fillList('statistics', [
    ['Scene triangles', compact.format(statistics.triangleCount)],
    ['Drawn triangles', compact.format(statistics.drawnTriangleCount)],
    ['Placements', compact.format(statistics.instanceCount)],
    ['Geometry', mebibytes(statistics.geometryBytes)],
    ['Textures', mebibytes(statistics.textureBytes)]
  ]);
  const stages: Record<string, number> =
    gpuMilliseconds === undefined ? {} : {GPU: gpuMilliseconds, ...stageMilliseconds};
  fillList(
    'stages',
    Object.entries(stages).map(([stage, time]) => [stage, `${time.toFixed(2)} ms`])
  );
}

export function showPicked(picked: PickResult | null): void {
  if (!picked) {
    fillList('picked', []);
    return;
  }
  fillList('picked', [
    ['Picked', picked.surface.getParameters().name ?? `surface ${picked.objectId}`],
    ['Placement', `${picked.instanceId}`],
    ['Primitive', `${picked.primitiveId}`],
    ['Position', picked.position.map(value => precise.format(value)).join(', ')]
  ]);
}
