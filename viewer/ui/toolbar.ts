import type {IconNode} from 'lucide';
import {isForView} from './input.ts';
import {element, iconButton, showError} from './page.ts';

export interface Tool {
  icon: IconNode;
  label: string;
  key: string;
  /** Set for a switch: how it starts. */
  isOn?: boolean;
  use(isOn: boolean): unknown;
}

/** Adds a button and a key for each tool, and sets each switch. */
export function addTools(tools: Tool[]): void {
  for (const {icon, label, key, isOn, use} of tools) {
    const turn = async (isNowOn: boolean) => {
      if (isOn !== undefined) button.ariaPressed = `${isNowOn}`;
      await use(isNowOn);
    };
    const button = iconButton(icon, label, () =>
      turn(button.ariaPressed !== 'true').catch(showError)
    );
    button.title = `${label} (${key.toUpperCase()})`;
    element('tools').append(button);
    window.addEventListener('keydown', event => {
      if (event.key.toLowerCase() === key && !event.repeat && isForView(event)) button.click();
    });
    if (isOn !== undefined) turn(isOn).catch(showError);
  }
}
