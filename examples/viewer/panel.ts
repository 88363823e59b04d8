import {type ANARIDevice, ToneMapMode} from 'lumanari';
import {type BindingParams, type FolderApi, Pane} from 'tweakpane';
import {element} from './page.ts';

export type Settings = Record<string, unknown>;

const DEFAULT_RENDERER = 'nanite';
/** Every switch and choice gets a control. Of the numbers, only these have a range worth dragging. */
const SLIDERS: Record<string, BindingParams> = {
  pixelError: {min: 0, max: 16, step: 0.25},
  maxBounces: {min: 0, max: 16, step: 1},
  samplesPerPixel: {min: 1, max: 16, step: 1},
  bloomIntensity: {min: 0, max: 1, step: 0.01}
};

/** "Debug view" for `debugView`. */
function labelOf(name: string): string {
  return (
    name[0].toUpperCase() + name.slice(1).replace(/[A-Z]/g, letter => ` ${letter.toLowerCase()}`)
  );
}

function optionsOf(values: readonly (string | number)[]) {
  return Object.fromEntries(values.map(value => [value, value]));
}

function parseLike(fallback: unknown, text: string | null): unknown {
  if (text === null) return fallback;
  if (typeof fallback === 'boolean') return text !== 'false';
  return typeof fallback === 'number' ? Number(text) : text;
}

/** Adds controls for what a renderer says it has, and returns the values that they edit. */
function addParameters(
  folder: FolderApi,
  anari: ANARIDevice,
  renderer: string,
  query: URLSearchParams
): Settings {
  const settings: Settings = {};
  for (const name of anari.getObjectInfo('renderer', renderer).parameters ?? []) {
    const {values, default: initial} = anari.getParameterInfo('renderer', renderer, name) ?? {};
    const control = values ? {options: optionsOf(values)} : SLIDERS[name];
    if (initial === undefined || (!control && typeof initial !== 'boolean')) continue;
    const asked = parseLike(initial, query.get(name));
    // A debug view that the address names may be another renderer's.
    settings[name] = values && !values.includes(asked as string) ? initial : asked;
    folder.addBinding(settings, name, {label: labelOf(name), ...control});
  }
  return settings;
}

/** Adds the controls, and calls `apply` with their values, now and at each change. */
export function addPanel(
  anari: ANARIDevice,
  query: URLSearchParams,
  apply: (renderer: string, settings: Settings) => void
): void {
  const common = {
    renderer: query.get('renderer') ?? DEFAULT_RENDERER,
    toneMapMode: query.has('hdr') ? ToneMapMode.none : ToneMapMode.pbrNeutral,
    stops: 0
  };
  const pane = new Pane({container: element('panel'), title: 'Settings'});
  const renderers = anari.getObjectSubtypes('renderer');
  pane.addBinding(common, 'renderer', {label: 'Renderer', options: optionsOf(renderers)});
  pane.addBinding(common, 'toneMapMode', {label: 'Tone map', options: ToneMapMode});
  pane.addBinding(common, 'stops', {label: 'Exposure', min: -6, max: 6, step: 0.1});

  const pages = new Map<string, {folder: FolderApi; settings: Settings}>();
  const addPage = (renderer: string) => {
    const folder = pane.addFolder({title: renderer});
    const page = {folder, settings: addParameters(folder, anari, renderer, query)};
    pages.set(renderer, page);
    return page;
  };
  const update = () => {
    const {renderer, toneMapMode, stops} = common;
    const {settings} = pages.get(renderer) ?? addPage(renderer);
    for (const [name, {folder}] of pages) folder.hidden = name !== renderer;
    apply(renderer, {...settings, toneMapMode, exposure: 2 ** stops});
  };
  pane.on('change', update);
  update();
}
