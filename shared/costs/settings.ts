import * as z from 'zod';

export const costSettings = z.strictObject({}).prefault({});
