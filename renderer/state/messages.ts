import { create } from 'zustand';
import { messageOf } from '../requests/client';

export interface Message {
  readonly text: string;
  /** A problem stays until it is dismissed; other news fades. */
  readonly isProblem: boolean;
}

const NEWS_MS = 4000;

export const useMessage = create<{ message: Message | null }>(() => ({ message: null }));

export const dismissMessage = (): void => useMessage.setState({ message: null });

export const showProblem = (problem: unknown): void =>
  useMessage.setState({ message: { text: messageOf(problem), isProblem: true } });

export function showNews(text: string): void {
  const message = { text, isProblem: false };
  useMessage.setState({ message });
  setTimeout(() => useMessage.getState().message === message && dismissMessage(), NEWS_MS);
}
