import { useState, type ReactNode } from 'react';
import { Button, FileTrigger } from 'react-aria-components';
import { plural } from '../../display/units';
import type { AppState } from '../../engine/api/types';
import { messageOf, post, postNames } from '../requests/client';
import { adoptState, useWorkspace, watchStatus } from '../state/workspace';
import { FormDialog } from './FormDialog';

const EXAMPLE = `address,node,port,name
198.18.0.5,,,gpu-05
,100,,leaf-0
,100,49,Ethernet1/49`;

export function NamesDialog(): ReactNode {
  const names = useWorkspace((workspace) => workspace.app?.names);
  const [problem, setProblem] = useState('');

  function change(request: Promise<AppState>): void {
    setProblem('');
    request.then(adoptState).then(watchStatus, (error: unknown) => setProblem(messageOf(error)));
  }

  return (
    <FormDialog
      title="Names"
      width={520}
      note="Names for hosts, switches and their ports, from a hosts file or a CSV like this one. They are remembered for every capture."
    >
      <pre className="example">{EXAMPLE}</pre>
      <div className="check">
        <FileTrigger onSelect={(files) => files?.[0] && change(postNames(files[0]))}>
          <Button className="button primary">Import a file…</Button>
        </FileTrigger>
        {names && (
          <Button className="button" onPress={() => change(post('forget-names'))}>
            Forget the names
          </Button>
        )}
      </div>
      <p role="status">
        {names
          ? `From ${names.file}: ${plural(names.hosts, 'host')}, ${plural(names.nodes, 'node')} and ${plural(names.interfaces, 'interface')}.`
          : 'No names are imported.'}
      </p>
      {problem && (
        <p className="problem-text" role="alert">
          {problem}
        </p>
      )}
    </FormDialog>
  );
}
