import {ANARIDevice} from 'lumanari';
import {createHeadlessDevice} from 'lumanari/node';
import {afterAll, afterEach, beforeAll, beforeEach, describe, expect} from 'vitest';

/**
 * Gives each test of the calling suite a fresh ANARI device on a real graphics device, and fails
 * the test on any WebGPU error. The returned object is filled in before each test.
 */
export function useDevice({portable = false} = {}) {
  const context = {graphics: undefined, anari: undefined, statuses: [], portable};
  const errors = [];

  beforeAll(async () => {
    context.graphics = await createHeadlessDevice({portable});
    // While it debugs, luma.gl takes the errors of a submission in its own scopes, and only logs them.
    context.graphics.props.debug = false;
    context.graphics.handle.addEventListener('uncapturederror', ({error}) =>
      errors.push(error.message)
    );
  });
  afterAll(() => context.graphics?.destroy());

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
    expect([scoped?.message, ...errors.splice(0)].filter(Boolean)).toEqual([]);
  });
  return context;
}

/** Runs a suite at default limits, and again with every feature that the adapter has. */
export function describeOnBothDevices(name, suite) {
  describe(`${name}, at default limits`, () => suite(useDevice({portable: true})));
  describe(`${name}, with all features`, () => suite(useDevice()));
}
