import {execFile} from 'node:child_process';
import {extname} from 'node:path';
import {fileURLToPath} from 'node:url';
import {promisify} from 'node:util';

/**
 * Runs a script of the benchmark in a process of its own, and parses the JSON that it prints.
 *
 * @param script Without an extension. It gets this file's, so that a bundle finds a bundle.
 */
export async function runScript<Printed>(
  script: URL,
  parameters: string[],
  variables: Record<string, string> = {}
): Promise<Printed> {
  const path = fileURLToPath(script) + extname(import.meta.url);
  const {stdout} = await promisify(execFile)(
    process.execPath,
    [...process.execArgv, path, ...parameters],
    {env: {...process.env, ...variables}}
  );
  return JSON.parse(stdout);
}
