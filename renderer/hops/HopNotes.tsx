import { Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import type { HopNote } from '../../engine/api/types';
import { changeSettings } from '../state/decoding';
import { openDialog } from '../state/dialogs';
import { showProblem } from '../state/messages';
import { ask } from '../state/workspace';

function trySetting(name: string, value: string): void {
  ask('decoding', {})
    .then((options) => changeSettings(options, new Map([[name, value]])))
    .catch(showProblem);
}

/** What the figures rest on, each with the way to its setting. */
export function HopNotes({ notes }: { readonly notes: readonly HopNote[] }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <ul className="hop-notes" aria-label="Assumptions" tabIndex={0}>
      {notes.map(({ message, isWarning, setting, suggestions = [] }) => (
        <li key={message} className={isWarning ? 'warning' : 'muted'}>
          {isWarning ? <TriangleAlert size={12} /> : <Info size={12} />} {message}
          {setting && (
            <>
              {suggestions.map((value) => (
                <Button
                  key={value}
                  className="link"
                  aria-label={`Set ${setting} to ${value}`}
                  onPress={() => trySetting(setting, value)}
                >
                  Try {value}
                </Button>
              ))}
              <Button
                className="link"
                aria-label={`Change ${setting}`}
                onPress={() => openDialog('settings', setting)}
              >
                Change
              </Button>
            </>
          )}
        </li>
      ))}
    </ul>
  );
}
