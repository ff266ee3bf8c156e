interface Rule {
  what: string;
  /** Its one group, if it has one, is the text before the secret, which stays. */
  pattern: RegExp;
}

export const PLACEHOLDER = '[REDACTED]';

const KEY_FORMATS = [
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,}/, // Anthropic, OpenAI, OpenRouter
  /sk-[A-Za-z0-9]{32,}/,
  /[sr]k_(?:live|test)_\w{16,}|whsec_\w{24,}/, // Stripe
  /gh[pousr]_\w{30,}|github_pat_\w{40,}|glpat-[\w-]{20,}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/, // AWS
  /AIza[\w-]{35}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{20,}/, // Google
  /(?:xox[abeprs]|xapp)-[\w-]{16,}/, // Slack
  /(?:npm|hf|gsk)_[A-Za-z0-9]{30,}|xai-[A-Za-z0-9]{40,}|pypi-AgE[\w-]{40,}/,
  /SG\.[\w-]{20,}\.[\w-]{30,}/, // SendGrid
  /eyJ[\w-]{8,500}\.eyJ[\w-]{8,}\.[\w-]*/, // JWT
];

// In JSON that a tool printed, a line starts after the two characters \n.
const WORD_START = String.raw`(?:\b|(?<=\\[nrt]))`;
const SECRET_NAME =
  '(?:secret|token|passw(?:or)?d|passphrase|credentials?|(?:api|access|secret|private|auth|account|signing|encryption|master)[_-]?key)';
const SECRET_VARIABLE = `(?:${SECRET_NAME.toUpperCase()}|[A-Z]_PASS|[A-Z]_PWD|SECRET_KEY_BASE)`;
/** settings.API_KEY, or load_key(). */
const NOT_CODE = '(?![a-z_]{1,40}(?:[([]|[.][A-Za-z_]))';
/** A variable, a template or a stand-in, where a secret might have been. */
const NOT_A_VALUE = String.raw`(?![$<{%*[(]|\.{0,2}/[a-z.]+/|your[_-]|process\.env|os\.|(?:true|false|null|none|undefined|None|True|False|\d{1,5})\b(?![^\s"',;]))`;
/** Keys mix letters and digits, which the identifiers and words of code seldom do. */
const KEY_LIKE = String.raw`(?=[\w+/=~-]{0,200}\d)(?=[\w+/=~-]{0,200}[a-z])[\w+/=~-]{16,}(?:\.[\w+/=~-]{6,})*(?![\w(])`;

const PEM_LABEL = '[A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----';
/** A line of a key's body, with any line number or diff sign that a tool put before it. */
const PEM_LINE = String.raw`(?:\s|\\[nr])+(?:\d+[\t→:]\s*|-)?[A-Za-z0-9+/=]{16,}`;

// Whatever may fail after a long run is bounded, or a minified file would take minutes.
const RULES: Rule[] = [
  // Output that was cut may hold only the start of a key.
  {
    what: 'private keys',
    pattern: new RegExp(
      `-----BEGIN ${PEM_LABEL}(?:(?=[^]{0,300}?[A-Za-z0-9+/]{40})(?:(?!-----BEGIN)[^]){0,16000}?-----END ${PEM_LABEL}|(?:${PEM_LINE})+)`,
      'g',
    ),
  },
  {
    what: 'API keys and tokens',
    pattern: new RegExp(`${WORD_START}(?:${KEY_FORMATS.map(({ source }) => source).join('|')})`, 'g'),
  },
  {
    what: 'API keys and tokens',
    pattern: new RegExp(
      String.raw`(\bbearer +(?=${KEY_LIKE})|authorization["']?: *["']?(?:basic|token) +(?=[\w+/=]{12})|hooks\.slack\.com/services/)[\w+/=.~-]+`,
      'gi',
    ),
  },
  {
    what: 'passwords in URLs',
    pattern: new RegExp(String.raw`(://[^\s:/@"']{0,100}:)(?!\d+[?#])${NOT_A_VALUE}[^\s/"']{1,200}(?=@)`, 'g'),
  },
  // DB_PASSWORD=hunter2, as in a shell or an env file.
  {
    what: 'secret values',
    pattern: new RegExp(
      String.raw`(${SECRET_VARIABLE}=(?:\\?["'])?)${NOT_A_VALUE}(?:(?<=["'])[^\s"'\\][^\n"'\\]{3,}|${NOT_CODE}[^\s"'\x60\\=][^\s"'\x60\\]{3,})`,
      'g',
    ),
  },
  // "password": "hunter2!", and POSTGRES_PASSWORD: hunter2 in YAML. A plain word in quotes is a label or a field's name.
  {
    what: 'secret values',
    pattern: new RegExp(
      String.raw`(passw(?:or)?d\\?["']? *[:=] *(?:\\?["']|(?=[^\s.(<|;,]{6,100}$)))${NOT_A_VALUE}(?=[^\s"'\\]{0,100}[\d!@#%^&*])[^\s"'\\]{6,}`,
      'gim',
    ),
  },
  // api_key = "9f8e…", in any language or in a query string.
  {
    what: 'secret values',
    pattern: new RegExp(String.raw`(${SECRET_NAME}\\?["']? *[:=] *(?:\\?["'])?)${NOT_A_VALUE}${KEY_LIKE}`, 'gi'),
  },
  // STRIPE_KEY=9f8e…, but not SORT_KEY=name.
  { what: 'secret values', pattern: new RegExp(`((?<!PUBLIC|PUBLISHABLE)_KEY=["']?)${NOT_A_VALUE}${KEY_LIKE}`, 'g') },
];

/** Replaces credentials, and tells `found` the kind of each. */
export function redact(text: string, found: (what: string) => void): string {
  let clean = text;
  for (const { what, pattern } of RULES) {
    clean = clean.replace(pattern, (_, before: unknown) => {
      found(what);
      return typeof before === 'string' ? before + PLACEHOLDER : PLACEHOLDER;
    });
  }
  return clean;
}

const SECRET_FIELD = new RegExp(`(?:${SECRET_NAME}|^authorization)$`, 'i');

/** In a tool's input, only the field's name may show that its value is a secret. */
export function redactField(text: string, key: string, found: (what: string) => void): string {
  if (!SECRET_FIELD.test(key)) return redact(text, found);
  const before = `${key}: "`;
  const clean = redact(before + text, found);
  return clean.slice(clean.indexOf(': "') + 3);
}

/** For text of which nobody asks what was taken out. */
export const withoutSecrets = (text: string) => redact(text, () => {});
