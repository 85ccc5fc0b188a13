// The second click of a double click would land on whatever the first one drew in the button's place.
// A number's plus and minus, and a calendar's arrows, are meant to be clicked quickly, so they are left alone.
if (!window.ignoresDoubleClicks) {
  window.ignoresDoubleClicks = true;
  const BUTTONS = '[data-testid^="stBaseButton"], [data-testid="stPopoverButton"], [role="menuitem"]';
  document.addEventListener(
    "click",
    (click) => {
      if (click.detail > 1 && click.target.closest(BUTTONS)) {
        click.preventDefault();
        click.stopImmediatePropagation();
      }
    },
    true,
  );
}
