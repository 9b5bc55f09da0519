// Says in a few sentences how two copies differ.
import { count } from '../../base/words';
import { statementKeyOf } from '../../edits/comparing/compare';
import { describeHeading, exampleOf, quoteOf, quoteVersions } from '../../edits/comparing/quote';
import type { Statement } from '../../model/statements';
import { withOneFullStop } from '../shared/report';
import type { CopiedPair } from './copies';

type Names = readonly [string, string];

/** A sentence on what only one of the files has. */
function describeOwn([name, other]: Names, own: readonly Statement[], quote: string | undefined): string {
  if (quote === undefined) return `${name} has no statement that ${other} lacks.`;
  const lead = own.length > 1 ? ', such as' : ':';
  return withOneFullStop(`${name} has ${count(own.length, 'statement')} that ${other} lacks${lead} ${quote}.`);
}

/** The statements that both files have, under headings that give them different meanings. */
function pairsUnderOtherHeadings({ comparison, onlyClaude, onlyAgents }: CopiedPair): [Statement, Statement][] {
  const { ours, theirs } = comparison;
  const byKey = new Map(onlyAgents.map((one) => [statementKeyOf(theirs, one), one]));
  return onlyClaude.flatMap((one): [Statement, Statement][] => {
    const other = byKey.get(statementKeyOf(ours, one));
    return other ? [[one, other]] : [];
  });
}

/** Quotes an example from each file, in a way that shows how they differ. */
function quoteExamples({ comparison }: CopiedPair, our?: Statement, their?: Statement): (string | undefined)[] {
  const quotes = [our && `"${quoteOf(comparison.ours, our)}"`, their && `"${quoteOf(comparison.theirs, their)}"`];
  return our && their && quotes[0] === quotes[1] ? quoteVersions(comparison, [our, their]) : quotes;
}

/** `names` are those of CLAUDE.md and AGENTS.md. */
export function describeDrift(names: Names, pair: CopiedPair): string {
  const { comparison, onlyClaude, onlyAgents, reworded } = pair;
  const { ours, theirs } = comparison;
  const [claude, agents] = names;
  const [rewording] = reworded;
  if (pair.isReworded && rewording) {
    const [our, their] = quoteVersions(comparison, rewording);
    const opening = `${claude} and ${agents} are copies that word ${count(reworded.size, 'statement')} differently.`;
    return withOneFullStop(`${opening} ${claude} says ${our}, and ${agents} says ${their}.`);
  }

  const placed = pairsUnderOtherHeadings(pair);
  const inBoth = new Set([...placed.flat(), ...[...reworded].flat()]);
  const inClaude = onlyClaude.filter((one) => !inBoth.has(one));
  const inAgents = onlyAgents.filter((one) => !inBoth.has(one));
  const [our, their] = quoteExamples(pair, exampleOf(ours, inClaude), exampleOf(theirs, inAgents));
  const lacks = [describeOwn(names, inClaude, our), describeOwn([agents, claude], inAgents, their)];
  const headings = placed.slice(0, 1).map(([one, other]) => {
    const places = `${describeHeading(ours, one)} in ${claude}, and ${describeHeading(theirs, other)} in ${agents}`;
    return `"${quoteOf(ours, one)}" stands ${places}.`;
  });
  const opening = `${claude} and ${agents} began as copies and have drifted.`;
  return [opening, ...((our ?? their) ? lacks : []), ...headings].join(' ');
}
