import type { PacketDetail } from '../../engine/api/types';
import { useQuery } from '../requests/use-query';
import { useView } from '../state/view';

export interface SelectedPacket {
  readonly frame: number | null;
  /** For a moment after the selection changes, still the packet before. */
  readonly packet?: PacketDetail;
  readonly error?: string;
}

export function useSelectedPacket(): SelectedPacket {
  const frame = useView((view) => view.frame);
  const { data: packet, error } = useQuery('packet', frame === null ? null : { frame });
  return { frame, packet, error };
}

/** Where the selected packet stands in `flow`: null if it is not in it, undefined until that is known. */
export function placeIn(flow: number, { frame, packet }: SelectedPacket): PacketDetail['place'] | undefined {
  if (frame === null) return null;
  if (packet?.frame !== frame) return undefined;
  return packet.place?.flow === flow ? packet.place : null;
}
