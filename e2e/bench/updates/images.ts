import { codeLikeFiller } from '../../../app/simulator/filler.ts';
import { buildVirtualImage, readBuiltInBundle } from '../../../app/simulator/virtual-image.ts';

const HOST_CODE_BYTES = 1_500_000;

/**
 * The real script, with a change at its very start that moves every byte after it: the worst that an agent change
 * can do. `host` above 0 is other machine code, which shares no block with the factory's, as after a relink.
 */
export async function imageWith({ agent, host }: { agent: number; host: number }): Promise<Buffer> {
  return buildVirtualImage({
    version: `1.${host}.${agent}`,
    bundle: `"${'A new sentence for the prompt. '.repeat(agent)}";${await readBuiltInBundle()}`,
    code: codeLikeFiller(HOST_CODE_BYTES, host),
  });
}
