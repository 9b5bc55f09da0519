import promote from '@vscode/codicons/src/icons/arrow-circle-up.svg';
import check from '@vscode/codicons/src/icons/check.svg';
import verify from '@vscode/codicons/src/icons/checklist.svg';
import close from '@vscode/codicons/src/icons/close.svg';
import eye from '@vscode/codicons/src/icons/eye.svg';
import fold from '@vscode/codicons/src/icons/fold.svg';
import open from '@vscode/codicons/src/icons/go-to-file.svg';
import info from '@vscode/codicons/src/icons/info.svg';
import list from '@vscode/codicons/src/icons/list-flat.svg';
import reset from '@vscode/codicons/src/icons/refresh.svg';
import fit from '@vscode/codicons/src/icons/screen-full.svg';
import focus from '@vscode/codicons/src/icons/target.svg';
import prune from '@vscode/codicons/src/icons/trash.svg';
import graph from '@vscode/codicons/src/icons/type-hierarchy.svg';
import warning from '@vscode/codicons/src/icons/warning.svg';
import zoomIn from '@vscode/codicons/src/icons/zoom-in.svg';
import zoomOut from '@vscode/codicons/src/icons/zoom-out.svg';
import type { ComponentChildren, VNode } from 'preact';

const ICONS = {
  check,
  close,
  eye,
  fit,
  focus,
  fold,
  graph,
  info,
  list,
  open,
  promote,
  prune,
  reset,
  verify,
  warning,
  zoomIn,
  zoomOut,
};

type IconName = keyof typeof ICONS;

const Icon = ({ name }: { name: IconName }): VNode => (
  <span class="icon" aria-hidden="true" dangerouslySetInnerHTML={{ __html: ICONS[name] }} />
);

interface ButtonProps {
  readonly label: string;
  readonly icon?: IconName;
  /** A tool shows only its icon. */
  readonly look?: 'primary' | 'secondary' | 'tool' | 'link';
  readonly pressed?: boolean;
  readonly disabled?: boolean;
  readonly onClick: () => void;
}

/** A button. Unless it is a tool, it ignores the second click of a double click. */
export const Button = ({ label, icon, look = 'secondary', pressed, disabled, onClick }: ButtonProps): VNode => (
  <button
    type="button"
    class={look}
    aria-pressed={pressed}
    disabled={disabled}
    onClick={({ detail }) => (detail < 2 || look === 'tool') && onClick()}
    {...(look === 'tool' && { title: label, 'aria-label': label })}
  >
    {icon && <Icon name={icon} />}
    {look !== 'tool' && label}
  </button>
);

export const InlineMessage = ({
  tone,
  children,
}: {
  tone: 'warning' | 'info' | 'check';
  children: ComponentChildren;
}): VNode => (
  <p class={`note ${tone}`}>
    <Icon name={tone} />
    <span>{children}</span>
  </p>
);
