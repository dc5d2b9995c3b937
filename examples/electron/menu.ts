const menu = document.querySelector('dialog') as HTMLDialogElement;
const title = menu.querySelector('h1') as HTMLElement;
const buttons = [...menu.querySelectorAll('button')];

export function showMenu({ over, saved }: { over: boolean; saved: boolean }): void {
  title.textContent = over ? 'Game over' : 'Paused';
  const offered: Record<string, boolean> = { resume: !over, save: !over, load: saved, new: true };
  for (const button of buttons) button.hidden = !offered[button.value];
  menu.show();
}

export function hideMenu(): void {
  menu.close();
}

export function onChoice(listener: (choice: string) => void): void {
  for (const button of buttons) button.addEventListener('click', () => listener(button.value));
}

// The menu has a listener of its own, since no step runs in a pause.
addEventListener('keydown', (event) => {
  if (!menu.open) return;
  // Space may still be going from play, and must not press a button.
  if (event.code === 'Space') event.preventDefault();
  const move = Number(event.code === 'ArrowDown') - Number(event.code === 'ArrowUp');
  if (move === 0 || event.repeat) return;
  const shown = buttons.filter(({ hidden }) => !hidden);
  const focused = shown.indexOf(document.activeElement as HTMLButtonElement);
  shown.at((focused + move) % shown.length)?.focus();
});
