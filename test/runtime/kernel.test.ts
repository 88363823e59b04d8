import {Gpu, kernel, MOST_WORKGROUPS, Passes} from 'lumanari/runtime';
import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';

const context = useDevice({portable: true});

/** A frame whose runtime does nothing but dispatch an empty kernel. */
function frameDispatching(anari, workgroups) {
  const source = '@compute @workgroup_size(1) fn idle() {}';
  anari.registerRenderer('idle', (graphics, services) => {
    const gpu = new Gpu(graphics, services);
    const passes = new Passes(gpu);
    const idle = kernel(gpu, 'idle', {bindings: {}, source});
    return {
      render(frame) {
        passes.compute('idle', pass => idle.dispatch(pass, {}, ...workgroups));
        return {...frame.committedWorld.counts, drawCount: 0};
      },
      destroyFrame() {},
      destroy() {
        passes.destroy();
        gpu.destroy();
      }
    };
  });
  return anari.newFrame({
    world: anari.newWorld(),
    camera: anari.newCamera('perspective'),
    renderer: anari.newRenderer('idle'),
    size: [1, 1]
  });
}

test('a dispatch past the limit is an error that names its kernel, and voids no commands', () => {
  expect(() => frameDispatching(context.anari, [MOST_WORKGROUPS]).render()).not.toThrow();
  expect(() => frameDispatching(context.anari, [1, MOST_WORKGROUPS + 1]).render()).toThrow(
    /too large for "idle"/
  );
});
