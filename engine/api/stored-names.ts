import { join } from 'node:path';
import { z } from 'zod';
import { namesSchema } from '../names/import';
import { StoredFile } from '../support/stored-file';

const FORMAT_VERSION = 1;

const schema = z.looseObject({
  version: z.literal(FORMAT_VERSION),
  /** The name of the file that they were imported from; empty when there are none. */
  file: z.string().default(''),
  ...namesSchema.shape,
});

/** The names that the user imported last. */
export class StoredNames extends StoredFile<z.output<typeof schema>> {
  constructor(folder: string) {
    super(join(folder, 'names.json'), { noun: 'names', version: FORMAT_VERSION, schema });
  }
}
