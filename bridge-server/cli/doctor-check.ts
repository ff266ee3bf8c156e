export interface Check {
  name: string;
  /** With a warning, Bridgedeck works but does less. */
  status: 'ok' | 'warning' | 'failed';
  detail: string;
}

export const ok = (name: string, detail: string): Check => ({ name, status: 'ok', detail });
export const warning = (name: string, detail: string): Check => ({ name, status: 'warning', detail });
