import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, Tooltip, TooltipTrigger } from 'react-aria-components';

interface Props {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly shortcut?: string;
  readonly isDisabled?: boolean;
  readonly onPress?: () => void;
}

export function IconButton({ icon: Icon, label, shortcut, ...button }: Props): ReactNode {
  return (
    <TooltipTrigger delay={500} closeDelay={0}>
      <Button className="button quiet icon" aria-label={label} {...button}>
        <Icon size={15} />
      </Button>
      <Tooltip className="tooltip" offset={6} placement="bottom">
        {label} {shortcut && <kbd>{shortcut}</kbd>}
      </Tooltip>
    </TooltipTrigger>
  );
}
