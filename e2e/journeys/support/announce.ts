import { browserPath, electronPath, NOTHING_CAN_RUN, WHY_NO_ELECTRON } from './runtimes.ts';

/** Says what the journeys run in, and what cannot run on this machine. */
export default function announce() {
  if (electronPath) {
    console.log(`Journeys run in Electron; the served UI in ${browserPath ?? 'a plain Electron window'}.`);
  } else if (browserPath) {
    console.log(`Journeys run on the served UI in ${browserPath}.`);
    console.log(`NOT RUN: the Electron window and its sandbox, as ${WHY_NO_ELECTRON}.`);
  } else if (process.env.CI === 'true') {
    throw new Error(NOTHING_CAN_RUN);
  } else {
    console.log(`NOT RUN. ${NOTHING_CAN_RUN}`);
  }
}
