import type { Fleet } from './fleet.ts';
import type { Member } from './member.ts';

/** Keeps the changes that `edit` makes to the members only if they can be stored. */
export async function amend(fleet: Fleet, members: Member[], edit: () => void): Promise<void> {
  const before = members.map((member) => ({ member, adopted: member.adopted, record: { ...member.record } }));
  edit();
  try {
    await fleet.save(members);
  } catch (error) {
    for (const { member, adopted, record } of before) {
      member.adopted = adopted;
      Object.assign(member.record, record);
    }
    throw error;
  } finally {
    for (const member of members) fleet.changed(member);
  }
}
