import * as z from 'zod';
import { labelSchema } from '../../labels.ts';
import { quoted, Unreadable } from './row.ts';

export interface Tags {
  labels: string[];
  project?: string | undefined;
}

const tagsSchema = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).nullable());

/** Vendors allow more in a tag than a label does: "Cost Center" = "R&D" becomes cost-center:r-d. */
function toLabel(key: string, value: string): string[] {
  const tidy = (text: string, banned: RegExp, limit: number) =>
    [...text.trim().toLowerCase().replace(banned, '-')].slice(0, limit).join('');
  const text = `${tidy(key, /[^\p{L}\p{N}_.-]+/gu, 40)}:${tidy(value, /[^\p{L}\p{N}_./-]+/gu, 80)}`;
  return labelSchema.safeParse(text).success ? [text] : [];
}

export function fromPairs(pairs: [key: string, value: string][]): Tags {
  return {
    labels: pairs.flatMap(([key, value]) => toLabel(key, value)),
    project: pairs.find(([key]) => key.trim().toLowerCase() === 'project')?.[1].trim() || undefined,
  };
}

function jsonPairs(cell: string): [string, string][] {
  try {
    const tags = Object.entries(tagsSchema.parse(JSON.parse(cell)));
    // AWS marks the tags that a person set with this prefix.
    return tags.map(([key, value]) => [key.replace(/^user:/, ''), String(value ?? '')]);
  } catch {
    throw new Unreadable(`The tags ${quoted(cell)} are not a JSON object of keys and values`);
  }
}

function listedPairs(cell: string): [string, string][] {
  return cell
    .split(/[,;|\n]|\s(?=[^\s:=]+[:=])/)
    .filter((entry) => entry.trim())
    .map((entry) => {
      const mark = entry.search(/[:=]/);
      if (mark < 1) throw new Unreadable(`${quoted(entry)} is not a label such as area:ai`);
      return [entry.slice(0, mark), entry.slice(mark + 1)];
    });
}

/** Reads a JSON object, or a list such as "area:ai team:web". */
export function readTags(cell: string): Tags {
  if (cell.length > 20_000) throw new Unreadable('The tags are longer than 20,000 characters');
  return fromPairs(cell.startsWith('{') ? jsonPairs(cell) : listedPairs(cell));
}
