import { useEffect, useEffectEvent } from 'react';

/** By chord, such as `n`, `Shift+n` or `Mod+o`. `Mod` is Ctrl, or Cmd on macOS. */
export type KeyBindings = Readonly<Record<string, (() => void) | undefined>>;

export const MOD = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl';

function chordOf(event: KeyboardEvent): string {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // For a symbol such as "?", Shift is already part of the character.
  const isSymbol = key.length === 1 && key === key.toUpperCase();
  const modifiers = [
    (event.ctrlKey || event.metaKey) && 'Mod',
    event.altKey && 'Alt',
    event.shiftKey && !isSymbol && 'Shift',
  ];
  return [...modifiers.filter(Boolean), key].join('+');
}

/** True if the key had a binding. */
export function runBinding(bindings: KeyBindings, event: KeyboardEvent): boolean {
  const action = bindings[chordOf(event)];
  if (!action) return false;
  event.preventDefault();
  action();
  return true;
}

/** Keys that work wherever the focus is, except where they are being typed or a menu is open. */
export function useKeys(bindings: KeyBindings): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const isTaken =
      event.target instanceof Element && event.target.closest('input, select, [role=menu], [role=dialog]');
    if (!isTaken && runBinding(bindings, event)) event.stopPropagation();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    // Captured, because a tree would otherwise take letters to search its rows.
    addEventListener('keydown', listener, true);
    return () => removeEventListener('keydown', listener, true);
  }, []);
}
