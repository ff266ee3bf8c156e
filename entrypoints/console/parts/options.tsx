import { useId } from 'preact/hooks';
import './options.css';

interface Props<Value> {
  label: string;
  options: { value: Value; name: string; about: string }[];
  value: Value;
  onPick(value: Value): void;
}

/** One choice among a few that each need a sentence. */
export function Options<Value extends string>({ label, options, value: chosen, onPick }: Props<Value>) {
  const group = useId();
  return (
    <div class="field" role="radiogroup" aria-label={label}>
      <span>{label}</span>
      {options.map(({ value, name, about }) => (
        <label key={value} class="option">
          <input type="radio" name={group} value={value} checked={value === chosen} onChange={() => onPick(value)} />
          <strong>{name}</strong>
          <span class="muted">{about}</span>
        </label>
      ))}
    </div>
  );
}
