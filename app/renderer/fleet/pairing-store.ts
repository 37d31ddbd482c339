import { until } from '@vueuse/core';
import { defineStore } from 'pinia';
import { shallowReactive, shallowRef } from 'vue';
import { type ErrorData, toErrorData } from '../../api/errors.ts';
import { call } from '../connection/engine.ts';
import { useApp } from '../shell/app-store.ts';
import { hasNewCertificate, type ShownBoard } from './board-state.ts';
import { useFleet } from './fleet-store.ts';

export const usePairing = defineStore('pairing', () => {
  const app = useApp();
  const fleet = useFleet();

  const running = shallowReactive(new Set<string>());
  const failures = shallowReactive(new Map<string, ErrorData>());
  /** The board whose changed certificate the user is being asked about. */
  const doubted = shallowRef<ShownBoard | null>(null);

  async function adopt(boardId: string, trustNewCertificate: boolean): Promise<void> {
    if (running.has(boardId)) return;
    running.add(boardId);
    failures.delete(boardId);
    try {
      await call('fleet.adopt', { boardId, trustNewCertificate });
      // The first pairing decides where the key to the credentials lives.
      if (app.info?.secretStore === 'unused') app.reloadInfo();
      // The list hears of it a moment later, and would show "Not paired" in between.
      await until(() => fleet.byId.get(boardId)?.status).not.toBe('unpaired', {
        timeout: 1000,
      });
    } catch (error) {
      failures.set(boardId, toErrorData(error));
    } finally {
      running.delete(boardId);
    }
  }

  function pair(board: ShownBoard): void {
    if (hasNewCertificate(board)) doubted.value = board;
    else void adopt(board.id, false);
  }

  function trustDoubted(): void {
    if (doubted.value) void adopt(doubted.value.id, true);
    doubted.value = null;
  }

  return { running, failures, doubted, pair, trustDoubted };
});
