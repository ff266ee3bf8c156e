import { common, createLowlight } from 'lowlight';

const lowlight = createLowlight(common);

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

export interface Token {
  text: string;
  scope: string | undefined;
}

function tokensOf(node: Node, scope?: string): Token[] {
  if (node.type === 'text') return [{ text: node.value, scope }];
  if (node.type !== 'element') return [];
  return node.children.flatMap((child) => tokensOf(child, [node.properties.className].flat().join(' ')));
}

/** The tokens of each line, or nothing for a file whose language is not known. */
export function highlight(code: string, path: string): Token[][] {
  const language = path.split(/[./\\]/).at(-1) ?? '';
  if (!lowlight.registered(language)) return [];
  const lines: Token[][] = [[]];
  for (const { text, scope } of lowlight.highlight(language, code).children.flatMap((node) => tokensOf(node))) {
    for (const [index, piece] of text.split('\n').entries()) {
      if (index) lines.push([]);
      lines.at(-1)?.push({ text: piece, scope });
    }
  }
  return lines;
}
