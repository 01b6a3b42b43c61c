#!/usr/bin/env node
import { reasonOf, UsageError, UserError } from '../engine/support/errors';
import { Exit, tell, watchStandardOutput } from './output';
import { createProgram } from './program';

watchStandardOutput();
createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    tell(error instanceof UserError ? error.message : `Internal error: ${reasonOf(error)}`);
    process.exitCode = error instanceof UsageError ? Exit.usage : Exit.badFile;
  });
