import {suiteConfig} from '../../vitest.config.ts';

export default suiteConfig({include: ['test/long/**/*.test.ts']});
