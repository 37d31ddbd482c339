import type { Database } from 'better-sqlite3';

export interface PreferenceQueries {
  get(key: string): string | undefined;
  set(key: string, value: string): void;
}

export function preferenceQueries(db: Database): PreferenceQueries {
  const select = db.prepare<[string], string>('SELECT value FROM preferences WHERE key = ?').pluck();
  const replace = db.prepare('REPLACE INTO preferences VALUES (?, ?)');
  return {
    get: (key) => select.get(key),
    set: (key, value) => void replace.run(key, value),
  };
}
