/** The theme's colours as a canvas takes them, by the name of their custom property. */
export interface Palette {
  colour(property: string): string;
  readonly font: string;
}

/** Valid until the theme changes. */
export function readPalette(element: HTMLElement): Palette {
  const known = new Map<string, string>();
  const { fontFamily } = getComputedStyle(element);
  return {
    font: `12px ${fontFamily}`,
    colour(property) {
      if (!known.has(property)) {
        element.style.color = `var(${property})`;
        known.set(property, getComputedStyle(element).color);
      }
      return known.get(property) ?? '';
    },
  };
}
