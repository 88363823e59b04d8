// Writes the sample of a new version of the format. A released version's sample is never replaced.

import {writeFile} from 'node:fs/promises';
import {encodeClusters, FORMAT_VERSION} from 'lumanari/clusters';
import {sampleContent} from './sample.ts';

const url = new URL(`version-${FORMAT_VERSION}.clusters`, import.meta.url);
await writeFile(url, await encodeClusters(await sampleContent(), {openingBytes: 1024}), {
  flag: 'wx'
});
