import {CanvasContext, type Device, Framebuffer} from '@luma.gl/core';
import {extent} from '../objects/array.ts';
import type {ANARICamera} from '../objects/camera.ts';
import {defineSubtype} from '../objects/object.ts';
import {
  describe,
  type Inputs,
  ParameterFault,
  parameterKind,
  reference,
  type Values
} from '../objects/parameter.ts';
import type {ANARIRenderer} from '../objects/renderer.ts';
import type {ANARIWorld} from '../objects/world.ts';

const framebuffer = parameterKind<Framebuffer, Framebuffer>('Framebuffer', input => {
  if (!(input instanceof Framebuffer) || input.colorAttachments.length === 0) {
    throw new ParameterFault(
      `must be a luma.gl Framebuffer with a colour attachment, not ${describe(input)}`
    );
  }
  const {format} = input.colorAttachments[0].texture;
  if (format.endsWith('int')) {
    throw new ParameterFault(`must have a normalised or float colour format, not ${format}`);
  }
  return input;
});

const canvasContext = parameterKind<CanvasContext, CanvasContext>('CanvasContext', input => {
  if (input instanceof CanvasContext) return input;
  throw new ParameterFault(`must be a luma.gl CanvasContext, not ${describe(input)}`);
});

const parameters = {
  world: reference<ANARIWorld>('world')({description: 'What it shows.', required: true}),
  camera: reference<ANARICamera>('camera')({description: 'From where.', required: true}),
  renderer: reference<ANARIRenderer>('renderer')({description: 'How.', required: true}),
  size: extent({description: "Width and height in pixels. Unset, the target's.", minimum: 1}),
  framebuffer: framebuffer({
    description: 'Where it is presented. Unset, a canvas, or else `frame.texture`.'
  }),
  canvasContext: canvasContext({
    description: "The canvas to present to, from `createCanvasContext`. Unset, the device's."
  })
};

export type FrameState = Values<typeof parameters>;
export type FrameParameters = Inputs<typeof parameters> & {name?: string};

export function frameSubtype(currentGraphics: () => Device) {
  return defineSubtype({
    description: 'A world, a camera and a renderer, and the pixels that they make.',
    parameters,
    finalize(values): FrameState {
      checkTarget(values, currentGraphics());
      return values;
    }
  });
}

/** Throws a `ParameterFault` if a graphics device cannot present the frame. */
export function checkTarget(state: FrameState, graphics: Device): void {
  const {size, framebuffer, canvasContext = graphics.canvasContext} = state;
  const largest = graphics.limits.maxTextureDimension2D;
  if (!size && !framebuffer && !canvasContext) {
    throw new ParameterFault('is required where there is no canvas or "framebuffer"', 'size');
  }
  if (size && (size.length !== 2 || Math.max(...size) > largest)) {
    throw new ParameterFault(
      `must be a width and a height of at most ${largest}, not ${describe(size)}`,
      'size'
    );
  }
  if (framebuffer && framebuffer.device !== graphics) {
    throw new ParameterFault('belongs to another graphics device', 'framebuffer');
  }
  if (canvasContext && canvasContext.device !== graphics) {
    throw new ParameterFault('belongs to another graphics device', 'canvasContext');
  }
}
