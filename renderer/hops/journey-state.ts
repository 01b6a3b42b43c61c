import { create } from 'zustand';

/** Whether a packet that has a journey shows it. The choice holds from packet to packet; null until it is made. */
export const useJourneyShown = create(() => ({ isShown: null as boolean | null }));
