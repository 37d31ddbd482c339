import { hash, KeyObject, webcrypto, X509Certificate } from 'node:crypto';
import { createSecureContext, type SecureContext } from 'node:tls';
import { readRecord, type Shelf, writeRecord } from './shelf.ts';

interface Identity {
  key: string;
  cert: string;
}

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

/** A self-signed P-256 certificate that never expires: a board makes its own before it knows the time. */
async function createIdentity(id: string): Promise<Identity> {
  // The library needs this loaded first, and both are too slow to load for a board that nobody calls.
  await import('reflect-metadata');
  const { X509CertificateGenerator } = await import('@peculiar/x509');
  const keys = await webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const certificate = await X509CertificateGenerator.createSelfSigned({
    name: `CN=mimiclaw-${id}`,
    notBefore: new Date('2026-01-01T00:00:00Z'),
    notAfter: new Date('9999-12-31T23:59:59Z'),
    signingAlgorithm: ALGORITHM,
    keys,
  });
  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString();
  return { key, cert: certificate.toString('pem') };
}

export function certificateSha256(state: Shelf): string | null {
  const identity = readRecord(state, 'identity') as Identity | undefined;
  return identity ? hash('sha256', new X509Certificate(identity.cert).raw) : null;
}

export async function loadSecureContext(id: string, state: Shelf): Promise<SecureContext> {
  let identity = readRecord(state, 'identity') as Identity | undefined;
  if (!identity) {
    identity = await createIdentity(id);
    writeRecord(state, 'identity', identity);
  }
  return createSecureContext(identity);
}
