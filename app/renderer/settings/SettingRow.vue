<script setup lang="ts">
import { Trash2, Undo2 } from '@lucide/vue';
import { computed, useId } from 'vue';
import type { Setting } from '../../api/records.ts';
import { t, tIfKnown } from '../locales/i18n.ts';

/** `edit` is the unsaved value, where empty asks for the default; undefined while there is none. */
const props = defineProps<{ setting: Setting; edit: string | undefined; refused: boolean }>();
const emit = defineEmits<{ edit: [value: string | undefined] }>();

const id = useId();
const label = computed(() => tIfKnown(`settings.keys.${props.setting.key}.label`));
const help = computed(() => tIfKnown(`settings.keys.${props.setting.key}.help`));

/** A secret is never shown, so its field starts empty, and emptying it again is no change. */
const stored = computed(() => (props.setting.secret ? '' : props.setting.value));
const value = computed({
  get: () => props.edit ?? stored.value,
  set: (typed: string) => emit('edit', typed === stored.value ? undefined : typed),
});
const placeholder = computed(() => {
  const { secret, value: shown } = props.setting;
  if (props.edit === '') return t(secret ? 'settings.willRemove' : 'settings.willReset');
  return t(secret && shown ? 'settings.secretSet' : 'settings.notSet');
});
</script>

<template>
  <div class="card-row">
    <div class="grow">
      <div class="row">
        <label :for="id" :class="{ mono: !label }" :title="setting.key">{{ label ?? setting.key }}</label>
        <span v-if="edit !== undefined" class="badge warning">{{ t('common.unsaved') }}</span>
      </div>
      <p v-if="help" :id="`${id}-help`" class="small muted">{{ help }}</p>
    </div>
    <div class="row control">
      <select v-if="setting.choices" :id v-model="value" class="field grow" :aria-describedby="`${id}-help`">
        <option v-for="choice in setting.choices" :key="choice" :value="choice">
          {{ tIfKnown(`settings.choices.${choice}`) ?? choice }}
        </option>
      </select>
      <input
        v-else
        :id
        v-model="value"
        class="field grow"
        :type="setting.secret ? 'password' : 'text'"
        :autocomplete="setting.secret ? 'new-password' : 'off'"
        spellcheck="false"
        :placeholder
        :aria-invalid="refused"
        :aria-describedby="`${id}-help`"
      />
      <span class="side">
        <button
          v-if="edit !== undefined"
          type="button"
          class="button quiet icon"
          :title="t('settings.undo')"
          @click="emit('edit', undefined)"
        >
          <Undo2 />
        </button>
        <button
          v-else-if="setting.secret && setting.value"
          type="button"
          class="button quiet icon"
          :title="t('settings.remove')"
          @click="emit('edit', '')"
        >
          <Trash2 />
        </button>
      </span>
    </div>
  </div>
</template>

<style scoped>
.card-row {
  padding-right: var(--space-1);
}
label {
  font-weight: 500;
}
.control {
  flex: none;
  gap: var(--space-1);
  width: 48%;
}
.side {
  display: flex;
  width: var(--control-height);
}
</style>
