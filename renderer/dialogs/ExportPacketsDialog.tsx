import { useState, type ReactNode } from 'react';
import { plural } from '../../display/units';
import type { FrameChoice } from '../../engine/api/types';
import { useQuery } from '../requests/use-query';
import { selectedFrames } from '../packets/packet-actions';
import { useSelectedPacket } from '../packets/use-selected-packet';
import { exportPackets } from '../state/export';
import { useView } from '../state/view';
import { act, ask } from '../state/workspace';
import { Choice } from '../widgets/Choice';
import { TextInput } from '../widgets/TextInput';
import { FormDialog } from './FormDialog';

const FORMAT_NOTES = {
  pcapng: 'Keeps interfaces and comments.',
  pcap: 'For older tools: one link type, and comments are lost.',
} as const;

function Count({ frames }: { readonly frames: FrameChoice | null }): ReactNode {
  const { data } = useQuery('countFrames', frames && { frames });
  return <span className="muted numeric">{data === undefined ? '' : plural(data, 'packet')}</span>;
}

export function ExportPacketsDialog(): ReactNode {
  const { frame, packet } = useSelectedPacket();
  const openFlow = useView((view) => (view.screen === 'flow' ? view.flow : null));
  const flow = openFlow ?? packet?.place?.flow;
  const [kind, setKind] = useState(openFlow === null ? 'displayed' : 'flow');
  const [text, setText] = useState('');
  const [format, setFormat] = useState<'pcap' | 'pcapng'>('pcapng');

  const choices: Record<string, readonly [title: string, frames: FrameChoice | null]> = {
    all: ['All packets', { kind: 'all' }],
    displayed: ['Displayed', { kind: 'displayed' }],
    selected: ['Selected', frame === null ? null : selectedFrames(frame)],
    marked: ['Marked', { kind: 'marked' }],
    flow: [
      flow === undefined ? 'Flow of the selected packet' : `Flow ${flow}`,
      flow === undefined ? null : { kind: 'flow', flow },
    ],
    range: ['Range', { kind: 'range', text }],
  };

  async function run(): Promise<void> {
    const frames = choices[kind][1]!;
    if ((await ask('countFrames', { frames })) === 0) throw new Error('That choice holds no packets.');
    await exportPackets(frames, format);
  }

  return (
    <FormDialog
      title="Export packets"
      width={480}
      note="Times and lengths are written as they were captured."
      submit={{ label: 'Export', run }}
      onCancel={() => void act('stop', { task: 'export' })}
    >
      <div className="radio-list" role="radiogroup" aria-label="Packets to export">
        {Object.entries(choices).map(([key, [title, frames]]) => (
          <div key={key}>
            <label className="check">
              <input
                type="radio"
                name="frames"
                checked={kind === key}
                disabled={!frames}
                onChange={() => setKind(key)}
                autoFocus={kind === key && key !== 'range'}
              />{' '}
              {title}
            </label>
            {key === 'range' && (
              <TextInput
                label="Frame numbers"
                placeholder="1-100, 250, 300-"
                value={text}
                onChange={setText}
                onFocus={() => setKind(key)}
              />
            )}
            <Count frames={key === 'range' && text.trim() === '' ? null : frames} />
          </div>
        ))}
      </div>
      <div className="check">
        <Choice
          label="Format"
          options={{ pcapng: 'pcapng', pcap: 'pcap' }}
          value={format}
          onChange={setFormat}
        />
        <span className="muted">{FORMAT_NOTES[format]}</span>
      </div>
    </FormDialog>
  );
}
