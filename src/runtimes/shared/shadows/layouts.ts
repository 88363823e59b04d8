import {shadowLookupWgsl, shadowReceiverWgsl} from '../../../wgsl/shadows/lookup.ts';
import {bind, type Source} from '../../gpu/index.ts';
import {viewSource} from '../view/view-buffer.ts';

/** For every pass that reads shadows. */
export const shadowBindings = {shadowMaps: bind.read('array<vec4u>')};

/** Defines `shadowReceiverAt` and `unshadowedShare`. */
export const shadowSource: Source = [viewSource, shadowReceiverWgsl, shadowLookupWgsl];
