import './statistics.css';
import type { ReactNode } from 'react';
import { Tab, TabList, TabPanel, Tabs } from 'react-aria-components';
import { Choice } from '../widgets/Choice';
import { Graphs } from './Graphs';
import { Properties } from './Properties';
import { STATISTICS_TABS, useStatistics, type StatisticsTab } from './statistics-state';
import { StatisticTable } from './StatisticTable';

const LEVELS = { eth: 'Ethernet', ip: 'IPv4', ipv6: 'IPv6', tcp: 'TCP', udp: 'UDP' } as const;

export function StatisticsScreen(): ReactNode {
  const { tab, level } = useStatistics();
  const isTable = tab !== 'graph' && tab !== 'properties';
  return (
    <Tabs
      className="pane"
      selectedKey={tab}
      onSelectionChange={(key) => useStatistics.setState({ tab: key as StatisticsTab })}
    >
      <div className="toolbar statistics-tabs">
        <TabList className="tab-list" aria-label="Statistics">
          {Object.entries(STATISTICS_TABS).map(([key, title]) => (
            <Tab key={key} id={key}>
              {title}
            </Tab>
          ))}
        </TabList>
        {isTable && <span className="muted">Double-click a row for its packets</span>}
        {(tab === 'endpoints' || tab === 'conversations') && (
          <Choice
            label="Addresses"
            options={LEVELS}
            value={level}
            onChange={(chosen) => useStatistics.setState({ level: chosen })}
          />
        )}
      </div>
      <TabPanel key={tab} id={tab} className="pane">
        {isTable ? (
          <StatisticTable key={level} table={tab} level={level} />
        ) : tab === 'graph' ? (
          <Graphs />
        ) : (
          <Properties />
        )}
      </TabPanel>
    </Tabs>
  );
}
