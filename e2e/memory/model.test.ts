import { test } from 'vitest';
import { runMemoryModel } from '../support/memory-model.ts';

test('both sides converge, and no acknowledged version is lost', () => runMemoryModel(1, 14));
