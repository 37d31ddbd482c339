import type { Page } from '@playwright/test';
import { BOARD_ROW, goTo } from '../live-fleet.ts';

export interface Screen {
  name: string;
  /** Untimed steps up to the last click. */
  approach?: (page: Page) => Promise<unknown>;
  open: (page: Page) => Promise<unknown>;
  /** Selects something that is there only once the screen's data is. */
  content: string;
  /** In place of the usual goal. */
  atMostMs?: number;
}

const DIALOG = '[role=dialog]';
const PANEL = '[role=tabpanel][data-state=active]';
const ROLLOUT = '[aria-label=Rollouts] h3 ~ button';

const click = (selector: string) => (page: Page) => page.locator(selector).first().click();
const button = (label: string) => click(`button:has-text("${label}"), button[title="${label}"]`);
const openPalette = (page: Page): Promise<void> => page.keyboard.press('ControlOrMeta+K');

const rail = (name: string, content: string): Screen => ({ name, open: (page) => goTo(page, name), content });
const tab = (name: string, content: string): Screen => ({
  name: `Tab: ${name}`,
  open: click(`[role=tab]:has-text("${name}")`),
  content: `${PANEL}[id$=${name.toLowerCase()}] ${content}`,
});
const dialog = (name: string, open: Screen['open'], content = 'form'): Screen => ({
  name: `Dialog: ${name}`,
  open,
  content: `${DIALOG}:not(:has([role=listbox].results)) ${content}`,
});
const fromPalette = (name: string, label: string, content?: string): Screen => ({
  ...dialog(name, click(`[role=option]:has-text("${label}")`), content),
  approach: openPalette,
});
const fromMemoryMenu = (name: string, content?: string): Screen => ({
  ...dialog(name, click(`[role=menuitem]:has-text("${name}")`), content),
  approach: button('More actions'),
});
const forAll = (name: string, content?: string): Screen => ({
  ...dialog(name, click(`[aria-label="Selected boards"] button:has-text("${name}")`), content),
  name: `All ticked: ${name}`,
});

/** In the order of one walk through the app. */
export const SCREENS: Screen[] = [
  rail('Alerts', 'main article .board'),
  rail('Crashes', 'main article:has(option) .lines'),
  rail('Logs', '[role=log] .placed'),
  dialog('Retention', button('Retention'), 'input'),
  rail('Search', 'main .question + select option + option'),
  {
    name: 'Search results',
    open: (page) => page.getByRole('searchbox').fill('water'),
    content: 'main .sidebar-list button',
  },
  rail('Profiles', 'main form textarea'),
  rail('Skills', 'main .code'),
  dialog('Send to boards', button('Send to boards'), 'input[type=checkbox]'),
  rail('Updates', `main:has(${ROLLOUT}) .card-row button`),
  { name: 'A rollout', open: click(ROLLOUT), content: 'main tbody td' },
  rail('Fleet', BOARD_ROW),
  { name: 'Fleet, sorted anew', open: button('Name'), content: '[role=columnheader]:first-child[aria-sort]' },

  { name: 'A board', open: click(`${BOARD_ROW} .name`), content: `${PANEL} article` },
  tab('Heap', 'canvas'),
  tab('Logs', '.placed'),
  tab('GPIO', '.bench'),
  tab('Memory', ':is(.code, .preview)'),
  { name: "A file's history", open: button('History'), content: '.split:has(> * > .restore) .code' },
  fromMemoryMenu('Restore', 'option + option'),
  fromMemoryMenu('Copy', 'option + option'),
  fromMemoryMenu('Move', 'option + option'),
  tab('Schedule', '.card-row'),
  dialog('New job', button('New job')),
  tab('Firmware', '.result'),
  tab('Settings', 'input'),
  tab('Manage', 'li .badge'),
  tab('Terminal', 'button'),
  tab('Chat', 'article'),

  { name: 'Tick all', open: click('[role=columnheader] input'), content: '[aria-label="Selected boards"]' },
  forAll('Message'),
  forAll('Tag'),
  forAll('Update', 'input[type=checkbox]'),
  forAll('Compare heap', 'canvas'),
  forAll('Configure', 'option + option'),
  forAll('Export'),
  forAll('Remove'),

  { name: 'Palette', open: openPalette, content: '[role=option]' },
  fromPalette('Set up', 'Set up a board'),
  fromPalette('Roster', 'from a roster'),
  fromPalette('Address', 'by its address'),
  fromPalette('Discovery', 'range scan', 'input[type=checkbox]'),
  fromPalette('USB ports', 'USB ports'),
  fromPalette('Flash', 'back up or restore'),
  fromPalette('Import', 'flash dump'),
  fromPalette('Archive', 'removed boards'),
  fromPalette('Back up data', 'Back up the app'),
  fromPalette('Restore data', 'Restore the app'),
  fromPalette('Repair data', 'Check and repair'),
  // It checks the whole database first.
  { ...fromPalette('Diagnostics', 'Diagnostics', 'pre'), atMostMs: 5000 },
  fromPalette('Preferences', 'Preferences'),
  fromPalette('Shortcuts', 'Keyboard shortcuts'),

  // Last, as the boards go on checking after it has closed.
  forAll('Doctor', 'li'),
];
