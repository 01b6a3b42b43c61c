import { extname } from 'node:path';
import { REPORT_FORMATS, type ReportFormat } from '../engine/report/formats';
import { reportPieces } from '../engine/report/report';
import { UsageError } from '../engine/support/errors';
import { namesOf, registryOf, withCapture, type CommonOptions, type NamesOption } from './analyse';
import { checkOutput, writeOutput } from './write-file';

export interface ReportOptions extends CommonOptions, NamesOption {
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

export async function writeReport(files: string[], options: ReportOptions): Promise<void> {
  const format = formatOf(options.output);
  checkOutput(options.output, files);
  if (options.names !== undefined) checkOutput(options.output, [options.names], 'the file of names');
  return withCapture(files, { registry: registryOf(options), names: await namesOf(options) }, (figures) => {
    const flow = options.flow === undefined ? undefined : figures.requireFlow(options.flow);
    return writeOutput(options.output, reportPieces(figures, format, flow));
  });
}
