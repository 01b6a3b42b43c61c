import { ChevronDown, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, Menu, MenuItem, MenuTrigger, Popover, Text } from 'react-aria-components';
import type { ReportFormat } from '../../engine/api/types';
import { exportReport } from '../state/export';

const FORMATS: Readonly<Record<ReportFormat, readonly [title: string, use: string]>> = {
  html: ['HTML', 'One file with the plots'],
  md: ['Markdown', 'For a ticket'],
  json: ['JSON', 'Every figure, for a script'],
  csv: ['CSV', 'A row for each flow'],
};

interface Props {
  readonly label: string;
  /** Without it, the whole capture is exported. */
  readonly flow?: number;
}

/** One press writes HTML; the arrow offers the other formats. */
export function ExportButton({ label, flow }: Props): ReactNode {
  const className = flow === undefined ? 'button' : 'button primary';
  return (
    <div className="split-button">
      <Button className={className} onPress={() => exportReport('html', flow)}>
        <Download size={14} /> {label}
      </Button>
      <MenuTrigger>
        <Button className={`${className} icon`} aria-label={`${label} as…`}>
          <ChevronDown size={14} />
        </Button>
        <Popover className="popover" placement="bottom end" offset={4}>
          <Menu onAction={(format) => exportReport(format as ReportFormat, flow)}>
            {Object.entries(FORMATS).map(([format, [title, use]]) => (
              <MenuItem key={format} id={format} textValue={title}>
                <Text slot="label">{title}</Text>
                <Text slot="description">{use}</Text>
              </MenuItem>
            ))}
          </Menu>
        </Popover>
      </MenuTrigger>
    </div>
  );
}
