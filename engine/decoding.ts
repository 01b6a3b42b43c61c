import { builtInProtocols } from '../dissectors';
import { Registry } from '../dissectors/core/registry';
import { parseDecodeAs } from './decode-as';
import { parseSettings } from './settings';

/** The user's say in how packets are decoded, as text, so that it can be stored and sent to a worker. */
export interface Decoding {
  /** As `-o` takes them. */
  readonly settings?: readonly string[];
  /** As `-d` takes them. */
  readonly decodeAs?: readonly string[];
  /** Paths of plugin files. */
  readonly plugins?: readonly string[];
}

export function createRegistry({ settings = [], decodeAs = [] }: Decoding = {}): Registry {
  const protocols = builtInProtocols;
  return new Registry(
    protocols,
    parseSettings(settings, protocols),
    decodeAs.map((rule) => parseDecodeAs(rule, protocols)),
  );
}
