// Loads each file of a folder, and prints the outcomes and the peak memory as JSON.

import {readdirSync} from 'node:fs';
import {join} from 'node:path';
import {ANARIDevice} from 'lumanari';
import {createHeadlessDevice} from 'lumanari/node';
import {loadEnvironment, loadScene} from 'lumanari/scene';

const [folder] = process.argv.slice(2);
const anari = new ANARIDevice(await createHeadlessDevice(), {onStatus() {}});
const outcomes = {};
for (const name of readdirSync(folder)) {
  const load = /\.(hdr|exr)/.test(name) ? loadEnvironment : loadScene;
  const loading = load(anari, join(folder, name)).then(({complete}) => complete);
  outcomes[name] = await loading.then(
    () => 'loaded',
    error => error.message
  );
}
const peakBytes = process.resourceUsage().maxRSS * 1024;
process.stdout.write(JSON.stringify({outcomes, peakBytes}), () => process.exit());
