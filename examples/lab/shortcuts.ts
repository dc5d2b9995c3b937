import { element } from './dom.ts';

const actions = new Map<string, (backward: boolean) => void>();

addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  actions.get(event.key.toUpperCase())?.(event.shiftKey);
});

/** Binds a key to a control, and returns the key cap to show beside it. */
export function shortcut(
  key: string,
  control: HTMLElement,
  action: (backward: boolean) => void,
): HTMLElement {
  actions.set(key, action);
  control.setAttribute('aria-keyshortcuts', key);
  return element('kbd', { ariaHidden: 'true' }, key);
}

export function shortcutButton(key: string, label: string, action: () => void): HTMLButtonElement {
  const button = element('button', { type: 'button', onclick: action }, label);
  button.prepend(shortcut(key, button, action));
  return button;
}
