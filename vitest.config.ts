import { defineConfig } from 'vitest/config';

const FIRMWARE_TESTS = '{firmware,e2e/firmware}/**/*.test.ts';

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
      {
        test: {
          ...common,
          name: 'main',
          include: ['{app,firmware,scripts,e2e}/**/*.test.ts'],
          exclude: ['e2e/{peers,campaigns}/**', FIRMWARE_TESTS],
        },
      },
      // Loading the simulator costs more than most of these files do, so they share their workers.
      { test: { ...common, name: 'firmware', include: [FIRMWARE_TESTS], isolate: false } },
      { test: { ...common, name: 'peers', include: ['e2e/peers/**/*.test.ts'] } },
      {
        test: { ...common, name: 'campaigns', include: ['e2e/campaigns/**/*.test.ts'], testTimeout: 600_000 },
      },
    ],
  },
});
