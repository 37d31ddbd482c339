import type { Feature, Services } from '../feature.ts';

export function startInbox({ fleet }: Services): Feature<'inbox.list' | 'inbox.answer'> {
  return {
    handlers: {
      'inbox.list': async ({ boardId }) => {
        const { items } = await fleet.get(boardId).linkFor('inbox').call('inbox.list', {});
        return items.map((item) => ({ ...item, at: item.at || null }));
      },
      'inbox.answer': async ({ boardId, id, approve }) => {
        await fleet.get(boardId).linkFor('inbox').call('inbox.answer', { id, approve });
        return null;
      },
    },
  };
}
