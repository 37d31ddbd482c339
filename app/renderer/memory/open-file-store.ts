import { defineStore } from 'pinia';
import { shallowRef } from 'vue';

export interface FileRequest {
  boardId: string;
  path: string;
  /** Opens the history at this version. */
  version?: number;
}

/** The file that another part of the window has asked the Memory tab to open. */
export const useOpenFile = defineStore('openFile', () => ({ request: shallowRef<FileRequest | null>(null) }));
