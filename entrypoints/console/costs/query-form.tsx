import { useLayoutEffect, useRef } from 'preact/hooks';
import { type CostQuery, GROUPINGS } from '../../../shared/costs/report.ts';
import { sentenceCase } from '../../../shared/ui/format.ts';
import { ChoiceField } from '../parts/form-fields.tsx';
import { Segments } from '../parts/segments.tsx';
import { ranges } from './ranges.ts';

const FILTERS = [
  ['project', 'Any'],
  ['labels', 'area:ai'],
  ['model', 'Any'],
  ['session', 'Any'],
] as const;

type Typed = 'from' | 'to' | (typeof FILTERS)[number][0];

/** As the person typed it. With no `range`, its days are their own. */
export type Asked = Pick<CostQuery, 'by'> & Partial<Record<Typed | 'range', string>>;

export function queryOf({ range = '', from, to, labels, ...rest }: Asked) {
  return { ...rest, ...(ranges()[range] ?? { from, to }), labels: labels?.split(/[\s,]+/).join(',') };
}

type Look = { type: 'date' } | { placeholder: string };
type FieldProps = Look & { label: string; value: string; onSettled(text: string): void };

/** Applies on Enter or on leaving the field, as half a label is not a filter. Until then a redraw leaves it alone. */
function SettledField({ label, value, onSettled, ...rest }: FieldProps) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current && input.current.value !== value) input.current.value = value;
  }, [value]);
  return (
    <label class="field">
      <span>{label}</span>
      <input
        {...rest}
        ref={input}
        autocomplete="off"
        onChange={(event) => onSettled(event.currentTarget.value.trim())}
      />
    </label>
  );
}

interface Props {
  asked: Asked;
  onChange(asked: Asked): void;
}

export function QueryForm({ asked, onChange }: Props) {
  const { from, to } = queryOf(asked);

  function field(name: Typed, value: string | undefined, more: Look) {
    const own = 'type' in more && { range: '', from, to };
    return (
      <SettledField
        key={name}
        label={sentenceCase(name)}
        {...more}
        value={value ?? ''}
        onSettled={(text) => onChange({ ...asked, ...own, [name]: text || undefined })}
      />
    );
  }

  return (
    <div class="cost-query">
      <ChoiceField
        label="Range"
        value={asked.range ?? ''}
        options={[...Object.keys(ranges()), ''].map((name) => [name, name || 'Custom'])}
        onPick={(range) => onChange({ ...asked, range, from, to })}
      />
      {field('from', from, { type: 'date' })}
      {field('to', to, { type: 'date' })}
      {FILTERS.map(([name, placeholder]) => field(name, asked[name], { placeholder }))}
    </div>
  );
}

export function Grouping({ asked, onChange }: Props) {
  const options = GROUPINGS.map((by): [CostQuery['by'], string] => [by, sentenceCase(by)]);
  return <Segments label="Group by" value={asked.by} options={options} onPick={(by) => onChange({ ...asked, by })} />;
}
