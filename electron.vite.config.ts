import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'electron-vite';

const FIRST_SCREEN = /renderer[\\/]styles|(AppShell|FleetPage|AlertsIcon)\.vue|@lucide/;

export default defineConfig({
  main: {
    build: {
      // Every command loads these, and finding their many small files is most of what they cost.
      externalizeDeps: { exclude: ['birpc', 'commander', 'env-paths', 'p-queue', 'zod'] },
      rolldownOptions: {
        // Flat, and named as their sources are, so that a module finds a sibling entry point in both places.
        input: {
          index: 'app/main/index.ts',
          mimifleet: 'app/cli/mimifleet.ts',
          'engine-process': 'app/engine/process/engine-process.ts',
          'app-data-worker': 'app/engine/app-data/app-data-worker.ts',
          'store-worker': 'app/engine/store/store-worker.ts',
        },
        output: { chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    build: {
      // A sandboxed preload script cannot be an ES module.
      rolldownOptions: { input: 'app/preload/index.ts', output: { format: 'cjs' } },
    },
  },
  renderer: {
    root: 'app/renderer',
    plugins: [vue()],
    build: {
      minify: true,
      rolldownOptions: {
        input: 'app/renderer/index.html',
        // Each file costs a trip through the main process, so the first screen and the icons share one.
        output: { codeSplitting: { groups: [{ name: 'start', test: FIRST_SCREEN }] } },
      },
    },
  },
});
