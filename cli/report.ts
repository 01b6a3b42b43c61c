import { statSync } from 'node:fs';
import { extname } from 'node:path';
import { REPORT_FORMATS, type ReportFormat } from '../engine/report/formats';
import { reportPieces } from '../engine/report/report';
import { writeAtomically } from '../engine/support/atomic-write';
import { UsageError } from '../engine/support/errors';
import { onlyFile, withCapture, type CommonOptions } from './analyse';

export interface ReportOptions extends CommonOptions {
  readonly flow?: number;
  readonly output: string;
}

function formatOf(path: string): ReportFormat {
  const format = REPORT_FORMATS.find((candidate) => `.${candidate}` === extname(path).toLowerCase());
  if (!format)
    throw new UsageError(
      `The output’s name must end in one of .${REPORT_FORMATS.join(', .')}; "${path}" does not.`,
    );
  return format;
}

/** By identity, so that a link or another spelling of the path is caught too. */
function isSameFile(first: string, second: string): boolean {
  try {
    const [a, b] = [statSync(first, { bigint: true }), statSync(second, { bigint: true })];
    return a.dev === b.dev && a.ino === b.ino;
  } catch {
    return false;
  }
}

export function writeReport(files: string[], options: ReportOptions): Promise<void> {
  const input = onlyFile(files);
  if (isSameFile(input, options.output))
    throw new UsageError('The output would replace the capture. Give it another name.');
  const format = formatOf(options.output);
  return withCapture(input, options, (figures) => {
    const flow = options.flow === undefined ? undefined : figures.requireFlow(options.flow);
    writeAtomically(options.output, reportPieces(figures, format, flow));
  });
}
