// Controls for a renderer's parameters, made from what introspection says of them.

import type {ParameterInfo} from 'lumanari';
import type {BindingParams, FolderApi} from 'tweakpane';
import {linearFromSrgb, srgbFromLinear} from '../../src/common/srgb.ts';
import {parseSetting, type Settings} from '../settings.ts';
import {labelOf} from './readouts.ts';

/** Ranges that are worth dragging, where a parameter allows far more. */
const SLIDERS: Record<string, BindingParams> = {
  pixelError: {min: 0, max: 16, step: 0.25},
  maxBounces: {min: 0, max: 16, step: 1},
  samplesPerPixel: {min: 1, max: 16, step: 1},
  bloomIntensity: {min: 0, max: 1, step: 0.01}
};
const LONGEST_SLIDER = 1024;
const UNSET = 'auto';

export function optionsOf(values: readonly (string | number)[]) {
  return values.map(value => ({text: `${value}`, value}));
}

/** Whether a parameter is one that people play with, as opposed to a budget or a limit. */
export function isEveryday(name: string, {type, values}: ParameterInfo): boolean {
  return type === 'boolean' || values !== undefined || Object.hasOwn(SLIDERS, name);
}

/** How a control shows a parameter's value, and gives it back. */
interface Control {
  params?: BindingParams;
  show?(value: never): unknown;
  take?(shown: never): unknown;
}

function colorControl(initial: unknown): Control {
  const alpha = (initial as number[] | undefined)?.[3] ?? 1;
  return {
    params: {color: {type: 'float'}},
    show(color: number[] = [0, 0, 0]) {
      const [r, g, b] = Array.from(color, value => srgbFromLinear(Math.min(value, 1)));
      return {r, g, b};
    },
    take: ({r, g, b}: Record<string, number>) => [...[r, g, b].map(linearFromSrgb), alpha]
  };
}

const textControl: Control = {
  show: (value: unknown) => `${value ?? UNSET}`,
  take: (text: string) => ([UNSET, ''].includes(text.trim()) ? undefined : parseSetting(text))
};

function controlOf(name: string, info: ParameterInfo, value: unknown): Control {
  const {type, values, minimum: min, maximum: max} = info;
  if (type === 'color') return colorControl(value);
  if (type === 'string') return {show: (text = '') => text};
  if (type === 'boolean') return {show: Boolean};
  if (values) {
    const options = optionsOf(info.default === undefined ? [UNSET, ...values] : values);
    return {...textControl, params: {options: options.map(({text}) => ({text, value: text}))}};
  }
  if (typeof value !== 'number' || info.default === undefined) return textControl;
  if (Object.hasOwn(SLIDERS, name)) return {params: SLIDERS[name]};
  const hasRange = min !== undefined && max !== undefined && max - min <= LONGEST_SLIDER;
  return hasRange ? {params: {min, max, ...(type === 'integer' && {step: 1})}} : textControl;
}

/** Adds a control that writes `settings[name]`, and then calls `onChange`. */
export function addParameter(
  folder: FolderApi,
  settings: Settings,
  name: string,
  info: ParameterInfo,
  onChange: () => void
): void {
  const value = settings[name] ?? info.default;
  const same = (given: unknown) => given;
  const {params, show = same, take = same} = controlOf(name, info, value);
  const binding = folder.addBinding({shown: show(value as never)}, 'shown', {
    label: labelOf(name),
    ...params
  });
  binding.element.title = info.description;
  binding.on('change', event => {
    settings[name] = take(event.value as never);
    onChange();
  });
}
