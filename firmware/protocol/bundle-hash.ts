/**
 * Names the script, so that the app can find the source map that fits it. The bundler puts the script's hash, as
 * it is with these zeros, in their place, which moves no column; and gives the map the same as `bundleHash`.
 */
export const BUNDLE_MARK = 'mimi-bundle:00000000000000000000000000000000';

export function findBundleHash(text: string): string | undefined {
  return /mimi-bundle:([0-9a-f]{32})/.exec(text)?.[1];
}
