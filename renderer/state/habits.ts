import { DEFAULT_GRAPHS } from '../../display/graph';
import { DEFAULT_COLOURING, DEFAULT_COLUMNS } from '../../display/packet-list';
import type { Habits } from '../../engine/api/types';
import { post } from '../requests/client';
import { showProblem } from './messages';
import { useWorkspace } from './workspace';

const DEFAULTS: Habits = {
  filterHistory: [],
  savedFilters: [],
  columns: DEFAULT_COLUMNS,
  colouring: DEFAULT_COLOURING,
  timeFormat: 'relative',
  graphs: DEFAULT_GRAPHS,
};

export const habit = <Key extends keyof Habits>(key: Key): Habits[Key] =>
  useWorkspace.getState().app?.habits[key] ?? DEFAULTS[key];

export const useHabit = <Key extends keyof Habits>(key: Key): Habits[Key] =>
  useWorkspace((workspace) => workspace.app?.habits[key] ?? DEFAULTS[key]);

let saving: Promise<unknown> = Promise.resolve();

/** Takes effect at once. Changes are saved in turn, so that the last one is the one that stays. */
export function changeHabits(change: Partial<Habits>): void {
  useWorkspace.setState(({ app }) => ({ app: app && { ...app, habits: { ...app.habits, ...change } } }));
  saving = saving
    .then(() => post('habits', change))
    .then(({ notice }) => notice && notice !== useWorkspace.getState().app?.notice && showProblem(notice))
    .catch(showProblem);
}
