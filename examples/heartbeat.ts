import { booleanSetting, flag, protocol, reserved, udpPort, uint } from 'spindrift/plugin';

const states = { 0: 'Starting', 1: 'Training', 2: 'Saving a checkpoint' };
const countFromOne = booleanSetting('heartbeat.count_from_one', 'Number the workers from 1.', false);

export default protocol({
  name: 'heartbeat',
  title: 'Training Job Heartbeat',
  column: 'Heartbeat',
  spec: 'An invented protocol, as an example',
  on: [udpPort.claim(7400)],
  settings: [countFromOne],
  fields: {
    version: uint(4, 'Version'),
    stalled: flag('Stalled'),
    rsvd: reserved(3),
    state: uint(8, 'State', { names: states }),
    rank: uint(16, 'Rank'),
    step: uint(32, 'Step'),
  },
  derived: {
    worker: {
      title: 'Worker',
      after: 'rank',
      value: (h, packet) => h.rank + (packet.settings.get(countFromOne) ? 1 : 0),
    },
  },
  accepts: (h) => h.version === 1,
  summary: (h) => `Rank ${h.rank} at step ${h.step}${h.stalled ? ', stalled' : ''}`,
});
