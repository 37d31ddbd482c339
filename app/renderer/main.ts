import { createPinia } from 'pinia';
import { createApp } from 'vue';
import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/layout.css';
import { connect } from './connection/engine.ts';
import AppShell from './shell/AppShell.vue';
import { ignorePressesWhileBusy } from './shell/busy-controls.ts';
import { applyPreferences } from './shell/preferences.ts';

connect();
ignorePressesWhileBusy();
await applyPreferences();
createApp(AppShell).use(createPinia()).mount('#app');
