import { ADVICE } from '../../api/advice.ts';
import { toErrorData } from '../../api/errors.ts';
import type { Link } from '../drivers/link.ts';
import { dial } from '../drivers/managed/dial.ts';
import { openManagedLink } from '../drivers/managed/managed-link.ts';
import type { SecretStore } from '../secrets/secret-store.ts';
import { type Failure, faultOf, UNREACHABLE } from './link-keeper.ts';
import type { BoardRecord } from './queries.ts';

/** Links to a paired board. Its credential goes to the holder of the pinned certificate and nobody else. */
export async function connectPaired(
  record: BoardRecord,
  secrets: SecretStore,
  address: string,
  signal: AbortSignal,
): Promise<Link | Failure> {
  try {
    if (!record.sealedCredential) return UNREACHABLE;
    const credential = await secrets.open(record.id, record.sealedCredential);
    const greeting = await dial(address, signal);
    if (greeting.hello.id === record.id && greeting.certificate === record.certificate) {
      return await openManagedLink(greeting, credential);
    }
    greeting.connection.close();
    if (greeting.hello.id !== record.id) return UNREACHABLE;
    return {
      status: 'unpaired',
      problem: { code: 'certificate-changed', message: ADVICE.board['certificate-changed'] },
    };
  } catch (error) {
    return failureOf(error);
  }
}

function failureOf(error: unknown): Failure {
  const { code, message } = toErrorData(error);
  if (code === 'keychain') return { status: 'offline', problem: { code, message } };
  if (code === 'unpaired') {
    return {
      status: 'unpaired',
      problem: { code: 'pairing-revoked', message: ADVICE.board['pairing-revoked'] },
    };
  }
  if (code === 'offline' || (error as Error).name === 'AbortError') return UNREACHABLE;
  const problem = `${ADVICE.board['no-answer']} ${message}`;
  return faultOf(error) ?? { status: 'not-responding', problem: { code: 'no-answer', message: problem } };
}
