/** Finds which of many names and values occur in a text as whole words, in one pass over it. */
export function nameFinder(
  names: Iterable<string>,
): (text: string, found: (name: string, offset: number) => void) => void {
  // Each is looked for by its longest run of word characters. Colours are written in either case.
  const byWord = new Map<string, { name: string; lead: number }[]>();
  for (const name of names) {
    const word = name.match(/\w+/g)?.sort((a, b) => b.length - a.length)[0] ?? '';
    for (const key of new Set([word, name.startsWith('#') ? word.toUpperCase() : word])) {
      byWord.set(key, [...(byWord.get(key) ?? []), { name, lead: name.indexOf(word) }]);
    }
  }
  return (text, found) => {
    const words = /\w{2,}/g;
    for (let match = words.exec(text); match; match = words.exec(text)) {
      for (const { name, lead } of byWord.get(match[0]) ?? []) {
        const from = match.index - lead;
        const isWhole =
          text.slice(from, from + name.length).toLowerCase() === name.toLowerCase() &&
          !/\w/.test(text[from + name.length] ?? '');
        if (isWhole) found(name, from);
      }
    }
  };
}
