import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e/journeys',
  globalSetup: './e2e/journeys/support/announce.ts',
  // Journeys share the loopback interface, where one would discover another's boards.
  workers: 1,
  // Generous, so that a busy machine slows a journey and does not fail it.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  reporter: 'list',
  // Paced boards and alerts take real time, which `npm test` does not have.
  projects: [
    { name: 'journeys' },
    { name: 'paced', testMatch: '*.paced.ts', timeout: 300_000 },
    { name: 'installed', testDir: 'e2e/install', testMatch: '*.spec.ts' },
  ],
});
