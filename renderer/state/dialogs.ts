import { create } from 'zustand';

export type DialogName =
  | 'palette'
  | 'keys'
  | 'goTo'
  | 'comment'
  | 'columns'
  | 'colouring'
  | 'savedFilters'
  | 'saveFilter'
  | 'decodeAs'
  | 'settings'
  | 'exportPackets';

export const useDialog = create<{ name: DialogName | null }>(() => ({ name: null }));

export const openDialog = (name: DialogName): void => useDialog.setState({ name });
export const closeDialog = (): void => useDialog.setState({ name: null });
