import { ArrowRight } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { followFlow } from '../filter/filter-state';
import { selectFrame, showPacketInFlow, useView } from '../state/view';
import { ask, useStatus } from '../state/workspace';
import { Split } from '../widgets/Split';
import { FindBar } from './FindBar';
import { PacketList } from './PacketList';
import { PacketPanes } from './PacketPanes';
import { useSelectedPacket } from './use-selected-packet';

/** As in Wireshark, the list opens on its first packet. A live one keeps to its end instead. */
function useFirstPacketSelected(): void {
  const { display, isFollowing, revision } = useStatus();
  const isWanted =
    useView(({ frame, filter }) => frame === null && filter === display.filter) && !isFollowing;
  useEffect(() => {
    if (!isWanted) return undefined;
    let isCurrent = true;
    // The list itself says why, should the engine not answer.
    void ask('neighbour', { by: 1, among: 'displayed' })
      .then((first) => isCurrent && selectFrame(first))
      .catch(() => {});
    return () => {
      isCurrent = false;
    };
  }, [isWanted, revision]);
}

export function PacketsScreen(): ReactNode {
  const filter = useView((view) => view.filter);
  useFirstPacketSelected();
  const selected = useSelectedPacket();
  const { packet } = selected;
  const flow = packet?.place?.flow;
  return (
    <>
      <FindBar />
      <Split name="packets" orientation="vertical" sizes={['52%']}>
        <PacketList selected={selected} />
        <PacketPanes
          selected={selected}
          hint="Click a row to see its fields and bytes. Enter opens its flow."
        >
          {packet && flow !== undefined && (
            <>
              {filter !== `flow.id == ${flow}` && (
                <Button className="button quiet" onPress={() => followFlow(flow)}>
                  List only flow {flow}
                </Button>
              )}
              <Button className="button" onPress={() => showPacketInFlow(packet.frame, flow, packet.timeNs)}>
                Show in flow {flow} <ArrowRight size={13} />
              </Button>
            </>
          )}
        </PacketPanes>
      </Split>
    </>
  );
}
