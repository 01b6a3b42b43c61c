import type { DecodingOptions } from '../../engine/api/types';
import { post } from '../requests/client';
import { adoptState, useWorkspace } from './workspace';

/** Saves the settings in force with these changes, and reads the capture again. */
export async function changeSettings(
  { settings }: DecodingOptions,
  changes: ReadonlyMap<string, string>,
): Promise<void> {
  const assignments = settings.flatMap(({ name, value, fallback }) => {
    const chosen = changes.get(name) ?? value;
    return chosen === fallback ? [] : [`${name}:${chosen}`];
  });
  adoptState(await post('decoding', { settings: assignments }));
}

/** What a dialog tells the user about saving. */
export const useDecodingNote = (): string =>
  useWorkspace((workspace) => workspace.app?.capture?.synthetic)
    ? 'In a sample, changes hold only until it is closed. Saving reads it again.'
    : 'Changes are remembered for every capture. Saving reads this one again.';
