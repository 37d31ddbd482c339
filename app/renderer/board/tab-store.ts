import { defineStore } from 'pinia';
import { useChoice } from '../shared/use-choice.ts';

export const TABS = [
  'chat',
  'heap',
  'logs',
  'gpio',
  'memory',
  'schedule',
  'firmware',
  'settings',
  'manage',
  'terminal',
] as const;
export type Tab = (typeof TABS)[number];

/** The tab stays as the user moves from board to board, so that boards are easy to compare. */
export const useTab = defineStore('tab', () => ({ current: useChoice('tab', TABS, 'chat') }));
