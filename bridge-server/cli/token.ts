import type { AppToken } from '../../shared/app-tokens.ts';
import { connectToRelay } from './client.ts';
import { endOf } from './end-time.ts';
import { answer, type Common, table } from './output.ts';

export async function createToken(
  common: Common,
  name: string,
  flags: { scope: string[]; profile?: string[]; project?: string; expires?: string },
) {
  const expires_at = flags.expires === undefined ? null : endOf('--expires', flags.expires);
  const request = { name, scopes: flags.scope, profiles: flags.profile, project: flags.project, expires_at };
  const created = await connectToRelay(common.paths).post<{ token: string }>('tokens', request);
  answer(common, created, created.token);
}

export async function listTokens(common: Common): Promise<void> {
  const { tokens } = await connectToRelay(common.paths).get<{ tokens: AppToken[] }>('tokens');
  const rows = tokens.map(({ name, scopes, profiles, project, created_at, expires_at }) => [
    name,
    `${scopes}`,
    `${profiles}`,
    project ?? 'all',
    created_at,
    expires_at ?? 'never',
  ]);
  answer(
    common,
    { tokens },
    rows.length ? table([['NAME', 'SCOPES', 'PROFILES', 'PROJECT', 'CREATED', 'EXPIRES'], ...rows]) : 'No tokens.',
  );
}

export async function revokeToken(common: Common, name: string): Promise<void> {
  answer(common, await connectToRelay(common.paths).post('tokens/revoke', { name }), `Revoked "${name}".`);
}
