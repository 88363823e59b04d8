import {inject} from 'vitest';
import {RUNTIMES} from '../../reliability/life/stage.ts';

/** The config runs each file of this folder once for each runtime, so that they can run side by side. */
export const givenRuntime = () => RUNTIMES.find(({name}) => name === inject('runtime'));
