// The files of a process share its modules, so no spy may outlive its test. Vitest's `restoreMocks`
// acts only as the next test begins, after the next file's imports and `beforeAll` hooks.

import {afterEach, vi} from 'vitest';

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});
