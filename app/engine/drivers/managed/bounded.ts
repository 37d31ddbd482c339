import { z } from 'zod';

export const label = z.string().max(128);

/** Text that is only shown, so that its start will do. A slice would keep the whole alive. */
export function cutText(max: number): z.ZodType<string> {
  return z
    .string()
    .transform((text) => (text.length > max ? `${structuredClone(text.slice(0, max))}…` : text));
}

/** Ends at the first wrong item. `z.array` describes every one, which takes a thousand times a frame's size. */
export function listOf<Item>(item: z.ZodType<Item>, max = Infinity): z.ZodType<Item[]> {
  return z.custom<unknown[]>(Array.isArray).transform((given, context) => {
    const items: Item[] = [];
    for (const one of given) {
      const parsed = item.safeParse(one);
      if (parsed.success && items.push(parsed.data) <= max) continue;
      context.addIssue('The list is too long, or has a wrong item.');
      break;
    }
    return items;
  });
}
