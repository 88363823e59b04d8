// Makes sure that Node has a WebGPU adapter. Where it has none, this puts a software Vulkan driver
// and a loader where `createHeadlessDevice` looks for them.

import {execFileSync, spawnSync} from 'node:child_process';
import {copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync} from 'node:fs';
import {dirname, join, relative} from 'node:path';
import {fileURLToPath} from 'node:url';
import which from 'which';
import {SOFTWARE_DRIVER} from '../src/node/headless-device.ts';

interface DriverSource {
  description: string;
  isAvailable: boolean;
  /** Puts the loader in its place, and returns the name of the driver's library beside it. */
  fetch(): string;
}

const {folder, loader, manifest} = SOFTWARE_DRIVER;
const shownFolder = relative('.', folder);
const SWIFTSHADER = 'libvk_swiftshader.so';
const DEBIAN_CHROMIUM = '/usr/lib/chromium';
const BROWSER_FOLDERS = [DEBIAN_CHROMIUM, '/usr/lib64/chromium-browser', '/opt/google/chrome'];
const REMEDY =
  "Install your GPU's driver. On Linux without a GPU, install micromamba (for lavapipe) or " +
  "Chromium (for SwiftShader; Debian's chromium-common is enough), and run this again.";

function run(command: string, parameters: string[], cwd?: string): void {
  execFileSync(command, parameters, {cwd, stdio: ['ignore', 2, 2]});
}

function isOnPath(command: string): boolean {
  return which.sync(command, {nothrow: true}) !== null;
}

function copySwiftShader(browserFolder: string): string {
  mkdirSync(dirname(loader), {recursive: true});
  copyFileSync(join(browserFolder, 'libvulkan.so.1'), loader);
  copyFileSync(join(browserFolder, SWIFTSHADER), join(dirname(loader), SWIFTSHADER));
  return SWIFTSHADER;
}

/** Fastest driver first. */
const SOURCES: DriverSource[] = [
  ...['micromamba', 'mamba', 'conda'].map(command => ({
    description: `lavapipe from conda-forge, with ${command}`,
    isAvailable: isOnPath(command),
    fetch() {
      const channel = ['--override-channels', '--channel', 'conda-forge'];
      const packages = ['mesa-lavapipe', 'libvulkan-loader'];
      run(command, ['create', '--yes', '--quiet', '--prefix', folder, ...channel, ...packages]);
      return 'libvulkan_lvp.so';
    }
  })),
  ...BROWSER_FOLDERS.map(browserFolder => ({
    description: `SwiftShader from ${browserFolder}`,
    isAvailable: existsSync(join(browserFolder, SWIFTSHADER)),
    fetch: () => copySwiftShader(browserFolder)
  })),
  {
    description: "SwiftShader from Debian's chromium-common, with apt-get download",
    isAvailable: isOnPath('apt-get'),
    fetch() {
      const scratch = join(folder, 'download');
      mkdirSync(scratch, {recursive: true});
      run('apt-get', ['download', '-qq', 'chromium-common'], scratch);
      run('dpkg-deb', ['--extract', readdirSync(scratch)[0], '.'], scratch);
      const library = copySwiftShader(join(scratch, DEBIAN_CHROMIUM));
      rmSync(scratch, {recursive: true});
      return library;
    }
  }
];

/** Asks a new process, since Dawn looks for drivers once, and is loud where it finds none. */
function probe() {
  const script = fileURLToPath(new URL('print-adapter.ts', import.meta.url));
  const child = spawnSync(process.execPath, [...process.execArgv, script], {encoding: 'utf8'});
  return {adapter: child.status === 0 ? child.stdout.trim() : undefined, log: child.stderr};
}

function install(source: DriverSource): string | undefined {
  console.error(`No GPU found. Fetching a software driver into ${shownFolder}:`);
  console.error(`${source.description}.`);
  rmSync(folder, {recursive: true, force: true});
  try {
    // The path is relative, so that the checkout can move.
    const ICD = {library_path: `./lib/${source.fetch()}`, api_version: '1.3.0'};
    writeFileSync(manifest, JSON.stringify({file_format_version: '1.0.0', ICD}));
  } catch (error) {
    console.error(`That failed: ${error}`);
    return undefined;
  }
  return probe().adapter;
}

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

let {adapter, log} = probe();
if (!adapter && !log.includes('found no WebGPU adapter')) fail(log);

const chosenDriver = ['VK_DRIVER_FILES', 'VK_ICD_FILENAMES'].find(name => process.env[name]);
if (!adapter && chosenDriver) {
  fail(`${log}\nThe driver that ${chosenDriver} names gives no WebGPU adapter. Unset it.`);
}

for (const source of process.platform === 'linux' ? SOURCES : []) {
  if (!adapter && source.isAvailable) adapter = install(source);
}
if (!adapter) fail(`There is no WebGPU adapter, and no software driver could be had. ${REMEDY}`);

const note = existsSync(manifest) ? ` (with the software driver in ${shownFolder})` : '';
console.error(`WebGPU adapter: ${adapter}${note}`);
