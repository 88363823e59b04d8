import {type Command, Option} from 'commander';
import {JOINS} from '../../scene/join/kinds.ts';
import {
  addReadingOptions,
  addReportingOptions,
  parseBytes,
  parseCount,
  parsePositive,
  parseQuality
} from './arguments.ts';

const EXAMPLES = `
Examples:
  lumanari build scan.ply --smooth-normals
  lumanari build site.obj --out public/site.clusters --position-precision 0.001 --part-size 25MiB`;

export function addBuildCommand(program: Command): void {
  const command = program
    .command('build')
    .description('convert a model to a .clusters file, which streams; needs no GPU')
    .argument('<file>', 'path or URL of a PLY, OBJ, STL, glTF or GLB file')
    .option('-o, --out <file>', 'the file to write (default: NAME.clusters)')
    .option('--position-precision <step>', "grid step, in the meshes' units", parsePositive)
    .addOption(
      new Option(
        '--join <kind>',
        'what may differ between meshes that meet and become one (default: colors; none with ids)'
      ).choices(JOINS)
    )
    .option('--primitive-ids', "keep each triangle's index, for picking")
    .option('--vertex-ids', "keep each vertex's index")
    .option(
      '--part-size <bytes>',
      'split into files of at most this size, such as 100MB',
      parseBytes
    )
    .option('--workers <count>', 'threads that build (default: one a core, up to 16)', parseCount)
    .option(
      '--texture-quality <1-100>',
      'of lossy textures (default: 85, and 95 for data)',
      parseQuality
    )
    .option('--lossless-textures', 'keep every texel exactly');
  addReportingOptions(addReadingOptions(command))
    .addHelpText('after', EXAMPLES)
    .action(async (file, options) => (await import('./build-file.ts')).build(file, options));
}
