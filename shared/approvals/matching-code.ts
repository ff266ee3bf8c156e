import type { Call } from '../state.ts';
import { after, MINUTE } from '../time.ts';
import { type Action, newAction, type Terms } from './action.ts';

const LIFETIME = 5 * MINUTE;

/**
 * An action that lets something in. Anyone may be asking, so the asker and the approver show one code, and the
 * person compares them.
 */
export function askWithCode(kind: string, terms: Terms, call: Call): { action: Action; code: string } {
  const digits = String(Number.parseInt(call.uuid().slice(0, 8), 16) % 1e6).padStart(6, '0');
  const code = `${digits.slice(0, 3)}-${digits.slice(3)}`;
  const fields = [
    { label: 'Code', value: `${code} (approve only if you asked, and got this code there)` },
    ...terms.fields,
  ];
  const about = { id: `s-${call.uuid().slice(0, 8)}`, kind, session_key: null, announce: true };
  return { code, action: newAction({ ...terms, ...about, fields, expires_at: after(call.now, LIFETIME) }, call) };
}
