import { ArrowDown, ArrowUp, Funnel, PanelTop } from '@lucide/vue';
import type { Component } from 'vue';
import type { MenuName } from '../../api/window-port.ts';
import { TABS } from '../board/tab-store.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { useList } from '../fleet/list-store.ts';
import { t } from '../locales/i18n.ts';
import { useApp } from './app-store.ts';
import { type DialogName, DIALOGS } from './dialogs.ts';
import { PAGE_NAMES, PAGES } from './pages.ts';

export interface Command {
  id: string;
  label: string;
  icon: Component;
  menu: MenuName;
  keys: string | undefined;
  run: () => void;
}

const numbered = (modifier: string, index: number): string | undefined =>
  index < 9 ? `${modifier}+${index + 1}` : undefined;

/** What can be done now. The shortcuts, their sheet, the palette and the native menu all come from this list. */
export function listCommands(): Command[] {
  const [app, fleet, list] = [useApp(), useFleet(), useList()];

  const dialogs = (Object.keys(DIALOGS) as DialogName[])
    .filter((id) => !app.isDemo || DIALOGS[id].menu !== 'file')
    .map((id): Command => {
      const { icon, menu, keys } = DIALOGS[id];
      return { id, label: t(`dialogs.${id}`), icon, menu, keys, run: () => (app.dialog = id) };
    });
  const pages = PAGE_NAMES.map((name, index): Command => ({
    id: `page.${name}`,
    label: t(`pages.${name}`),
    icon: PAGES[name].icon,
    menu: 'go',
    keys: numbered('Alt', index),
    run: () => (app.page = name),
  }));
  const tabs = TABS.map((tab, index): Command => ({
    id: `tab.${tab}`,
    label: t('commands.tab', { name: t(`board.tab.${tab}`) }),
    icon: PanelTop,
    menu: 'go',
    keys: numbered('CmdOrCtrl', index),
    run() {
      const board = fleet.selected ?? list.shown[0];
      if (board) app.showBoard(board.id, tab);
    },
  }));
  const inList = (
    id: 'filter' | 'next' | 'previous',
    icon: Component,
    keys: string,
    act: () => void,
  ): Command => ({
    id,
    label: t(`commands.${id}`),
    icon,
    menu: 'go',
    keys,
    run() {
      app.page = 'fleet';
      act();
    },
  });

  return [
    ...dialogs,
    ...pages,
    ...tabs,
    inList('filter', Funnel, '/', () => (list.wantsFilter = true)),
    inList('next', ArrowDown, 'J', () => list.step(1)),
    inList('previous', ArrowUp, 'K', () => list.step(-1)),
  ];
}
