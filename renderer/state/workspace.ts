/** Which capture is open, and how far it has been read. */
import { create } from 'zustand';
import type {
  AppState,
  CaptureStatus,
  OpenRequest,
  QueryInput,
  QueryName,
  QueryResults,
  ThemeChoice,
} from '../../engine/api/types';
import { CaptureClosed, getState, messageOf, post, query, upload } from '../api/client';
import { dismissMessage, showProblem } from './messages';
import { resetView } from './view';

export interface Copying {
  readonly name: string;
  readonly bytes: number;
  readonly totalBytes: number;
  readonly controller: AbortController;
}

interface WorkspaceState {
  readonly app: AppState | null;
  readonly status: CaptureStatus | null;
  /** Why the open capture no longer answers. */
  readonly failure: string | null;
  readonly copying: Copying | null;
}

const POLL_MS = 200;
/** Each poll redraws the views, at a cost that grows with the capture and delays the reading. */
const FRAMES_PER_EXTRA_MS = 5000;

export const useWorkspace = create<WorkspaceState>(() => ({
  app: null,
  status: null,
  failure: null,
  copying: null,
}));

/** For the screens, which are shown only once there is a status. */
export const useStatus = (): CaptureStatus => useWorkspace((workspace) => workspace.status!);

const openId = (): number | undefined => useWorkspace.getState().app?.capture?.id;

export const isIndexing = ({ phase }: CaptureStatus): boolean => phase === 'reading' || phase === 'rereading';

export async function ask<Name extends QueryName>(
  name: Name,
  params: QueryInput<Name>,
): Promise<QueryResults[Name]> {
  try {
    return await query(openId() ?? 0, name, params);
  } catch (error) {
    if (error instanceof CaptureClosed) void refresh();
    throw error;
  }
}

async function followReading(id: number): Promise<void> {
  try {
    const status = await ask('status', {});
    if (openId() !== id) return;
    useWorkspace.setState({ status });
    if (!isIndexing(status)) return;
    setTimeout(
      () => openId() === id && void followReading(id),
      POLL_MS + status.summary.frames / FRAMES_PER_EXTRA_MS,
    );
  } catch (error) {
    if (openId() === id) useWorkspace.setState({ failure: messageOf(error) });
  }
}

async function adopt(reply: Promise<AppState | null>): Promise<void> {
  try {
    const app = await reply;
    if (!app) return;
    const before = useWorkspace.getState().app;
    const isSameCapture = app.capture?.id === before?.capture?.id;
    useWorkspace.setState(isSameCapture ? { app } : { app, status: null, failure: null });
    if (!isSameCapture) {
      resetView();
      dismissMessage();
      if (app.capture) void followReading(app.capture.id);
    }
    if (app.notice && app.notice !== before?.notice) showProblem(app.notice);
  } catch (error) {
    showProblem(error);
  }
}

export const refresh = (): Promise<void> => adopt(getState());
export const openKnown = (request: OpenRequest): void => void adopt(post('open', request));
export const closeCapture = (): void => void adopt(post('close'));
export const chooseTheme = (theme: ThemeChoice): void => void adopt(post('theme', { theme }));

export function reloadCapture(): void {
  if (openId() !== undefined) openKnown({ again: true });
}

export function cancelReading(): void {
  post<null>(`captures/${openId()}/cancel`).catch(showProblem);
}

export async function openCopyOf(file: File): Promise<void> {
  useWorkspace.getState().copying?.controller.abort();
  const controller = new AbortController();
  const showProgress = (bytes: number): void =>
    useWorkspace.setState({ copying: { name: file.name, bytes, totalBytes: file.size, controller } });
  showProgress(0);
  await adopt(upload(file, controller.signal, showProgress));
  if (useWorkspace.getState().copying?.controller === controller) useWorkspace.setState({ copying: null });
}
