import { table } from '../core';

export const pdsType = table('uet.pds.type', 5);
/** The next header alone decides the SES layout: a PDS request can carry an SES response. */
export const sesHeader = table('uet.pds.nh', 4);
export const sesExtension = table('uet.ses.std.opcode', 6);
