import {INTEGRATION_TESTS, ONE_THREAD_A_FILE, suiteConfig} from '../vitest.config.ts';

export default suiteConfig({include: INTEGRATION_TESTS, env: ONE_THREAD_A_FILE});
