import {setImmediate} from 'node:timers/promises';
import {ANARIDevice} from 'lumanari';
import {createHeadlessDevice} from 'lumanari/node';
import {afterEach, beforeAll, beforeEach, describe, expect} from 'vitest';

async function watchedDevice(portable: boolean) {
  const graphics = await createHeadlessDevice({portable});
  const errors = [];
  // While it debugs, luma.gl takes the errors of a submission in its own scopes, and only logs them.
  graphics.props.debug = false;
  graphics.handle.addEventListener('uncapturederror', ({error}) => errors.push(error.message));
  return {graphics, errors};
}

/** By whether they are portable. All files of a process share them, and so their compiled shaders. */
const devices = new Map<boolean, ReturnType<typeof watchedDevice>>();

/**
 * Gives each test of the calling suite a fresh ANARI device on a real graphics device, and fails
 * the test on any WebGPU error. The returned object is filled in before each test.
 */
export function useDevice({portable = false} = {}) {
  const context = {graphics: undefined, anari: undefined, statuses: [], errors: [], portable};

  beforeAll(async () => {
    if (!devices.has(portable)) devices.set(portable, watchedDevice(portable));
    Object.assign(context, await devices.get(portable));
  });

  beforeEach(() => {
    context.statuses.length = 0;
    context.anari = new ANARIDevice(context.graphics, {
      onStatus: status => context.statuses.push(status)
    });
    context.graphics.handle.pushErrorScope('validation');
  });
  afterEach(async () => {
    context.anari.destroy();
    context.graphics.submit();
    const scoped = await context.graphics.handle.popErrorScope();
    // An error that was held back while an allocation was unconfirmed comes as an event, a little later.
    await setImmediate();
    expect([scoped?.message, ...context.errors.splice(0)].filter(Boolean)).toEqual([]);
  });
  return context;
}

/** Runs a suite at default limits, and again with every feature that the adapter has. */
export function describeOnBothDevices(name, suite) {
  describe(`${name}, at default limits`, () => suite(useDevice({portable: true})));
  describe(`${name}, with all features`, () => suite(useDevice()));
}
