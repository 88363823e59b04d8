// Gives each look a cell in an atlas. All maps of a material share the layout, each at its own scale.

import {TILE_SIZE} from 'lumanari/clusters';
import potpack from 'potpack';
import type {ModelImage, ModelMaterial, ModelSampler} from '../model.ts';
import {type AxisMapping, atlasSamplersOf, type Look, settingsInAtlas} from './looks.ts';

/** A cell along x or y, in texels. */
export interface CellAxis {
  /** In the atlas. */
  start: number;
  length: number;
  /** Of one repeat of the image. */
  period: number;
  /** Where the cell starts in the repeating image. */
  origin: number;
  /** The part of that image which is shown. Its edges go on into the gutter around it. */
  low: number;
  high: number;
}

export interface AtlasCell {
  axes: [CellAxis, CellAxis];
  sampler: ModelSampler | undefined;
}

/** The images that several materials have for one parameter, side by side. */
export interface ModelAtlas {
  parameter: string;
  width: number;
  height: number;
  /** A power of two, a tile or more, that divides the places and sizes of all cells. */
  alignment: number;
  cells: AtlasCell[];
  /** RGBA bytes that stand for no image. */
  blank: number[];
  /** The texels of its largest image. */
  mostTexels: number;
}

export interface AtlasLayout {
  samplers: ModelMaterial<ModelImage | ModelAtlas>['samplers'];
  /** For each look, what takes its u and v into the atlas. */
  moves: Map<Look, Pick<AxisMapping, 'scale' | 'offset'>[]>;
}

export type SizeOf = (image: ModelImage) => Promise<number[]>;

/** As samplers and files allow. */
const LARGEST_SIDE = 2 ** 18;
/** An image shows none of its neighbours until it is about this few pixels across. */
const GUTTERS_A_SIDE = 16;
const NARROWEST_GUTTER = 8;
/** Real texels around the part that is used, for the filter. */
const MARGIN = 16;
/** Coordinates that overshoot an image by less are rounding, and do not wrap. */
const OVERSHOOT = 2 ** -12;

const powerOfTwoAbove = (value: number) => 2 ** Math.ceil(Math.log2(value));
const largest = (values: number[]) => values.reduce((a, b) => Math.max(a, b), 0);

function axisOf({least, greatest}: AxisMapping, period: number, gutter: number): CellAxis {
  const firstRepeat = Math.floor(least + OVERSHOOT);
  const endRepeat = Math.max(Math.ceil(greatest - OVERSHOOT), firstRepeat + 1);
  const low = Math.max(Math.floor(least * period) - MARGIN, firstRepeat * period);
  const high = Math.min(Math.ceil(greatest * period) + MARGIN, endRepeat * period);
  // A whole number of gutters keeps the texels of the image's mip levels on those of the atlas's.
  const origin = (Math.floor(low / gutter) - 1) * gutter;
  return {start: 0, length: high + gutter - origin, period, origin, low, high};
}

/** The bytes with which a map changes nothing. */
function blankOf(parameter: string, {parameters}: ModelMaterial): number[] {
  if (/normalTexture$/i.test(parameter)) return [128, 128, 255, 255];
  if (parameter === 'anisotropyTexture') return [255, 128, 255, 255];
  const replaced = (parameters as Record<string, unknown>)[parameter];
  return Array(4).fill(typeof replaced === 'number' ? Math.round(255 * replaced) : 255);
}

async function measureCell(look: Look, sizeOf: SizeOf) {
  const maps = new Map<string, {sampler: ModelSampler; size: number[]}>();
  for (const [parameter, sampler] of atlasSamplersOf(look.samplers)) {
    maps.set(parameter, {sampler, size: await sizeOf(sampler.image)});
  }
  const size = [0, 1].map(axis => Math.max(1, ...Array.from(maps.values(), map => map.size[axis])));
  const gutter = Math.max(powerOfTwoAbove(Math.max(...size)) / GUTTERS_A_SIDE, NARROWEST_GUTTER);
  const axes = (look.mapping as AxisMapping[]).map((each, axis) =>
    axisOf(each, size[axis], gutter)
  );
  return {look, maps, axes};
}

type MeasuredCell = Awaited<ReturnType<typeof measureCell>>;

/** Sets the cells' places, and rounds their sizes up. */
function pack(cells: readonly MeasuredCell[]) {
  const area = cells.reduce((sum, {axes: [x, y]}) => sum + x.length * y.length, 0);
  const alignment = Math.max(powerOfTwoAbove(Math.sqrt(area / cells.length) / 16), TILE_SIZE);
  const boxes = cells.map(({axes}) => {
    for (const axis of axes) axis.length = Math.ceil(axis.length / alignment) * alignment;
    return {axes, x: 0, y: 0, w: axes[0].length, h: axes[1].length};
  });
  const {w: width, h: height} = potpack(boxes);
  for (const {axes, x, y} of boxes) [axes[0].start, axes[1].start] = [x, y];
  return {width, height, alignment};
}

function atlasOf(
  parameter: string,
  cells: readonly MeasuredCell[],
  {width, height, alignment}: ReturnType<typeof pack>
): Omit<ModelAtlas, 'blank'> {
  const sizes = cells.map(({maps}) => maps.get(parameter)?.size ?? [0, 0]);
  const shares = cells.flatMap(({axes}, at) =>
    axes.map(({period}, axis) => sizes[at][axis] / period)
  );
  const scale = Math.max(powerOfTwoAbove(largest(shares)), TILE_SIZE / alignment);
  const scaled = (axis: CellAxis) =>
    Object.fromEntries(Object.entries(axis).map(([name, value]) => [name, value * scale]));
  return {
    parameter,
    width: width * scale,
    height: height * scale,
    alignment: alignment * scale,
    cells: cells.map(({axes, maps}) => ({
      axes: axes.map(scaled) as unknown as AtlasCell['axes'],
      sampler: maps.get(parameter)?.sampler
    })),
    mostTexels: largest(sizes.map(([across, down]) => across * down))
  };
}

/**
 * Undefined if the atlas would be too large.
 *
 * @param looks All of one kind, and each with a mapping.
 */
export async function layOutAtlas(
  looks: readonly Look[],
  material: ModelMaterial,
  sizeOf: SizeOf
): Promise<AtlasLayout | undefined> {
  const cells: MeasuredCell[] = [];
  for (const look of looks) cells.push(await measureCell(look, sizeOf));
  const packing = pack(cells);
  const {width, height} = packing;
  if (!(Math.max(width, height) <= LARGEST_SIDE)) return undefined;

  // Coordinates count in the largest image, so that pages keep them as exactly as they did.
  const unit = powerOfTwoAbove(largest(cells.flatMap(({axes}) => axes.map(({period}) => period))));
  const inTransform = [unit / width, 0, 0, 0, 0, unit / height, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  const models = new Map(looks.flatMap(({samplers}) => atlasSamplersOf(samplers)));
  const samplers = Array.from(models, ([parameter, model]) => {
    const image = {...atlasOf(parameter, cells, packing), blank: blankOf(parameter, material)};
    return [parameter, {...settingsInAtlas(model), image, inTransform}];
  });
  const moveOf = ({look, axes}: MeasuredCell) =>
    (look.mapping as AxisMapping[]).map(({scale, offset}, axis) => {
      const {start, origin, period} = axes[axis];
      return {scale: (scale * period) / unit, offset: (start - origin + offset * period) / unit};
    });
  return {
    samplers: {...material.samplers, ...Object.fromEntries(samplers)},
    moves: new Map(cells.map(cell => [cell.look, moveOf(cell)]))
  };
}
