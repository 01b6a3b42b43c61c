/** What a plugin gets when it imports from `spindrift/plugin`. The shipped types are made from this file. */
export * from '../../dissectors/core';
export * from '../../dissectors/tables';
