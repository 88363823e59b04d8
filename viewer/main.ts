import {type CanvasContextProps, type Device, luma} from '@luma.gl/core';
import {webgpuAdapter} from '@luma.gl/webgpu';
import {
  Braces,
  ChartNoAxesColumn,
  Columns2,
  FolderOpen,
  ImageDown,
  Plane,
  Scan,
  SlidersHorizontal
} from 'lucide';
import {ANARIDevice, RECOMMENDED_DEVICE_PROPS} from 'lumanari';
import {demoFiles} from './demo.ts';
import {onClick, onFiles} from './ui/input.ts';
import {clearMessages, element, showError, showFailure, showMessage} from './ui/page.ts';
import {addTools} from './ui/toolbar.ts';
import {Viewer} from './viewer.ts';

const NO_WEBGPU =
  'This page needs WebGPU, which this browser does not offer here. Use a current Chrome, Edge, ' +
  'Firefox or Safari with hardware acceleration on, and open the page over HTTPS or on localhost.';
const ORBIT_HINT =
  'Drag to orbit · Shift-drag to pan · Scroll to zoom · Click to pick · Drop a file to open it';
const FLY_HINT =
  'Drag to look · W A S D to move · Q E down and up · Shift to hurry · Scroll for speed';
/** Narrower windows start with their cards closed. */
const ROOMY = '(width >= 760px)';
/** Past this, the scene itself is likely to be what resets the GPU. */
const MOST_RECOVERIES = 3;

const query = new URLSearchParams(location.search);

function canvasProps(id: string): CanvasContextProps {
  const canvas = element<HTMLCanvasElement>(id);
  return query.has('hdr')
    ? {canvas, colorFormat: 'rgba16float', toneMapping: 'extended'}
    : {canvas};
}

async function createGraphics(): Promise<Device> {
  if (!(await navigator.gpu?.requestAdapter())) throw new Error(NO_WEBGPU);
  return luma.createDevice({
    ...RECOMMENDED_DEVICE_PROPS,
    type: 'webgpu',
    adapters: [webgpuAdapter],
    createCanvasContext: canvasProps('canvas')
  });
}

/** A driver's reset, or a laptop that changes its GPU, loses the graphics device but not the scene. */
async function recoverFromLosses(anari: ANARIDevice, viewer: Viewer): Promise<void> {
  for (let lossCount = 1; ; lossCount++) {
    const {message} = await anari.device.lost;
    if (lossCount > MOST_RECOVERIES) throw new Error(`The GPU keeps being lost. ${message}`);
    await viewer.moveTo(createGraphics);
    clearMessages();
    showMessage('The GPU was lost, and the scene has been restored.', 'warning');
  }
}

/** The address is fixed, so that no link can make the page run other code. */
async function registerCustomRuntimes(anari: ANARIDevice): Promise<void> {
  const {href} = new URL('runtimes.js', location.href);
  const {default: register} = await import(/* @vite-ignore */ href);
  if (typeof register !== 'function')
    throw new Error('The default export of a runtime module must be a function of the device.');
  await register(anari);
}

function addToolbar(viewer: Viewer): void {
  const isRoomy = matchMedia(ROOMY).matches;
  const showing = (id: string) => (isOn: boolean) => {
    element(id).hidden = !isOn;
  };
  const fly = (isOn: boolean) => {
    viewer.navigation.isFlying = isOn;
    element('hint').textContent = isOn ? FLY_HINT : ORBIT_HINT;
  };
  const edit = (isOn: boolean) => {
    showing('editor')(isOn);
    return isOn && viewer.edit();
  };
  const compare = (isOn: boolean) => viewer.compare(isOn ? canvasProps('compared') : undefined);
  addTools([
    {icon: FolderOpen, label: 'Open', key: 'o', use: () => element('files').click()},
    {icon: ImageDown, label: 'Save picture', key: 'p', use: () => viewer.savePicture()},
    {icon: Scan, label: 'Show all', key: 'f', use: () => viewer.showAll()},
    {icon: Plane, label: 'Fly', key: 'g', isOn: false, use: fly},
    {icon: Columns2, label: 'Split view', key: 'c', isOn: query.has('compare'), use: compare},
    {icon: Braces, label: 'Edit JSON', key: 'j', isOn: false, use: edit},
    {
      icon: ChartNoAxesColumn,
      label: 'Statistics',
      key: 'i',
      isOn: isRoomy,
      use: showing('figures')
    },
    {icon: SlidersHorizontal, label: 'Settings', key: 't', isOn: isRoomy, use: showing('panel')}
  ]);
}

async function start(): Promise<void> {
  const graphics = await createGraphics();
  const anari = new ANARIDevice(graphics, {
    onStatus: ({message, severity}) => severity !== 'info' && showMessage(message, severity)
  });
  await registerCustomRuntimes(anari).catch(showError);

  const viewer = new Viewer(anari, query);
  recoverFromLosses(anari, viewer).catch(showFailure);
  addToolbar(viewer);
  onClick(element('canvas'), (x, y, clickCount) =>
    viewer.pick(x, y, clickCount > 1).catch(showError)
  );
  onFiles(files => viewer.openFiles(files).catch(showError));

  const model = query.get('model');
  const {isFallbackAdapter} = (graphics.handle as GPUDevice).adapterInfo;
  const opening = model ? viewer.open(model) : viewer.openFiles(demoFiles(isFallbackAdapter));
  const environment = query.get('environment');
  // A plain word is the name of one of the viewer's own.
  const isFile = environment && /[./]/.test(environment);
  await Promise.all([opening, isFile && viewer.openEnvironment(environment, opening)]);
}

start().catch(showFailure);
