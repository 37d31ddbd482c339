import { defineConfig } from 'vitest/config';

/** Those that may replace a module, and so need a worker to themselves. */
const ISOLATED = ['{app,scripts}/**/*.test.ts', 'e2e/simulator/confinement.test.ts'];

const common = {
  globalSetup: ['e2e/support/build-bundles.ts'],
  // Generous, so that a busy machine slows a test and does not fail it.
  testTimeout: 60_000,
  hookTimeout: 60_000,
  env: { MIMIFLEET_KEYCHAIN: 'off' },
  expect: { poll: { timeout: 20_000, interval: 25 } },
};

export default defineConfig({
  test: {
    maxWorkers: 4,
    projects: [
      { test: { ...common, name: 'unit', include: ISOLATED } },
      {
        test: {
          ...common,
          name: 'e2e',
          include: ['{firmware,e2e}/**/*.test.ts'],
          exclude: ['e2e/{peers,campaigns,install}/**', ...ISOLATED],
          // Loading the engine and the simulator costs more than most of these files do.
          isolate: false,
        },
      },
      { test: { ...common, name: 'installed', include: ['e2e/install/**/*.test.ts'] } },
      { test: { ...common, name: 'peers', include: ['e2e/peers/**/*.test.ts'] } },
      {
        test: { ...common, name: 'campaigns', include: ['e2e/campaigns/**/*.test.ts'], testTimeout: 600_000 },
      },
    ],
  },
});
