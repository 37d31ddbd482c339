<script setup lang="ts">
import { FleetError } from '../../api/errors.ts';
import type { CrashDetail } from '../../api/telemetry-records.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import FileButton from '../shared/FileButton.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import { readUpload } from '../shared/upload.ts';

const props = defineProps<{ crash: CrashDetail }>();
const emit = defineEmits<{ mapped: [] }>();

const addMap = useAction(async (file: File) => {
  const { bundleHash } = await call('crashes.addMap', { data: await readUpload(file) });
  if (bundleHash !== props.crash.bundleHash) throw new FleetError('usage', t('crashes.otherMap'));
  emit('mapped');
});
</script>

<template>
  <section class="stack" :aria-label="t('crashes.stack')">
    <h3>{{ t('crashes.stack') }}</h3>
    <NoticeBar v-if="crash.mapping === 'missing'">
      {{
        crash.bundleHash
          ? t('crashes.noMap', { hash: crash.bundleHash.slice(0, 8) })
          : t('crashes.unknownBundle')
      }}
      <template v-if="crash.bundleHash" #actions>
        <FileButton class="compact" :busy="addMap.busy" @pick="addMap.run">{{
          t('crashes.addMap')
        }}</FileButton>
      </template>
    </NoticeBar>
    <ErrorNotice :error="addMap.error" />
    <ol class="card mono">
      <li v-for="({ text, source }, index) in crash.frames" :key="index" class="frame verbatim" :title="text">
        <template v-if="source">
          <p>{{ [source.file, source.line, source.column].join(':') }}</p>
          <p class="muted code">{{ source.code }}</p>
        </template>
        <template v-else>{{ text }}</template>
      </li>
    </ol>
    <p v-if="crash.mapping === 'native'" class="small muted">{{ t('crashes.native') }}</p>
  </section>
</template>

<style scoped>
ol {
  margin: 0;
  padding: 0;
  list-style: none;
}
.frame {
  padding: 6px var(--space-4);
  & + & {
    border-top: var(--border);
  }
}
.code {
  padding-left: var(--space-4);
}
</style>
