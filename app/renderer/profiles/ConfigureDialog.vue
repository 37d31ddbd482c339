<script setup lang="ts">
import { computed, ref, shallowRef, watch } from 'vue';
import type { BoardChange } from '../../api/setup-records.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import ChangeList from './ChangeList.vue';
import SettingsEditor from './SettingsEditor.vue';

const props = defineProps<{ boards: { id: string }[] }>();
const emit = defineEmits<{ close: [] }>();
const { data: profiles } = useQuery(() => call('profiles.list', {}));

/** Empty for single settings. */
const name = ref('');
const values = shallowRef<Record<string, string>>({});
const changes = shallowRef<BoardChange[] | null>(null);
const isApplied = ref(false);
watch([name, values], () => ([changes.value, isApplied.value] = [null, false]));
const isEmpty = computed(() => !name.value && Object.keys(values.value).length === 0);

const go = useAction(async () => {
  const params = { boardIds: props.boards.map(({ id }) => id), dryRun: changes.value === null };
  changes.value = await (name.value
    ? call('profiles.apply', { ...params, name: name.value })
    : call('settings.change', { ...params, values: values.value }));
  isApplied.value = !params.dryRun;
});
</script>

<template>
  <ModalDialog
    :heading="t('bulk.configure')"
    :description="t('profiles.configureHelp')"
    wide
    @close="emit('close')"
    @submit="go.run()"
  >
    <select v-model="name" class="field" :aria-label="t('profiles.profile')">
      <option value="" :disabled="go.busy">{{ t('profiles.single') }}</option>
      <option v-for="profile in profiles" :key="profile.name" :disabled="go.busy">{{ profile.name }}</option>
    </select>
    <SettingsEditor v-if="!name" v-model="values" />
    <ChangeList v-if="changes" :changes />
    <ErrorNotice :error="go.error" />
    <template v-if="!isApplied" #actions>
      <BusyButton class="primary" :busy="go.busy" :disabled="isEmpty">
        {{ t(changes ? 'profiles.apply' : 'profiles.preview') }}
      </BusyButton>
    </template>
  </ModalDialog>
</template>
