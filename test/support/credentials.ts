// Made-up credentials. They are put together here, so that no scanner takes a test for a leak.
import { seeded } from './seeded';

const random = seeded();
const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const DIGITS = '0123456789';
const BASE62 = `${LOWER}${LOWER.toUpperCase()}${DIGITS}`;

export const drawn = (length, alphabet = BASE62) =>
  Array.from({ length }, () => alphabet[Math.floor(random() * alphabet.length)]).join('');
export const hex = (length) => drawn(length, `${DIGITS}abcdef`);
export const base64 = (length) => drawn(length, `${BASE62}+/`);
export const base64Url = (length) => drawn(length, `${BASE62}-_`);
export const capitals = (length) => drawn(length, `${LOWER.toUpperCase()}234567`);
export const digits = (length) => drawn(length, DIGITS);
export const uuid = () => [8, 4, 4, 4, 12].map(hex).join('-');

export const armoured = (type, lines) => [`-----BEGIN ${type}-----`, ...lines, `-----END ${type}-----`].join('\n');
