import {execFile} from 'node:child_process';
import {fileURLToPath} from 'node:url';
import {promisify} from 'node:util';

/** Runs a script in a process of its own, and parses the JSON that it prints. */
export async function runScript<Printed>(
  script: URL,
  parameters: string[],
  variables: Record<string, string> = {}
): Promise<Printed> {
  const {stdout} = await promisify(execFile)(
    process.execPath,
    [...process.execArgv, fileURLToPath(script), ...parameters],
    {env: {...process.env, ...variables}}
  );
  return JSON.parse(stdout);
}
