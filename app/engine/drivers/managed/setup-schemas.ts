import { z } from 'zod';
import { DOCTOR_STEPS, type SetupMethods } from '../../../../firmware/protocol/setup.ts';
import { cutText, label, listOf } from './bounded.ts';

const none = z.unknown().transform(() => ({}));
const joinFailure = z.enum(['wrong-password', 'not-found', 'no-answer']);
const check = z.object({
  step: z.enum(DOCTOR_STEPS),
  outcome: z.enum(['passed', 'failed', 'unused', 'untested']).catch('untested'),
  cause: label.nullable(),
  detail: cutText(4000),
});

export const SETUP_RESULTS: { [M in keyof SetupMethods]: z.ZodType<SetupMethods[M]['result']> } = {
  'wifi.scan': z.object({
    networks: listOf(
      z.object({
        ssid: label,
        rssi: z.number(),
        security: z.enum(['open', 'password', 'enterprise']).catch('password'),
      }),
    ),
  }),
  'wifi.status': z.object({
    ssid: label,
    state: z.enum(['unset', 'joining', 'connected', ...joinFailure.options]).catch('no-answer'),
    address: label,
    rssi: z.number(),
    givenUp: z.object({ ssid: label, failure: joinFailure.catch('no-answer') }).nullable(),
  }),
  'models.list': z.object({ models: listOf(label) }),
  // A newer firmware's further steps are left out.
  doctor: z.object({
    checks: listOf(check.nullable().catch(null)).transform((checks) => checks.filter((one) => one !== null)),
  }),
  'pairings.list': z.object({ pairings: listOf(z.object({ id: label, name: label })) }),
  'pairings.revoke': none,
  blink: none,
  wipe: none,
};
