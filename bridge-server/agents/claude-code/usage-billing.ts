import type { Billing } from '../../../shared/sessions/session.ts';

const VENDOR_BY_CLOUD = new Map<unknown, string>([
  ['bedrock', 'aws'],
  ['vertex', 'gcp'],
  ['foundry', 'azure'],
]);

const BILLING_BY_CREDENTIAL = new Map<unknown, Billing>([
  ['login', 'flat'],
  ['key', 'metered'],
  ['cloud', 'metered'],
]);

/** Both take the fields of an `api-request-route` line. */
export const vendorOfRoute = (provider?: string) => VENDOR_BY_CLOUD.get(provider) ?? 'anthropic';
export const credentialOfRoute = (provider?: string, credential?: string) =>
  VENDOR_BY_CLOUD.has(provider) ? 'cloud' : credential;

export const billingOfCredential = (credential?: string) => BILLING_BY_CREDENTIAL.get(credential) ?? 'unknown';
