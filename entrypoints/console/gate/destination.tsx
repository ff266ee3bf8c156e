import { Select } from '../../../shared/ui/select.tsx';
import { go, route } from '../route.ts';
import { VIEWS } from '../shell/views.ts';

/** The address holds the choice, so it outlasts the sign-in. */
export function Destination() {
  const { view } = route.value;
  return (
    <div class="field">
      <span>Once signed in, open</span>
      <Select label="Destination" value={view === 'session' ? '' : VIEWS[view].href} onPick={({ value }) => go(value)}>
        {view === 'session' && <option value="">The linked session</option>}
        {Object.values(VIEWS).map(({ title, href }) => (
          <option key={href} value={href}>
            {title}
          </option>
        ))}
      </Select>
    </div>
  );
}
