import type { Packet } from '../../../dissectors/core/packet';
import type { AnalyzerInputs } from '../analyzer';
import type { FlowModel } from '../model';
import { DeliveryTracker } from '../tracker';
import { Carrier } from './carrier';
import { PayloadRecorder } from './payloads';
import { PdcDirectory } from './pdc-directory';
import { SesReader } from './ses-reader';
import { TrailerFinder } from './trailers';

/** The state that the handlers of the different UET packet types share. */
export interface UetParts {
  readonly packet: Packet;
  readonly model: FlowModel;
  readonly tracker: DeliveryTracker;
  readonly directory: PdcDirectory;
  readonly carrier: Carrier;
  readonly ses: SesReader;
  readonly trailers: TrailerFinder;
  readonly payloads: PayloadRecorder;
}

export function createParts({ packet, model, trimRules }: AnalyzerInputs): UetParts {
  const tracker = new DeliveryTracker(model);
  const carrier = new Carrier(packet, trimRules);
  const ses = new SesReader(packet);
  const trailers = new TrailerFinder(packet, model);
  const payloads = new PayloadRecorder(model, tracker, carrier, ses, trailers);
  return {
    packet,
    model,
    tracker,
    directory: new PdcDirectory(model, tracker),
    carrier,
    ses,
    trailers,
    payloads,
  };
}
