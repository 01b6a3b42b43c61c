import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, ProgressBar } from 'react-aria-components';
import { formatBytes, plural } from '../../display/units';
import type { CaptureStatus } from '../../engine/api/types';
import { cancelReading, isIndexing, reloadCapture, useWorkspace } from '../state/workspace';

interface ProgressProps {
  readonly label: string;
  readonly bytes: number;
  readonly totalBytes: number;
  readonly onCancel: () => void;
}

function Progress({ label, bytes, totalBytes, onCancel }: ProgressProps): ReactNode {
  return (
    <>
      <span>
        {label}: {formatBytes(bytes)} of {formatBytes(totalBytes)}
      </span>
      <ProgressBar className="progress" aria-label={label} value={bytes} maxValue={totalBytes || 1}>
        {({ percentage }) => <div style={{ width: `${percentage}%` }} />}
      </ProgressBar>
      <Button className="link" onPress={onCancel}>
        Cancel
      </Button>
    </>
  );
}

function Reading({ status }: { readonly status: CaptureStatus }): ReactNode {
  const { phase, bytesRead, summary } = status;
  if (isIndexing(status)) {
    const label = phase === 'reading' ? 'Reading' : 'Reading again with the trimmed DSCPs';
    return (
      <Progress label={label} bytes={bytesRead} totalBytes={summary.file_bytes} onCancel={cancelReading} />
    );
  }
  if (phase === 'cancelled') {
    return (
      <>
        <span className="warning">
          <TriangleAlert size={12} /> Reading was cancelled: the figures cover only the first{' '}
          {formatBytes(bytesRead)}.
        </span>
        <Button className="link" onPress={reloadCapture}>
          Read it all
        </Button>
      </>
    );
  }
  const damage = summary.notices.find(({ severity }) => severity === 'damage');
  return (
    damage && (
      <span className="warning" title={damage.message}>
        <TriangleAlert size={12} /> The file is damaged
      </span>
    )
  );
}

export function StatusBar(): ReactNode {
  const { app, status, copying } = useWorkspace();
  const summary = status?.summary;
  return (
    <footer className="status-bar">
      <span className="hint">
        {summary
          ? [
              plural(summary.frames, 'packet'),
              plural(summary.flows, 'flow'),
              `${summary.format}, ${formatBytes(summary.file_bytes)}`,
            ].join(' · ')
          : app && `Version ${app.version}`}
      </span>
      {copying ? (
        <Progress
          label={`Copying ${copying.name}`}
          bytes={copying.bytes}
          totalBytes={copying.totalBytes}
          onCancel={() => copying.controller.abort()}
        />
      ) : (
        status && <Reading status={status} />
      )}
    </footer>
  );
}
