import { Upload } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { amountText } from '../../../shared/amount.ts';
import type { Overview } from '../../../shared/api.ts';
import type { CostImport } from '../../../shared/costs/report.ts';
import { MAX_UPLOAD_BYTES } from '../../../shared/costs/statement.ts';
import { Refusal } from '../../../shared/refusal.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { ActionRow } from '../parts/action-row.tsx';
import { AdmissionCard } from '../parts/admission-card.tsx';
import { ChoiceField, TextField } from '../parts/form-fields.tsx';
import { Panel } from '../parts/panel.tsx';
import { useAdmission } from '../relay/admission.ts';

// The fields are named as the command's flags are, since a refusal names the flag that would settle it.
const CHOICES: Record<string, [label: string, options: Record<string, string>]> = {
  kind: ['Kind', { cloud: 'Cloud bill', api: 'API spend', revenue: 'Revenue' }],
  date_order: ['Date order', { dmy: 'dmy: 31/12/2026', mdy: 'mdy: 12/31/2026', ymd: 'ymd: 2026/12/31' }],
  decimal: ['Decimal', { point: 'point: 1,234.50', comma: 'comma: 1.234,50' }],
};
const TEXTS: Record<string, [label: string, example: string]> = {
  currency: ['Currency', 'EUR'],
  rates: ['Rate', 'EUR=1.08'],
  vendor: ['Vendor', 'aws'],
  account: ['Account', 'production'],
  project: ['Project', 'shop'],
  labels: ['Label', 'area:ai'],
};

function rateOf(word: string): [string, number] {
  const [code = '', rate] = word.split('=');
  if (Number(rate)) return [code, Number(rate)];
  throw new Refusal('INVALID_INPUT', `"${word}" is not a rate.`, 'Write it as EUR=1.08, with a point.');
}

function optionsOf({ rates = '', labels = '', ...plain }: Record<string, string>) {
  return {
    ...Object.fromEntries(Object.entries(plain).filter(([, value]) => value.trim())),
    rates: Object.fromEntries((rates.match(/\S+/g) ?? []).map(rateOf)),
    labels: labels.match(/[^\s,]+/g) ?? [],
  };
}

function requireRoom({ name }: File, bytes: number): void {
  if (bytes <= MAX_UPLOAD_BYTES) return;
  const message = `${name} is too large for the console, which sends up to ${MAX_UPLOAD_BYTES / 2 ** 20} MiB.`;
  throw new Refusal('STATEMENT_TOO_LARGE', message, 'Import it with "bridgedeck costs import".');
}

async function textOf(file: File): Promise<string> {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    throw new Refusal(
      'UNREADABLE_STATEMENT',
      `${file.name} cannot be read as UTF-8.`,
      'Save it as CSV UTF-8, and choose it again.',
    );
  }
}

export function ImportForm({ overview }: { overview: Overview }) {
  const admission = useAdmission();
  const [file, setFile] = useState<File>();
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [imported, setImported] = useState<CostImport | null>(null);
  const [hasOptions, setHasOptions] = useState(false);
  const set = (name: string) => (value: string) => setTyped({ ...typed, [name]: value });

  async function submit(chosen: File) {
    setImported(null);
    requireRoom(chosen, chosen.size);
    const upload = { name: chosen.name, text: await textOf(chosen), options: optionsOf(typed) };
    // Escaping its quotes makes it larger.
    requireRoom(chosen, new Blob([JSON.stringify(upload)]).size);
    const result = await admission.submit<CostImport>('/relay/api/costs/import', upload);
    setImported(result);
    if (!result) setHasOptions(true);
  }

  const foot = (
    <ActionRow>
      <Button
        look={admission.action_id ? 'plain' : 'primary'}
        disabled={!file}
        onPress={() => file && attempt(submit(file))}
      >
        <Upload />
        Import
      </Button>
      <span class="muted" role="status">
        {imported
          ? `Imported ${amountText(imported.usd, 'usd')} from ${visible(imported.name)}.`
          : 'Importing a file again counts nothing twice.'}
      </span>
    </ActionRow>
  );
  return (
    <Panel title="Import a file" foot={foot}>
      <label class="field">
        <span>A FOCUS cloud bill, a cost export of Anthropic or OpenAI, or revenue, as CSV</span>
        <input type="file" accept=".csv,.tsv,.txt" onChange={(event) => setFile(event.currentTarget.files?.[0])} />
      </label>
      <details class="fold" open={hasOptions} onToggle={(event) => setHasOptions(event.currentTarget.open)}>
        <summary>Options, for what the file does not say</summary>
        <div class="field-row">
          {Object.entries(CHOICES).map(([name, [label, options]]) => (
            <ChoiceField
              key={name}
              label={label}
              value={typed[name] ?? ''}
              options={[['', 'As the file shows'], ...Object.entries(options)]}
              onPick={set(name)}
            />
          ))}
          {Object.entries(TEXTS).map(([name, [label, example]]) => (
            <TextField key={name} label={label} placeholder={example} value={typed[name] ?? ''} onInput={set(name)} />
          ))}
        </div>
      </details>
      <AdmissionCard admission={admission} overview={overview} />
    </Panel>
  );
}
