import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { followFlow } from '../filter/filter-state';
import { showPacketInFlow, useView } from '../state/view';
import { Split } from '../widgets/Split';
import { FindBar } from './FindBar';
import { PacketList } from './PacketList';
import { PacketPanes } from './PacketPanes';
import { useSelectedPacket } from './use-selected-packet';

export function PacketsScreen(): ReactNode {
  const filter = useView((view) => view.filter);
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
