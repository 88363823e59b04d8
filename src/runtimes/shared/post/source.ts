import {mathWgsl} from '../../../wgsl/common/math.ts';
import {colorWgsl} from '../../../wgsl/post/color.ts';
import {reprojectionWgsl} from '../../../wgsl/post/reprojection.ts';
import type {Source} from '../../gpu/index.ts';
import {viewSource} from '../view/view-buffer.ts';

/** What filters of pictures have in common. It needs no bindings. */
export const filterSource: Source = [mathWgsl, colorWgsl];

/** `reproject` and `resampleSharply`, for any stage that keeps a history. */
export const reprojectionSource: Source = [viewSource, filterSource, reprojectionWgsl];
