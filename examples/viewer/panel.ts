import {type ANARIDevice, ToneMapMode} from 'lumanari';
import {Pane} from 'tweakpane';
import {element} from './page.ts';

export interface Settings {
  debugView: string;
  pixelError: number;
  toneMapMode: (typeof ToneMapMode)[keyof typeof ToneMapMode];
  exposure: number;
}

/** Adds the controls, and calls `apply` with their values, now and at each change. */
export function addPanel(
  anari: ANARIDevice,
  isHighDynamicRange: boolean,
  apply: (settings: Settings) => void
): void {
  const values = {
    debugView: 'none',
    pixelError: 1,
    toneMapMode: isHighDynamicRange ? ToneMapMode.none : ToneMapMode.pbrNeutral,
    stops: 0
  };
  const views = anari.getParameterInfo('renderer', 'nanite', 'debugView')?.values ?? [];
  const pane = new Pane({container: element('panel'), title: 'Renderer'});
  pane.addBinding(values, 'debugView', {
    label: 'Debug view',
    options: Object.fromEntries(views.map(view => [view, view]))
  });
  pane.addBinding(values, 'pixelError', {label: 'Pixel error', min: 0, max: 16, step: 0.25});
  pane.addBinding(values, 'toneMapMode', {label: 'Tone map', options: ToneMapMode});
  pane.addBinding(values, 'stops', {label: 'Exposure', min: -6, max: 6, step: 0.1});

  const update = () => {
    const {stops, ...rest} = values;
    apply({...rest, exposure: 2 ** stops});
  };
  pane.on('change', update);
  update();
}
