import { create } from 'zustand';

/** Whether a packet that has a journey shows it. The choice holds from packet to packet. */
export const useJourneyShown = create(() => ({ isShown: true }));
