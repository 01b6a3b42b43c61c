import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

/** GNU time, which reports a child's peak memory. Without it, memory is not measured. */
const GNU_TIME = '/usr/bin/time';
const MAX_OUTPUT_BYTES = 2 ** 30;

export interface Run {
  readonly seconds: number;
  readonly peakBytes?: number;
  readonly output: string;
}

/** Times a whole process, start-up included. */
export function measure(command: readonly string[]): Run {
  const withMemory = process.platform === 'linux' && existsSync(GNU_TIME);
  const [program, ...args] = withMemory ? [GNU_TIME, '-f', '%M', ...command] : command;
  const started = performance.now();
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    encoding: 'utf8',
    maxBuffer: MAX_OUTPUT_BYTES,
  });
  const seconds = (performance.now() - started) / 1000;
  if (status !== 0) throw new Error(`${command.join(' ')} failed: ${error?.message ?? stderr}`);
  return {
    seconds,
    peakBytes: withMemory ? Number(stderr.trim().split('\n').at(-1)) * 1024 : undefined,
    output: stdout,
  };
}

export const medianRun = (runs: readonly Run[]): Run =>
  runs.toSorted((a, b) => a.seconds - b.seconds)[runs.length >> 1];
