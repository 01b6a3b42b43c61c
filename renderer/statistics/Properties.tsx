import type { ReactNode } from 'react';
import { useQuery } from '../requests/use-query';
import { Pending } from '../widgets/Placeholder';

export function Properties(): ReactNode {
  const { data: sections, error } = useQuery('properties', {});
  if (!sections) return <Pending error={error} />;
  return (
    <div className="properties" tabIndex={0} role="region" aria-label="Capture properties">
      {sections.map(({ title, lines }, index) => (
        <section key={index}>
          <h3>{title}</h3>
          <dl>
            {lines.map(([label, value], line) => (
              <div key={line}>
                <dt>{label}</dt>
                <dd>{value}</dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </div>
  );
}
