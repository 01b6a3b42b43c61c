import { Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CaptureStatus } from '../../engine/api/types';

/** What to know before believing any figure: where and how the capture was taken, and what is wrong with it. */
export function TrustStrip({ status: { facts, summary } }: { readonly status: CaptureStatus }): ReactNode {
  return (
    <section className="trust" aria-label="About this capture">
      <dl>
        {facts.map(({ label, value, detail, status }) => (
          <div key={label} className={status} title={detail}>
            <dt>{label}</dt>
            <dd>
              {status === 'warning' && <TriangleAlert size={13} />} {value}
            </dd>
          </div>
        ))}
      </dl>
      {summary.notices.map(({ severity, message }) => (
        <p key={message} className={`notice ${severity}`}>
          {severity === 'damage' ? <TriangleAlert size={14} /> : <Info size={14} />} {message}
        </p>
      ))}
    </section>
  );
}
