import { useRef, type MouseEvent, type ReactNode } from 'react';
import { MenuTrigger, Popover, Pressable } from 'react-aria-components';
import { create } from 'zustand';
import { MenuEntries, type MenuEntry } from './MenuEntries';

export interface Point {
  readonly x: number;
  readonly y: number;
}

const useContextMenu = create<{ open: { at: Point; entries: readonly MenuEntry[] } | null }>(() => ({
  open: null,
}));

export const openContextMenu = (at: Point, entries: readonly MenuEntry[]): void =>
  useContextMenu.setState({ open: { at, entries } });

/** Where the pointer is or, when the menu key was pressed, under `focused`. */
export function takeMenuPoint(event: MouseEvent, focused?: Element | null): Point {
  event.preventDefault();
  event.stopPropagation();
  const box = focused?.getBoundingClientRect();
  return box
    ? { x: box.left + Math.min(box.width / 2, 160), y: box.bottom }
    : { x: event.clientX, y: event.clientY };
}

export function ContextMenu(): ReactNode {
  const { open } = useContextMenu();
  const anchor = useRef<HTMLSpanElement>(null);
  if (!open) return null;
  return (
    <MenuTrigger isOpen onOpenChange={() => useContextMenu.setState({ open: null })}>
      <Pressable>
        <span
          role="button"
          aria-label="Context menu"
          ref={anchor}
          style={{ position: 'fixed', left: open.at.x, top: open.at.y }}
        />
      </Pressable>
      <Popover className="popover" triggerRef={anchor} placement="bottom start" offset={2}>
        <MenuEntries entries={open.entries} />
      </Popover>
    </MenuTrigger>
  );
}
