import * as z from 'zod';

// Zod probes for eval as each schema is made, which breaks the CSP. So this is imported before any of them.
z.config({ jitless: true });
