import { Flame } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { useQuery } from '../requests/use-query';
import { goTo } from '../state/view';

/** What the telemetry says, where the user lands. */
export function HopVerdict(): ReactNode {
  const overview = useQuery('hops', {}).data?.overview;
  if (!overview || overview.hottest === null) return null;
  return (
    <p className="hop-verdict">
      <Flame size={13} />
      <span title={overview.verdict}>{overview.verdict}</span>
      <Button className="link" onPress={() => goTo({ screen: 'hops', port: null })}>
        See the hops
      </Button>
    </p>
  );
}
