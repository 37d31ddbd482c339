import {
  Archive,
  DatabaseBackup,
  DatabaseZap,
  FileUp,
  HardDriveDownload,
  Keyboard,
  Plus,
  Radar,
  Search,
  Settings,
  Sheet,
  Stethoscope,
  Usb,
  WandSparkles,
  Zap,
} from '@lucide/vue';
import type { AsyncComponentLoader, Component } from 'vue';
import type { MenuName } from '../../api/window-port.ts';
import { lazy } from '../shared/lazy.ts';

interface AppDialog {
  icon: Component;
  component: Component;
  /** Those under `file` bring real boards in, so the demo has none of them. */
  menu: MenuName;
  keys: string | undefined;
}

function dialog(
  icon: Component,
  load: AsyncComponentLoader,
  menu: MenuName = 'file',
  keys?: string,
): AppDialog {
  return { icon, component: lazy(load), menu, keys };
}

/** The dialogs that open from anywhere. Each has its label, for the menu and the palette, under `dialogs`. */
export const DIALOGS = {
  setup: dialog(WandSparkles, () => import('../setup/SetupWizard.vue')),
  roster: dialog(Sheet, () => import('../setup/RosterDialog.vue')),
  address: dialog(Plus, () => import('../discovery/AddressDialog.vue')),
  discovery: dialog(Radar, () => import('../discovery/DiscoveryDialog.vue')),
  usb: dialog(Usb, () => import('../usb/UsbDialog.vue')),
  flash: dialog(Zap, () => import('../flashing/FlashDialog.vue')),
  import: dialog(FileUp, () => import('../fleet/ImportDialog.vue')),
  archive: dialog(Archive, () => import('../manage/ArchiveDialog.vue')),
  backUpData: dialog(HardDriveDownload, () => import('../app-data/BackupDialog.vue')),
  restoreData: dialog(DatabaseBackup, () => import('../app-data/RestoreDialog.vue')),
  repairData: dialog(DatabaseZap, () => import('../storage/RepairDialog.vue')),
  palette: dialog(Search, () => import('./CommandPalette.vue'), 'go', 'CmdOrCtrl+K'),
  preferences: dialog(Settings, () => import('./PreferencesDialog.vue'), 'view', 'CmdOrCtrl+,'),
  shortcuts: dialog(Keyboard, () => import('./ShortcutsDialog.vue'), 'help', '?'),
  diagnostics: dialog(Stethoscope, () => import('../app-data/DiagnosticsDialog.vue'), 'help'),
};

export type DialogName = keyof typeof DIALOGS;
