<script setup lang="ts">
import { call, useEvent } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import NoticeBar from '../shared/NoticeBar.vue';

const { data: settings, error, reload } = useQuery(() => call('discovery.get', {}));
useEvent('discovery.changed', reload);

const toggle = useAction(async (name: string, enabled: boolean) => {
  settings.value = await call('discovery.set', { name, enabled });
});
</script>

<template>
  <div class="stack">
    <template v-if="settings">
      <div
        v-if="settings.interfaces.length > 0"
        class="card"
        role="group"
        :aria-label="t('discovery.interfaces')"
      >
        <label
          v-for="{ name, address, enabled, problem } in settings.interfaces"
          :key="name + address"
          class="card-row"
        >
          <!-- The tick shows what the engine does, so it changes with the answer and not with the click. -->
          <input
            type="checkbox"
            :checked="enabled"
            :disabled="settings.confined"
            @click.prevent="toggle.run(name, !enabled)"
          />
          <span class="grow">
            {{ name }}
            <span v-if="problem" class="small danger problem">{{ problem }}</span>
          </span>
          <span class="mono muted">{{ address }}</span>
        </label>
      </div>
      <NoticeBar v-if="!settings.interfaces.some(({ enabled }) => enabled)" tone="warning">
        {{ t(settings.interfaces.length > 0 ? 'discovery.noneEnabled' : 'discovery.noInterfaces') }}
      </NoticeBar>
      <p v-if="settings.confined" class="small muted">{{ t('discovery.confined') }}</p>
    </template>
    <ErrorNotice :error="toggle.error ?? error" />
  </div>
</template>

<style scoped>
.problem {
  display: block;
}
</style>
