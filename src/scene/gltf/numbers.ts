// One bad value would fail the whole model, or lose a part of it without a word.

import type {GLTF} from '@gltf-transform/core';
import {quote} from '../errors.ts';
import type {Warn} from '../model.ts';

const SCALAR =
  /(Factor|Strength|Rotation|Ior|M(in|ax)imum|Cutoff|Distance)$|^(scale|ior|strength|rotation)$/;
const COLOR = /ColorFactor$|^(emissiveFactor|diffuseFactor|attenuationColor)$/;

/** The counts of numbers that a property may hold, where 0 is one number that is not in a list. */
function lengthsOf(key: string, parent: string): number[] | undefined {
  if (parent === 'KHR_texture_transform' && /^(offset|scale)$/.test(key)) return [2];
  const isGlossy = parent === 'KHR_materials_pbrSpecularGlossiness' && key === 'specularFactor';
  if (isGlossy || COLOR.test(key)) return [3, 4];
  return SCALAR.test(key) ? [0] : undefined;
}

/** Some exporters write numbers as strings. */
function toNumber(value: unknown): number {
  const isNumeric = typeof value === 'number' || (typeof value === 'string' && value.trim() !== '');
  return isNumeric && Number.isFinite(Math.fround(Number(value))) ? Number(value) : Number.NaN;
}

function repair(owner: Record<string, unknown>, parent: string, onFault: (key: string) => void) {
  for (const [key, value] of Object.entries(owner)) {
    const lengths = lengthsOf(key, parent);
    if (!lengths) {
      if (key !== 'extras' && value && typeof value === 'object') {
        repair(value as Record<string, unknown>, key, onFault);
      }
      continue;
    }
    const isList = Array.isArray(value) && value.length > 0;
    const numbers = isList ? value.map(toNumber) : [toNumber(value)];
    owner[key] = isList ? numbers : numbers[0];
    if (lengths.includes(isList ? numbers.length : 0) && !numbers.some(Number.isNaN)) continue;
    delete owner[key];
    onFault(key);
  }
}

/** Takes out the values that are not numbers, so that glTF's defaults stand in. */
export function repairMaterialNumbers({materials = []}: GLTF.IGLTF, warn: Warn): void {
  for (const [index, material] of materials.entries()) {
    const name = material.name ? quote(material.name) : index;
    repair(material as Record<string, unknown>, '', key =>
      warn(`${quote(key)} of material ${name} is skipped: it is not the numbers that glTF asks for`)
    );
  }
}

const TRANSFORM_LENGTHS = {matrix: 16, translation: 3, rotation: 4, scale: 3};
const TRANSFORM_KEYS = Object.keys(TRANSFORM_LENGTHS) as (keyof typeof TRANSFORM_LENGTHS)[];

/** A node whose transform is not all numbers has no place, and gets the matrix that hides it. */
export function repairNodeNumbers({nodes = []}: GLTF.IGLTF, warn: Warn): void {
  for (const [index, node] of nodes.entries()) {
    const fault = TRANSFORM_KEYS.find(key => {
      if (!node[key]) return false;
      const numbers = Array.isArray(node[key]) ? node[key].map(toNumber) : [];
      node[key] = numbers;
      return numbers.length !== TRANSFORM_LENGTHS[key] || numbers.some(Number.isNaN);
    });
    if (!fault) continue;
    const name = node.name ? quote(node.name) : index;
    warn(`node ${name} is left out: its "${fault}" must be ${TRANSFORM_LENGTHS[fault]} numbers`);
    node.matrix = Array(16).fill(0);
  }
}
