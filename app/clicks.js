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

// A field outside a form sends its value a moment after it is left. After a tap, which is over sooner than that, it
// would follow the form's own message and cancel it. So the form waits for the field.
if (!window.letsAFieldGoFirst) {
  window.letsAFieldGoFirst = true;
  const WAIT = 100; // milliseconds
  let leftAt = -Infinity;
  document.addEventListener("focusout", (event) => {
    if (event.target.matches("input, textarea") && !event.target.closest('[data-testid="stForm"]')) leftAt = event.timeStamp;
  });
  document.addEventListener(
    "click",
    (click) => {
      const button = click.target.closest('[data-testid="stFormSubmitButton"] button');
      if (!button || !click.isTrusted || click.timeStamp - leftAt > WAIT) return;
      click.preventDefault();
      click.stopImmediatePropagation();
      setTimeout(() => button.click(), WAIT);
    },
    true,
  );
}

// The Advisor's newest question is brought to the top, so that its answer is in view below it.
if (!window.showsTheNewest) {
  window.showsTheNewest = true;
  let shown = "";
  setInterval(() => {
    const newest = document.querySelector('[class*="st-key-newest-"]');
    const name = newest ? newest.className.match(/st-key-newest-\d+/)[0] : "";
    if (name === shown || !document.querySelector('[data-test-script-state="notRunning"]')) return;
    shown = name;
    newest?.scrollIntoView({ block: "start" });
  }, 150);
}
