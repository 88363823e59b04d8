import {suiteConfig} from '../../vitest.config.ts';

export default suiteConfig({include: ['test/package/**/*.test.ts']});
