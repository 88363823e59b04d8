import {type Device, luma} from '@luma.gl/core';
import {webgpuAdapter} from '@luma.gl/webgpu';
import {ANARIDevice, RECOMMENDED_DEVICE_PROPS} from 'lumanari';
import {KNOTS_SKY, newKnots} from '../scenes/knots.ts';
import {onClick, onFiles} from './input.ts';
import {loadModel, modelAmong} from './models.ts';
import {element, showError, showFailure, showMessage, showPicked, showTitle} from './page.ts';
import {addPanel} from './panel.ts';
import {Viewer} from './viewer.ts';

const NO_WEBGPU =
  'This page needs WebGPU, which this browser does not offer here. Use a current Chrome, Edge, ' +
  'Firefox or Safari with hardware acceleration on, and open the page over HTTPS or on localhost.';
const KNOTS_A_SIDE = {hardware: 101, software: 5};

/** Frames that a view at rest accumulates, where they trace paths and where they only antialias. */
const RESTING_FRAMES = {hardware: {traced: 4096, jittered: 32}, software: {traced: 4, jittered: 2}};

const query = new URLSearchParams(location.search);
const isHighDynamicRange = query.has('hdr');

async function createGraphics(canvas: HTMLCanvasElement): Promise<Device> {
  if (!(await navigator.gpu?.requestAdapter())) throw new Error(NO_WEBGPU);
  return luma.createDevice({
    ...RECOMMENDED_DEVICE_PROPS,
    type: 'webgpu',
    adapters: [webgpuAdapter],
    createCanvasContext: {
      canvas,
      ...(isHighDynamicRange && {colorFormat: 'rgba16float', toneMapping: 'extended'})
    }
  });
}

async function start(): Promise<void> {
  const canvas = element<HTMLCanvasElement>('canvas');
  const graphics = await createGraphics(canvas);
  graphics.lost.then(({message}) => showFailure(`The GPU was lost; reload the page. ${message}`));
  const anari = new ANARIDevice(graphics, {
    onStatus: ({message, severity}) => severity !== 'info' && showMessage(message, severity)
  });

  const {isFallbackAdapter} = (graphics.handle as GPUDevice).adapterInfo;
  const speed = isFallbackAdapter ? 'software' : 'hardware';
  const viewer = new Viewer(anari, canvas, RESTING_FRAMES[speed]);
  addPanel(anari, query, (renderer, settings) =>
    viewer.configure(renderer, {...KNOTS_SKY, ...settings})
  );
  onClick(canvas, (x, y) => viewer.pick(x, y).then(showPicked, showError));

  let loading: AbortController | undefined;
  async function open(source: File | string, files?: File[]): Promise<void> {
    const title = typeof source === 'string' ? source : source.name;
    loading?.abort();
    loading = new AbortController();
    const {signal} = loading;
    const clearMessage = showMessage(`Loading ${title}…`);
    try {
      const aspect = canvas.clientWidth / canvas.clientHeight;
      const scene = await loadModel(anari, source, {files, signal, aspect});
      signal.throwIfAborted();
      loading = undefined;
      viewer.show(scene);
      showTitle(title);
      showPicked(null);
      clearMessage();
    } catch (error) {
      if (!signal.aborted) showError(error);
    }
  }
  onFiles(files => open(modelAmong(files), files));

  const model = query.get('model');
  if (model) return open(model);
  viewer.show(newKnots(anari, KNOTS_A_SIDE[speed]));
  showTitle('Knots');
}

start().catch(showFailure);
