import type { MenuEntry } from '../widgets/MenuEntries';
import { applyFilter, prepareFilter, useDraft } from './filter-state';

/** The ways to combine a field's filter with the one in the bar, under Wireshark's names. */
export function combinations(selected: string, current: string): Record<string, string> {
  const alone = { Selected: selected, 'Not Selected': `!(${selected})` };
  if (current.trim() === '') return alone;
  const earlier = `(${current.trim()})`;
  return {
    ...alone,
    '…and Selected': `${earlier} && (${selected})`,
    '…or Selected': `${earlier} || (${selected})`,
    '…and not Selected': `${earlier} && !(${selected})`,
    '…or not Selected': `${earlier} || !(${selected})`,
  };
}

export function filterEntries(selected: string | undefined): MenuEntry[] {
  const submenu = (title: string, take: (filter: string) => void): MenuEntry => ({
    title,
    isDisabled: selected === undefined,
    heading: selected,
    entries: Object.entries(combinations(selected ?? '', useDraft.getState().text)).map(([name, filter]) => ({
      title: name,
      run: () => take(filter),
    })),
  });
  return [submenu('Apply as Filter', applyFilter), submenu('Prepare as Filter', prepareFilter)];
}
