import {boolean, type RendererState, type Values} from '../../../device/index.ts';

export const antialiasingParameters = {
  temporalAntialiasing: boolean({
    description: 'Moves the samples within the pixels from frame to frame, and averages them.',
    default: true
  })
};

export type AntialiasingOptions = RendererState & Values<typeof antialiasingParameters>;
