import { test } from 'vitest';
import { runMemoryModel } from '../support/memory-model.ts';

test.for([2, 3, 4])('seed %i: both sides converge, and no acknowledged version is lost', (seed) =>
  runMemoryModel(seed, 50),
);
