export {createHeadlessDevice, type HeadlessOptions} from './headless-device.ts';
