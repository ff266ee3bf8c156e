import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';
import { Select } from '../../../shared/ui/select.tsx';
import './form-fields.css';

interface TextProps {
  label: string;
  value: string;
  onInput(text: string): void;
  /** With this it takes several lines, and grows. */
  rows?: number;
  placeholder?: string;
  readOnly?: boolean;
  required?: boolean;
}

export function TextField({ label, onInput, rows, ...rest }: TextProps) {
  const id = useId();
  return (
    <label class="field" for={id}>
      <span>{label}</span>
      {rows ? (
        <textarea
          {...rest}
          id={id}
          class="growing"
          rows={rows}
          onInput={(event) => onInput(event.currentTarget.value)}
        />
      ) : (
        <input {...rest} id={id} autocomplete="off" onInput={(event) => onInput(event.currentTarget.value)} />
      )}
    </label>
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: [value: Value, text: string][];
  onPick(value: Value): void;
  hint?: string;
}

export function ChoiceField<Value extends string>({ label, value, options, onPick, hint }: ChoiceProps<Value>) {
  return (
    <div class="field">
      <span>{label}</span>
      <Select label={label} value={value} onPick={({ selectedIndex }) => onPick(options[selectedIndex]?.[0] ?? value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </Select>
      {hint && <p class="faint">{hint}</p>}
    </div>
  );
}

interface CheckProps {
  checked: boolean;
  onChange(checked: boolean): void;
  children: ComponentChildren;
}

export function Check({ checked, onChange, children }: CheckProps) {
  return (
    <label class="tick">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      {children}
    </label>
  );
}

/** `list` with or without `item`. */
export const toggled = <T,>(list: T[], item: T, on: boolean) =>
  on ? [...list, item] : list.filter((one) => one !== item);
