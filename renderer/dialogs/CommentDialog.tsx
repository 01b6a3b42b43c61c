import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from 'react-aria-components';
import type { PacketDetail } from '../../engine/api/types';
import { oneFrame } from '../packets/packet-actions';
import { useSelectedPacket } from '../packets/use-selected-packet';
import { act } from '../state/workspace';
import { runBinding } from '../widgets/keys';
import { FormDialog } from './FormDialog';

function CommentForm({ packet }: { readonly packet: PacketDetail }): ReactNode {
  const [comments, setComments] = useState(packet.comments.length > 0 ? packet.comments : ['']);
  const run = (): Promise<null> =>
    act('annotate', {
      frames: oneFrame(packet.frame),
      comments: comments.filter((text) => text.trim() !== ''),
    });
  return (
    <FormDialog
      title={`Comments on frame ${packet.frame}`}
      width={520}
      note="The capture file is not changed. Spindrift remembers comments, and writes them into an exported pcapng. An empty one is removed."
      submit={{ label: 'Save', run }}
      extras={
        <Button className="button quiet" onPress={() => setComments([...comments, ''])}>
          <Plus size={13} /> Add another
        </Button>
      }
    >
      {comments.map((text, index) => (
        <textarea
          key={index}
          className="input"
          aria-label={`Comment ${index + 1}`}
          value={text}
          onChange={({ target }) => setComments(comments.with(index, target.value))}
          onKeyDown={({ currentTarget, nativeEvent }) =>
            runBinding({ 'Mod+Enter': () => currentTarget.form!.requestSubmit() }, nativeEvent)
          }
          autoFocus
        />
      ))}
    </FormDialog>
  );
}

export function CommentDialog(): ReactNode {
  const { packet } = useSelectedPacket();
  return packet && <CommentForm packet={packet} />;
}
