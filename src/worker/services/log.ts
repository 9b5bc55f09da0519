import { editor } from './editor';

/** It gets paths, counts, times and failures, but no memory's text, which Delete for Good couldn't take back from it. */
export const log = {
  info: (text: string): void => void editor.log('info', text),
  error: (text: string): void => void editor.log('error', text),
};
