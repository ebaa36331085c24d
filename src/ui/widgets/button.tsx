import { Button as Base } from '@base-ui/react/button';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Tooltip, type TooltipProps } from './tooltip.tsx';
import './button.css';

type NativeProps = Omit<ComponentProps<'button'>, 'className'>;

interface ButtonProps extends NativeProps {
  readonly variant?: 'primary' | 'secondary' | 'ghost';
  readonly icon?: LucideIcon;
  /** Fills the width it is given. */
  readonly wide?: boolean;
}

/** A disabled button still takes focus and hover, so that its tooltip can say why. */
export function Button({ variant = 'secondary', icon: Icon, wide, children, ...rest }: ButtonProps): ReactNode {
  return (
    <Base className="button" data-variant={variant} data-wide={wide || undefined} focusableWhenDisabled {...rest}>
      {Icon && <Icon aria-hidden />}
      {children && <span className="button-label">{children}</span>}
    </Base>
  );
}

interface IconButtonProps extends NativeProps, Pick<TooltipProps, 'shortcut' | 'side'> {
  readonly icon: LucideIcon;
  /** The accessible name, and the tooltip unless `tooltip` says more. */
  readonly label: string;
  readonly tooltip?: string;
}

export function IconButton({ label, tooltip = label, shortcut, side, ...rest }: IconButtonProps): ReactNode {
  return (
    <Tooltip text={tooltip} shortcut={shortcut} side={side}>
      <Button variant="ghost" aria-label={label} data-square {...rest} />
    </Tooltip>
  );
}
