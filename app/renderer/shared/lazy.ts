import { type AsyncComponentLoader, type Component, defineAsyncComponent } from 'vue';

/** A component that is loaded when first shown, under one type, so that unlike ones fit in a table. */
export function lazy(load: AsyncComponentLoader): Component {
  return defineAsyncComponent<Component>(load);
}
