import './dialogs.css';
import { TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button, Dialog, Heading, Modal, ModalOverlay } from 'react-aria-components';
import { messageOf } from '../requests/client';
import { closeDialog } from '../state/dialogs';

interface Props {
  readonly title: string;
  readonly width: number;
  readonly note?: ReactNode;
  /** The dialog closes when this is done. If it throws, the dialog stays and shows why. */
  readonly submit?: { readonly label: string; readonly run: () => Promise<unknown> | void };
  /** Called if the dialog is closed while `submit` is still running. */
  readonly onCancel?: () => void;
  /** Buttons at the left of the footer. */
  readonly extras?: ReactNode;
  readonly children: ReactNode;
}

export function FormDialog({ title, width, note, submit, onCancel, extras, children }: Props): ReactNode {
  const [problem, setProblem] = useState('');
  const [isBusy, setBusy] = useState(false);

  async function onSubmit(): Promise<void> {
    if (isBusy) return;
    setBusy(true);
    try {
      await submit?.run();
      closeDialog();
    } catch (error) {
      setProblem(messageOf(error));
      setBusy(false);
    }
  }

  function cancel(): void {
    if (isBusy) onCancel?.();
    closeDialog();
  }

  return (
    <ModalOverlay className="overlay" isOpen isDismissable={!submit} onOpenChange={cancel}>
      <Modal className="dialog" style={{ width }}>
        <Dialog>
          <form
            onSubmit={(event) => {
              event.preventDefault();
              void onSubmit();
            }}
            onInput={() => setProblem('')}
          >
            <header>
              <Heading slot="title">{title}</Heading>
              {note && <p className="muted">{note}</p>}
            </header>
            <div className="dialog-body" tabIndex={submit ? undefined : 0}>
              {children}
            </div>
            {problem && (
              <p className="dialog-problem" role="alert">
                <TriangleAlert size={14} /> {problem}
              </p>
            )}
            <footer>
              <div>{extras}</div>
              <Button className="button" onPress={cancel}>
                {submit ? 'Cancel' : 'Close'}
              </Button>
              {submit && (
                <Button className="button primary" type="submit" isPending={isBusy}>
                  {submit.label}
                </Button>
              )}
            </footer>
          </form>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}
