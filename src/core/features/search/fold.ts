/** The same for spellings that differ in case, width or Latin accents. Lines stay where they are. */
export const fold = (text: string): string =>
  (/[^\t\r\n -~]/.test(text)
    ? text
        .normalize('NFKD')
        .replace(/[\u0300-\u036f]/g, '')
        .normalize()
        .replace(/[—–]/g, '-')
        .replace(/[‘’]/g, "'")
    : text
  ).toLowerCase();
