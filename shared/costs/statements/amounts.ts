import { DECIMAL_MARKS } from '../statement.ts';
import type { Spelling } from './spelling.ts';

export interface Amount {
  value: number;
  /** The currency sign or code beside the number, if any. */
  unit: string;
}

/** Most cells of a large bill. Three decimals could be a group of thousands. */
const PLAIN = /^-?\d{1,14}\.(?:\d\d?|\d{4,})$/;
const PARTS = /^([^\d.,]*)([\d.,][\d.,'’ ]*?(?:e[+-]?\d+)?)([^\d.,'’]*)$/i;
const UNIT = /^(?:[A-Z]{0,3}\p{Sc}(?:[A-Z]{2,3})?|[A-Z]{3}|KR|ZŁ|KČ)?$/u;

/** Groups are of three digits, or of two before the last as in India. */
const numberPattern = (group: string, mark: string) =>
  new RegExp(`^(\\d*|[1-9]\\d{0,2}([${group}'’ ])(?:\\d{2,3}\\2)*\\d{3})(?:[${mark}](\\d*))?(e[+-]?\\d+)?$`, 'i');
const NUMBERS = { point: numberPattern(',', '.'), comma: numberPattern('.', ',') };

export const amounts: Spelling<(typeof DECIMAL_MARKS)[number], Amount> = {
  what: 'an amount',
  ways: DECIMAL_MARKS,
  read(text, mark) {
    if (text.length > 80) return undefined;
    if (PLAIN.test(text)) return mark === 'point' ? { value: Number(text), unit: '' } : undefined;
    const [, before = '', digits = '', after = ''] = PARTS.exec(text.replace(/\s/g, ' ')) ?? [];
    const [, whole = '', , fraction = '', exponent = ''] = NUMBERS[mark].exec(digits) ?? [];
    const around = (before + after).replace(/ /g, '').toUpperCase();
    const unsigned = around.replace(/[-−–]|\((.*)\)/, '$1');
    const unit = unsigned.replace(/^\+/, '');
    const value = Number(`${whole.replace(/\D/g, '')}.${fraction}${exponent}`);
    if (!(value < 1e15) || !UNIT.test(unit)) return undefined;
    return { value: unsigned === around ? value : -value, unit };
  },
  show: ({ value }) => String(value),
  hint: 'Give the decimal mark: --decimal point or --decimal comma.',
};
