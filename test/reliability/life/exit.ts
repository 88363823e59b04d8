import {execFile} from 'node:child_process';
import {join} from 'node:path';
import {promisify} from 'node:util';
import {expect} from 'vitest';
import {programOf} from '../../support/program.ts';

const PROGRAM = join(import.meta.dirname, 'destroy-and-exit.ts');

export async function checkExit({name}, {signal}): Promise<void> {
  const parameters = [...(await programOf(PROGRAM)), name];
  const {stdout} = await promisify(execFile)(process.execPath, parameters, {signal});
  expect(JSON.parse(stdout)).toEqual({
    pendingGeometryCount: 1,
    outcomes: ['fulfilled', 'rejected', 'fulfilled']
  });
}
