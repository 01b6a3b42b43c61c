/** Which is the cheapest source that has all of a name's occurrences. */
import type { FieldInfo } from '../../dissectors/core/field';
import type { Registry } from '../../dissectors/core/registry';
import { treeFields } from '../../dissectors/core/tree';
import { analysisFields, namesOf } from './catalogue';
import { columnFields } from './column-fields';
import { expertFields } from './expert-fields';
import { frameFields } from './frame-fields';
import { problemFields } from './layer-source';

/** `headers` are fields that lie on the wire. `parts` take a hook's work, and so get a walk of their own. */
export type Origin = 'record' | 'headers' | 'parts' | 'analysis' | 'columns' | 'tree';

export interface Origins {
  readonly ofName: ReadonlyMap<string, Origin>;
  /** The names of layers, whose bytes a walk can give. */
  readonly layerNames: ReadonlySet<string>;
}

const known = new WeakMap<Registry, Origins>();
const isWalk = (origin: Origin): boolean => origin === 'headers' || origin === 'parts';

function findOrigins({ protocols }: Registry): Origins {
  const ofName = new Map<string, Origin>();
  function note(origin: Origin, fields: readonly FieldInfo[]): void {
    for (const name of fields.flatMap(namesOf)) {
      const earlier = ofName.get(name) ?? origin;
      ofName.set(name, earlier === origin ? origin : isWalk(earlier) && isWalk(origin) ? 'parts' : 'tree');
    }
  }
  for (const protocol of protocols) {
    const parts = (protocol.parts ?? []).flatMap((part) => [
      ...(part.titled ? [part.info] : []),
      ...part.fields,
      ...part.derived,
    ]);
    note('headers', [protocol.info, ...protocol.fields]);
    note('parts', protocol.derived);
    // What is left over after a payload is known only once the tree is built.
    note('listLeftover' in protocol ? 'tree' : 'parts', [...parts, ...(protocol.values ?? [])]);
  }
  for (const field of Object.values(treeFields))
    note(problemFields.includes(field) ? 'headers' : 'tree', [field]);
  for (const field of Object.values(frameFields))
    note(field === frameFields.protocols ? 'tree' : 'record', [field]);
  note('analysis', analysisFields());
  note('columns', Object.values(columnFields));
  note('tree', Object.values(expertFields));
  const layerNames = protocols.map(({ info }) => info.name).filter((name) => ofName.get(name) === 'headers');
  return { ofName, layerNames: new Set(layerNames) };
}

export function originsIn(registry: Registry): Origins {
  let origins = known.get(registry);
  if (!origins) known.set(registry, (origins = findOrigins(registry)));
  return origins;
}
