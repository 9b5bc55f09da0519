import type { VNode } from 'preact';

interface MeterProps {
  readonly label: string;
  readonly value: number;
  readonly limit: number;
  /** The value in words. */
  readonly text: string;
  readonly tone: 'plain' | 'fine' | 'advice' | 'warning';
  /** What the value would fall to. */
  readonly expected?: number | undefined;
}

/** A bar that ends at its limit, or runs on past a mark there. */
export function Meter({ label, value, limit, text, tone, expected = value }: MeterProps): VNode {
  const along = (amount: number): string => `${(100 * amount) / Math.max(value, limit)}%`;
  const stays = Math.min(expected, value);
  return (
    <span
      class={`meter ${tone}`}
      role="meter"
      aria-label={label}
      aria-valuemin={0}
      aria-valuemax={Math.max(value, limit)}
      aria-valuenow={value}
      aria-valuetext={text}
    >
      {stays > 0 && <span class="used" style={{ width: along(Math.min(stays, limit)) }} />}
      {stays > limit && <span class="over" style={{ width: along(stays - limit) }} />}
      {stays < value && <span class="freed" style={{ width: along(value - stays) }} />}
      {value > limit && <span class="limit" style={{ left: along(limit) }} />}
    </span>
  );
}
