import type { ProfileStatus } from '../../../shared/jobs/api.ts';
import { Select } from '../../../shared/ui/select.tsx';

interface Props {
  profiles: ProfileStatus[];
  value: string;
  onPick(name: string): void;
}

export function ProfileSelect({ profiles, value, onPick }: Props) {
  return (
    <div class="field">
      <span>Profile</span>
      <Select label="Profile" value={value} onPick={(select) => onPick(select.value)}>
        {profiles.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
    </div>
  );
}
