import type { FrameChoice, ReportFormat } from '../../engine/api/types';
import { getPackets, getReport } from '../requests/client';
import { showNews, showProblem } from './messages';
import { useView } from './view';
import { useWorkspace, whileWatching } from './workspace';

/** Long enough for a save dialog to be answered. */
const KEEP_DOWNLOAD_MS = 600_000;

function download(content: Blob, name: string): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}

const stemOf = (fileName: string): string => fileName.replace(/\.\w+(\.(gz|zst|lz4))?$/, '');

/** Of one flow, or without `flow` of the whole capture. */
export function exportReport(format: ReportFormat, flow?: number): void {
  const capture = useWorkspace.getState().app?.capture;
  if (!capture) return;
  const name = `${stemOf(capture.name)}-${flow === undefined ? 'report' : `flow-${flow}`}.${format}`;
  showNews(`Writing ${name}…`);
  getReport(capture.id, format, flow).then((report) => {
    download(report, name);
    showNews(`${name} is ready.`);
  }, showProblem);
}

export function exportWhatIsShown(): void {
  const { screen, flow } = useView.getState();
  exportReport('html', screen === 'flow' ? (flow ?? undefined) : undefined);
}

export async function exportPackets(frames: FrameChoice, format: 'pcap' | 'pcapng'): Promise<void> {
  const { id, name } = useWorkspace.getState().app!.capture!;
  const part =
    frames.kind === 'flow' ? `flow-${frames.flow}` : frames.kind === 'rows' ? 'selected' : frames.kind;
  const fileName = `${stemOf(name)}-${part}.${format}`;
  download(await whileWatching(getPackets(id, frames, format)), fileName);
  showNews(`${fileName} is ready.`);
}
